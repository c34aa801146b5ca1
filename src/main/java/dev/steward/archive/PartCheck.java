package dev.steward.archive;

import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads one data part, from whichever backup holds it, and holds it to the catalogue. */
record PartCheck(Backup backup, TableName table, PartEntry part) {
    private static final String CHECKSUMS = "checksums.txt";

    void run(Job job) {
        try {
            List<String> folders = backup.stored().keys().partFolders(table, part);
            if (folders.stream()
                    .noneMatch(folder -> part.tarball() ? checkTarball(folder, job) : checkFiles(folder, job))) {
                throw fault(
                        part.holder().isEmpty()
                                ? "is missing"
                                : "is missing from backup " + part.holder() + ", to which it links");
            }
        } catch (BadInput outside) {
            throw fault("has a name that no part can have");
        }
    }

    /** False if there is no such object. */
    private boolean checkTarball(String folder, Job job) {
        var sizes = new HashMap<String, Long>();
        Optional<Boolean> found = read(
                folder + "/" + part.storedName() + ".tar",
                Form.TAR,
                backup.sealing(part.encrypted()),
                job,
                (plain, encrypted) -> {
                    TarReader.read(plain, (name, size, content) -> sizes.put(name, checkFile(name, content)));
                    return true;
                });
        found.ifPresent(any -> compare(sizes));
        return found.isPresent();
    }

    private boolean checkFiles(String folder, Job job) {
        var sizes = new HashMap<String, Long>();
        // A bare file shows no sign of being plain, so the catalogue's own encryption decides.
        BackupObjects.Sealed sealing = backup.sealing(part.encrypted()) == BackupObjects.Sealed.YES
                ? BackupObjects.Sealed.YES
                : BackupObjects.Sealed.NO;
        for (String name : part.files()) {
            read(folder + "/" + name, Form.BYTES, sealing, job, (plain, encrypted) -> checkFile(name, plain))
                    .ifPresent(size -> sizes.put(name, size));
        }
        if (!sizes.isEmpty()) {
            compare(sizes);
        }
        return !sizes.isEmpty();
    }

    private <T> Optional<T> read(
            String key, Form form, BackupObjects.Sealed sealing, Job job, BackupObjects.Reader<T> reader) {
        return backup.stored().read(key, form, sealing, Long.MAX_VALUE, job, reader);
    }

    private long checkFile(String name, InputStream content) throws IOException {
        if (!name.equals(CHECKSUMS)) {
            return content.transferTo(OutputStream.nullOutputStream());
        }
        MessageDigest md5 = Digests.md5();
        long size = content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), md5));
        if (!Digests.hex(md5).equals(part.checksum())) {
            throw fault("does not have the checksum that the catalogue gives");
        }
        return size;
    }

    private void compare(Map<String, Long> sizes) {
        List<String> lacking =
                part.files().stream().filter(name -> !sizes.containsKey(name)).toList();
        if (!lacking.isEmpty()) {
            throw fault("is cut short: it lacks " + Amounts.some(lacking));
        }
        long padded = sizes.values().stream().mapToLong(TarReader::padded).sum();
        if (part.tarball()
                && (padded != part.bytes() || sizes.size() != part.files().size())) {
            throw fault("does not have the files and the size that the catalogue gives");
        }
    }

    private DamagedBackup fault(String what) {
        return new DamagedBackup(backup.name(), "part " + part.name() + " of " + table + " " + what);
    }
}
