package dev.steward.archive.clickhouse;

import dev.steward.failure.Failure;
import dev.steward.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.io.input.ProxyInputStream;

/** One object in a storage. Its streams throw a failure of the storage unchecked, so that it is not reported as damage. */
record StoredObject(Storage storage, String key) {
    long size() {
        return storage.size(key).orElseThrow(this::gone);
    }

    Optional<InputStream> openIfThere() {
        return storage.open(key).map(this::guarded);
    }

    InputStream open(long offset, long length) {
        return length == 0
                ? InputStream.nullInputStream()
                : guarded(storage.open(key, offset, length).orElseThrow(this::gone));
    }

    private InputStream guarded(InputStream in) {
        return new ProxyInputStream(in) {
            @Override
            protected void handleIOException(IOException e) {
                throw new Failure(
                        "Cannot read " + key + " in " + storage.location() + ".",
                        "Check the disk or the network, and try again.",
                        String.valueOf(e.getMessage()));
            }
        };
    }

    private Failure gone() {
        return new Failure(key + " is no longer in " + storage.location() + ".", "List the backups again.");
    }
}
