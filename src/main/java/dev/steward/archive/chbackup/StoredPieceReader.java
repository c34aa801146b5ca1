package dev.steward.archive.chbackup;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.PieceReader;
import dev.steward.archive.Slice;
import dev.steward.archive.Verification;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.Sink;
import dev.steward.job.Job;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Reads the rows of one of Steward's backups, and tells the repository which shared slices are damaged. */
final class StoredPieceReader implements PieceReader {

    private final BackupFiles files;
    private final Encrypted encrypted;
    private final SharedSlices shared;

    /** The shared slices that could not be read, and whether the repository has been told of each. */
    private final Map<String, Boolean> damaged = new ConcurrentHashMap<>();

    StoredPieceReader(BackupFiles files, Encrypted encrypted, SharedSlices shared) {
        this.files = files.forRows();
        this.encrypted = encrypted;
        this.shared = shared;
    }

    @Override
    public void copy(Slice slice, OutputStream out, Job job) {
        String key = files.paths().absolute(slice.key());
        if (!files.lists(key)) {
            throw files.damaged(key, "is not listed in steward.json");
        }
        try {
            files.read(key, ContentType.BYTES, encrypted, Long.MAX_VALUE, job, (plain, any) -> Sink.copy(plain, out));
        } catch (DamagedBackup damage) {
            if (SharedSlices.holds(key)) {
                damaged.put(key, shared.retireDamaged(key));
            }
            throw damage;
        }
    }

    @Override
    public InputStream peek(Slice slice) {
        return files.openUnchecked(files.paths().absolute(slice.key()), encrypted);
    }

    /** For the verification of an incremental backup, which reads all of these slices. */
    Verification marking(List<Slice> slices, Supplier<Verification> verifying) {
        damaged.clear();
        Verification result = verifying.get();
        shared.reinstate(slices.stream()
                .map(Slice::key)
                .filter(key -> !damaged.containsKey(key) && files.lists(key))
                .toList());
        if (damaged.isEmpty()) {
            return result;
        }
        boolean unmarked = damaged.containsValue(false);
        return result.withDamage(
                unmarked,
                "An incremental backup keeps rows in the folder " + SharedSlices.FOLDER
                        + " of its repository, and cannot be read without that folder. "
                        + (!unmarked
                                ? "The next incremental backup reads the damaged rows from the server again."
                                : "Delete the damaged files, so that the next incremental backup reads their rows from the server again."));
    }
}
