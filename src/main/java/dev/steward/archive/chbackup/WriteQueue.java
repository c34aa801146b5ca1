package dev.steward.archive.chbackup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.crypto.Cipher;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.storage.Content;
import dev.steward.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Files that wait in memory, so that most backups are written in one step with a known total. */
final class WriteQueue {

    private static final long MOST_WAITING = 32 << 20;

    private final Storage storage;
    private final BackupFiles files;
    private final Map<String, Manifest.StoredObject> written;
    private final List<Waiting> waiting = new ArrayList<>();
    private final Map<String, String> keysByLowerCase = new HashMap<>();

    /** An object that is ready to be written, and its exact size in the storage. */
    private record Waiting(String key, long size, Content plain) {}

    /** Each file is added to {@code written} once the storage has it. */
    WriteQueue(Storage storage, BackupFiles files, Map<String, Manifest.StoredObject> written) {
        this.storage = storage;
        this.files = files;
        this.written = written;
    }

    void add(String key, String text, Job job) {
        add(key, text.getBytes(UTF_8).length, Content.of(text), job);
    }

    void add(String key, long plainSize, Content plain, Job job) {
        String twin = keysByLowerCase.put(key.toLowerCase(Locale.ROOT), key);
        if (twin != null) {
            flush(job);
            // An earlier attempt may have written this key. Only a storage that ignores case deletes the twin with it.
            storage.delete(key);
            if (!storage.exists(twin)) {
                throw new Failure(
                        "Two names differ only in case, and " + storage.location() + " does not tell them apart: "
                                + files.paths().relative(key) + ".",
                        "Back them up one at a time, or to a case-sensitive disk.");
            }
        }
        Cipher cipher = files.cipher();
        waiting.add(new Waiting(key, cipher == null ? plainSize : cipher.storedSize(plainSize), plain));
    }

    boolean isFull() {
        return size() >= MOST_WAITING;
    }

    void flush(Job job) {
        job.begin("Writing " + files.paths().backup(), size(), Progress.Unit.BYTES);
        Parallel.forEach(waiting, 4, job, object -> writeNow(object.key(), object.plain(), job));
        waiting.clear();
    }

    void writeNow(String key, Content plain, Job job) {
        written.put(
                files.paths().relative(key), Manifest.StoredObject.write(storage, key, files.encrypting(plain), job));
    }

    private long size() {
        return waiting.stream().mapToLong(Waiting::size).sum();
    }
}
