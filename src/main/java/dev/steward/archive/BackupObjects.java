package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.storage.Digests;
import dev.steward.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;

/** Reads the objects of one backup, checking each against its recorded digest where there is one. */
final class BackupObjects {
    private static final int LARGEST_OBJECT = 512 << 20;

    private final Storage storage;
    private final Keys keys;
    private final Manifest manifest;

    BackupObjects(Storage storage, Keys keys, Manifest manifest) {
        this.storage = storage;
        this.keys = keys;
        this.manifest = manifest;
    }

    /** Empty if the backup never had such an object. */
    Optional<byte[]> read(String key) {
        Manifest.StoredObject recorded = manifest.objects().get(keys.relative(key));
        Optional<byte[]> content = storage.open(key).map(in -> readAll(in, key));
        if (recorded != null && content.isEmpty()) {
            throw damaged(key, "is missing");
        }
        if (recorded != null && !Digests.sha256Of(content.orElseThrow()).equals(recorded.sha256())) {
            throw damaged(key, "is not as it was written");
        }
        return content;
    }

    Optional<JsonNode> readJson(String key) throws InvalidJson {
        Optional<byte[]> content = read(key);
        return content.isPresent() ? Optional.of(JsonReader.read(content.orElseThrow())) : Optional.empty();
    }

    Optional<Map<String, String>> readTar(String key) {
        return read(key).map(content -> {
            try {
                return StatementTar.read(new ByteArrayInputStream(content));
            } catch (IOException | IllegalArgumentException e) {
                throw damaged(key, "is not a whole tarball");
            }
        });
    }

    void checkDigests() {
        manifest.objects().keySet().forEach(key -> read(keys.backup() + "/" + key));
    }

    DamagedBackup damaged(String key, String fault) {
        return new DamagedBackup(keys.backup(), keys.relative(key) + " " + fault);
    }

    private byte[] readAll(InputStream stream, String key) {
        try (stream) {
            byte[] content = stream.readNBytes(LARGEST_OBJECT);
            if (stream.read() >= 0) {
                throw damaged(key, "is larger than the limit of 512 MiB");
            }
            return content;
        } catch (IOException e) {
            throw damaged(key, "cannot be read (" + e.getMessage() + ")");
        }
    }
}
