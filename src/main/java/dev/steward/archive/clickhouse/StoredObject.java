package dev.steward.archive.clickhouse;

import dev.steward.archive.files.Download;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.io.InputStream;
import java.util.Optional;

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
        return new Download(in, key + " in " + storage.location(), Job.unwatched());
    }

    private Failure gone() {
        return new Failure(key + " is no longer in " + storage.location() + ".", "List the backups again.");
    }
}
