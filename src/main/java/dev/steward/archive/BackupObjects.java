package dev.steward.archive;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.sql.Quote;
import dev.steward.storage.Storage;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the objects of one backup: checked against their digests where there are any, and decrypted where they are encrypted. */
record BackupObjects(
        Storage storage,
        BackupPaths keys,
        Manifest manifest,
        @Nullable Cipher cipher,
        boolean keyIsProven) {
    /** For a catalogue or a tarball of statements. */
    static final long LARGEST = 1_000_000_000;

    private static final int ROW_CHUNK = 1 << 20;

    BackupObjects(Storage storage, BackupPaths keys, Manifest manifest, @Nullable Cipher cipher) {
        this(storage, keys, manifest, cipher, false);
    }

    /** What is known of an object's encryption. */
    enum Sealed {
        NO,
        /** A catalogue's flag can be true where the cipher was {@code noop}. */
        PERHAPS,
        YES
    }

    /** Makes something of an object's plain bytes. Its exceptions mean that they are malformed. */
    interface Reader<T> {
        T read(InputStream plain, boolean wasEncrypted) throws IOException, InvalidJson;
    }

    /** Empty if the backup never had such an object. The job is advanced by the bytes read. */
    <T> Optional<T> read(String key, ContentType form, Sealed sealing, long largest, Job job, Reader<T> reader) {
        Manifest.StoredObject recorded = manifest.objects().get(keys.relative(key));
        Optional<InputStream> found = storage.open(key);
        if (found.isEmpty() && recorded != null) {
            throw damaged(key, "is missing");
        }
        return found.map(raw -> {
            try (var stored = new StoredStream(raw, storage.location() + "/" + key, largest, recorded != null, job)) {
                try {
                    T result = decode(new BufferedInputStream(stored, 1 << 16), key, form, sealing, reader);
                    requireIntact(stored, recorded, key);
                    return result;
                } catch (IOException | InvalidJson fault) {
                    requireIntact(stored, recorded, key);
                    throw explain(fault, key, form);
                }
            }
        });
    }

    InputStream openUnchecked(String key, Sealed sealing) {
        InputStream stored = storage.open(key).orElseThrow(() -> damaged(key, "is missing"));
        return sealing == Sealed.NO
                ? stored
                : new FilterInputStream(requireNonNull(cipher).decrypting(stored)) {
                    @Override
                    public void close() throws IOException {
                        stored.close();
                    }
                };
    }

    Optional<String> readStatement(String key, Sealed sealing) {
        return read(
                key,
                ContentType.SQL,
                sealing,
                StatementTar.LARGEST_STATEMENT,
                Job.unwatched(),
                (plain, encrypted) -> Quote.decode(plain.readAllBytes()));
    }

    Optional<Map<String, String>> readTar(String key, Sealed sealing) {
        return read(
                key,
                ContentType.TAR,
                sealing,
                LARGEST,
                Job.unwatched(),
                (plain, encrypted) -> StatementTar.read(plain));
    }

    Optional<JsonNode> readJson(String key, Sealed sealing) {
        return read(
                key,
                ContentType.JSON,
                sealing,
                LARGEST,
                Job.unwatched(),
                (plain, encrypted) -> JsonReader.read(plain.readAllBytes()));
    }

    /** Pieces have a small chunk of their own, because several are in memory at once. */
    BackupObjects forRows() {
        return new BackupObjects(
                storage, keys, manifest, cipher == null ? null : cipher.withChunkSize(ROW_CHUNK), keyIsProven);
    }

    /** Once the catalogue has decrypted, an object that does not is at fault itself. */
    BackupObjects withProvenKey() {
        return new BackupObjects(storage, keys, manifest, cipher, true);
    }

    DamagedBackup damaged(String key, String fault) {
        return new DamagedBackup(keys.backup(), keys.relative(key) + " " + fault);
    }

    private <T> T decode(InputStream stored, String key, ContentType form, Sealed sealing, Reader<T> reader)
            throws IOException, InvalidJson {
        stored.mark(ContentType.TELLING_BYTES);
        byte[] start = stored.readNBytes(ContentType.TELLING_BYTES);
        stored.reset();
        if (start.length == 0 && form != ContentType.BYTES) {
            throw damaged(key, "is empty");
        }
        if (sealing == Sealed.NO || (sealing == Sealed.PERHAPS && form.begins(start))) {
            return reader.read(stored, false);
        }
        if (cipher == null) {
            throw new NeedsSecret(
                    "Backup " + keys.backup() + " is encrypted.",
                    Remedy.of(
                            "Give its key, or ch-backup's configuration file. If it never was, " + keys.relative(key)
                                    + " is damaged.",
                            Action.GIVE_KEY));
        }
        InputStream plain = cipher.decrypting(stored);
        T result = reader.read(plain, true);
        plain.transferTo(OutputStream.nullOutputStream());
        return result;
    }

    private void requireIntact(StoredStream stored, Manifest.@Nullable StoredObject recorded, String key) {
        Manifest.StoredObject actual = recorded == null ? null : stored.finish();
        if (actual != null && recorded != null && !actual.equals(recorded)) {
            throw damaged(
                    key,
                    actual.size() < recorded.size()
                            ? "is cut short, to " + actual.size() + " of " + recorded.size() + " bytes"
                            : "has been altered since it was written");
        }
    }

    private Failure explain(Exception fault, String key, ContentType form) {
        if (fault instanceof InvalidJson json) {
            return damaged(key, "is not JSON, because " + json.reason());
        }
        if (!(fault instanceof Cipher.Forged forged)) {
            return damaged(key, "is not a whole tarball: " + fault.getMessage());
        }
        Failure damage = damaged(key, "is cut short or altered, in chunk " + (forged.index + 1) + " of its encryption");
        if (forged.index > 0 || keys.isPiece(key)) {
            return damage;
        }
        Failure otherKey = keyIsProven
                ? damaged(key, "is altered at its beginning, or was encrypted with another key")
                : new NeedsSecret(
                        "This is not the key that backup " + keys.backup() + " was encrypted with.",
                        "Give the encryption.key of that time. If it is the same, the beginning of "
                                + keys.relative(key) + " is damaged.");
        byte[] start = beginningOf(key);
        return CipherFault.ofChunkSize(keys.backup(), requireNonNull(cipher), start)
                .orElseGet(() -> CipherFault.isOtherKey(requireNonNull(cipher), form, start) ? otherKey : damage);
    }

    private byte[] beginningOf(String key) {
        try (InputStream in = storage.open(key).orElseGet(InputStream::nullInputStream)) {
            return in.readNBytes(CipherFault.SEARCHED);
        } catch (IOException onlyForAHint) {
            return new byte[0];
        }
    }
}
