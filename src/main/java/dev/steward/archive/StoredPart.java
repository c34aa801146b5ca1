package dev.steward.archive;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads one data part, from whichever backup holds it, and holds it to the catalogue. */
public record StoredPart(Backup backup, TableName table, PartEntry part) {
    private static final String CHECKSUMS = "checksums.txt";

    /** The job is advanced by the bytes read. */
    public void check(Job job) {
        read(name -> OutputStream.nullOutputStream(), job);
    }

    public boolean hasProjections() {
        return part.files().stream().anyMatch(StoredPart::isOfProjection);
    }

    /** Without its projections, which only repeat its rows. Its files are whole only once this has returned. */
    public void unpackInto(Path folder, Job job) {
        var inside = new FolderStorage(folder);
        try {
            read(
                    name -> {
                        if (!part.files().contains(name)) {
                            throw fault("has a file that the catalogue does not give");
                        }
                        return isOfProjection(name)
                                ? OutputStream.nullOutputStream()
                                : LocalFiles.create(folder.resolve(inside.requireInside(name)));
                    },
                    job);
        } catch (UncheckedIOException e) {
            throw new FileFailure("write to", folder, requireNonNull(e.getCause()));
        }
    }

    private void read(Function<String, OutputStream> files, Job job) {
        try {
            List<String> folders = backup.stored().keys().partFolders(table, part);
            if (folders.stream()
                    .noneMatch(folder ->
                            part.tarball() ? checkTarball(folder, files, job) : checkFiles(folder, files, job))) {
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
    private boolean checkTarball(String folder, Function<String, OutputStream> files, Job job) {
        var sizes = new HashMap<String, Long>();
        Optional<Boolean> found = read(
                folder + "/" + part.storedName() + ".tar",
                ContentType.TAR,
                backup.sealing(part.encrypted()),
                job,
                (plain, encrypted) -> {
                    TarReader.read(plain, (name, size, content) -> sizes.put(name, checkFile(name, content, files)));
                    return true;
                });
        found.ifPresent(any -> compare(sizes));
        return found.isPresent();
    }

    private boolean checkFiles(String folder, Function<String, OutputStream> files, Job job) {
        var sizes = new HashMap<String, Long>();
        // A bare file shows no sign of being plain, so the catalogue's own encryption decides.
        BackupObjects.Sealed sealing = backup.sealing(part.encrypted()) == BackupObjects.Sealed.YES
                ? BackupObjects.Sealed.YES
                : BackupObjects.Sealed.NO;
        for (String name : part.files()) {
            read(
                            folder + "/" + name,
                            ContentType.BYTES,
                            sealing,
                            job,
                            (plain, encrypted) -> checkFile(name, plain, files))
                    .ifPresent(size -> sizes.put(name, size));
        }
        if (!sizes.isEmpty()) {
            compare(sizes);
        }
        return !sizes.isEmpty();
    }

    private <T> Optional<T> read(
            String key, ContentType form, BackupObjects.Sealed sealing, Job job, BackupObjects.Reader<T> reader) {
        return backup.stored().read(key, form, sealing, Long.MAX_VALUE, job, reader);
    }

    private long checkFile(String name, InputStream content, Function<String, OutputStream> files) throws IOException {
        MessageDigest md5 = Digests.md5();
        try (OutputStream file = files.apply(name)) {
            long size = Sink.copy(name.equals(CHECKSUMS) ? new DigestInputStream(content, md5) : content, file);
            if (name.equals(CHECKSUMS) && !Digests.hex(md5).equals(part.checksum())) {
                throw fault("does not have the checksum that the catalogue gives");
            }
            return size;
        }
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

    private static boolean isOfProjection(String file) {
        return file.contains(".proj/");
    }
}
