package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.crypto.ChunkSizeSearch;
import dev.steward.archive.crypto.Cipher;
import dev.steward.archive.files.MalformedFile;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of one backup. It checks them against the manifest's digests, and decrypts those that are encrypted.
 *
 * @param keyIsProven whether the key has decrypted the catalogue, so that a file that does not decrypt is itself at fault
 */
record BackupFiles(
        Function<String, Optional<InputStream>> source,
        String location,
        BackupPaths paths,
        Manifest manifest,
        @Nullable Cipher cipher,
        boolean keyIsProven) {
    /** The size limit for a catalogue and for a tarball of statements. */
    static final long LARGEST = 1_000_000_000;

    private static final int ROW_CHUNK = 1 << 20;

    /** What is known about a file's encryption before it is read. */
    enum Encrypted {
        NO,
        /** A catalogue says "encrypted" also where ch-backup's cipher was {@code noop}. */
        PERHAPS,
        YES;

        static Encrypted of(boolean known) {
            return known ? YES : NO;
        }
    }

    /** Parses a file's decrypted bytes. An {@link IOException} means that the file is damaged. */
    interface Parser<T> {
        T parse(InputStream plain, boolean wasEncrypted) throws IOException;
    }

    /** For the files that no manifest lists. */
    static BackupFiles of(BackupStore store, String backup) {
        return of(store, backup, Manifest.NONE);
    }

    static BackupFiles of(BackupStore store, String backup, Manifest manifest) {
        Cipher cipher = Optional.ofNullable(store.key())
                .map(Cipher::new)
                .map(given -> manifest.chunkSize() == 0 ? given : given.withChunkSize(manifest.chunkSize()))
                .orElse(null);
        return new BackupFiles(
                store.storage()::open, store.storage().location(), new BackupPaths(backup), manifest, cipher, false);
    }

    /** Empty if the backup never had such a file. Advances the job by the bytes read. */
    <T> Optional<T> read(String key, ContentType type, Encrypted encrypted, long largest, Job job, Parser<T> parser) {
        Manifest.StoredObject recorded = manifest.objects().get(paths.relative(key));
        Optional<InputStream> found = source.apply(key);
        if (found.isEmpty() && recorded != null) {
            throw damaged(key, "is missing");
        }
        return found.map(raw -> {
            MessageDigest digest = recorded == null ? null : Digests.sha256();
            try (var stored = new StoredStream(raw, location + "/" + key, largest, digest, job)) {
                try {
                    T result = decode(new BufferedInputStream(stored, 1 << 16), key, type, encrypted, parser);
                    requireIntact(stored, recorded, key);
                    return result;
                } catch (IOException fault) {
                    requireIntact(stored, recorded, key);
                    throw explain(fault, key, type);
                }
            }
        });
    }

    <T> Optional<T> read(String key, ContentType type, Encrypted encrypted, Parser<T> parser) {
        long largest = type == ContentType.SQL ? StatementTar.LARGEST_STATEMENT : LARGEST;
        return read(key, type, encrypted, largest, Job.unwatched(), parser);
    }

    /** Reads one of the {@link StewardFiles}, and converts it. A conversion that fails means damage. */
    <T, R> Optional<R> readOwn(String key, Encrypted encrypted, Class<T> type, IOFunction<T, R> conversion) {
        return read(
                key,
                ContentType.JSON,
                encrypted,
                (plain, wasEncrypted) -> conversion.apply(StewardFiles.read(paths.backup(), plain, type)));
    }

    <T> Optional<T> readOwn(String key, Encrypted encrypted, Class<T> type) {
        return readOwn(key, encrypted, type, IOFunction.identity());
    }

    boolean lists(String key) {
        return manifest.objects().containsKey(paths.relative(key));
    }

    InputStream openUnchecked(String key, Encrypted encrypted) {
        InputStream stored = source.apply(key).orElseThrow(() -> damaged(key, "is missing"));
        return encrypted == Encrypted.NO ? stored : requireNonNull(cipher).decrypting(stored);
    }

    /** Encrypts the content if there is a key. */
    Content encrypting(Content plain) {
        return cipher == null ? plain : cipher.encrypting(plain);
    }

    /** Pieces are encrypted in smaller chunks, because several pieces are in memory at once. */
    BackupFiles forRows() {
        Cipher ofRows = cipher == null ? null : cipher.withChunkSize(ROW_CHUNK);
        return new BackupFiles(source, location, paths, manifest, ofRows, keyIsProven);
    }

    BackupFiles withProvenKey() {
        return new BackupFiles(source, location, paths, manifest, cipher, true);
    }

    DamagedBackup damaged(String key, String fault) {
        return new DamagedBackup(paths.backup(), paths.relative(key) + " " + fault);
    }

    private <T> T decode(InputStream stored, String key, ContentType type, Encrypted encrypted, Parser<T> parser)
            throws IOException {
        stored.mark(ContentType.SIGNATURE_LENGTH);
        byte[] start = stored.readNBytes(ContentType.SIGNATURE_LENGTH);
        stored.reset();
        if (start.length == 0 && type != ContentType.BYTES) {
            throw damaged(key, "is empty");
        }
        if (encrypted == Encrypted.NO || (encrypted == Encrypted.PERHAPS && type.matches(start))) {
            return parser.parse(stored, false);
        }
        if (cipher == null) {
            throw new NeedsSecret(
                    "Backup " + paths.backup() + " is encrypted.",
                    Remedy.of(
                            "Give its key, or ch-backup's configuration file. If the backup was made without a key, "
                                    + paths.relative(key) + " is damaged.",
                            Action.GIVE_KEY));
        }
        InputStream plain = cipher.decrypting(stored);
        T result = parser.parse(plain, true);
        plain.transferTo(OutputStream.nullOutputStream());
        return result;
    }

    private void requireIntact(StoredStream stored, Manifest.@Nullable StoredObject recorded, String key) {
        if (recorded == null) {
            return;
        }
        Manifest.StoredObject actual = stored.finish();
        if (actual.size() < recorded.size()) {
            throw damaged(key, "is cut short, to " + actual.size() + " of " + recorded.size() + " bytes");
        }
        if (!actual.equals(recorded)) {
            throw damaged(key, "has been altered since it was written");
        }
    }

    private Failure explain(IOException fault, String key, ContentType type) {
        if (!(fault instanceof Cipher.BadChunk chunk)) {
            return damaged(key, (fault instanceof MalformedFile ? "" : "cannot be read: ") + fault.getMessage());
        }
        Failure damage =
                damaged(key, "is cut short or altered, in chunk " + (chunk.index() + 1) + " of its encryption");
        return chunk.index() > 0 || paths.isPiece(key)
                ? damage
                : explainFirstChunk(key, type, requireNonNull(cipher)).orElse(damage);
    }

    /** Empty unless the chunk size or the key seems to be wrong. */
    private Optional<Failure> explainFirstChunk(String key, ContentType type, Cipher used) {
        byte[] start = beginningOf(key);
        Optional<String> chunkSize = ChunkSizeSearch.find(used, start);
        if (chunkSize.isPresent()) {
            return Optional.of(new NeedsSecret(
                    "The key is right, but backup " + paths.backup() + " was encrypted in chunks of "
                            + chunkSize.orElseThrow() + " bytes, not " + used.chunkSize() + ".",
                    Remedy.of("Give the encryption.chunk_size of the ch-backup that wrote it.", Action.CHUNK_SIZE)));
        }
        return used.peek(start, type.bytesToRecognize())
                .filter(plain -> !type.matches(plain))
                .map(noise -> keyIsProven
                        ? damaged(key, "is altered at its beginning, or was encrypted with another key")
                        : new NeedsSecret(
                                "This is not the key that backup " + paths.backup() + " was encrypted with.",
                                "Give the key that was in use when the backup was made. If this is that key, the beginning of "
                                        + paths.relative(key) + " is damaged."));
    }

    private byte[] beginningOf(String key) {
        try (InputStream in = source.apply(key).orElseGet(InputStream::nullInputStream)) {
            return in.readNBytes(ChunkSizeSearch.SEARCHED);
        } catch (IOException onlyNeededForAHint) {
            return new byte[0];
        }
    }
}
