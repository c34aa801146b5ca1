package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DataPart;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.PartChecksums;
import dev.steward.archive.files.Sink;
import dev.steward.archive.files.TarReader;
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

/** Reads one data part from the backup that stores it, and checks it against the catalogue. */
record StoredPart(ChBackup backup, TableName table, String name, Catalogue.Part part) implements DataPart {

    /** The backup that stores the part; empty for this backup. */
    String holder() {
        return part.link().substring(part.link().lastIndexOf('/') + 1);
    }

    String storedName() {
        return part.linkPartName().isEmpty() ? name : part.linkPartName();
    }

    @Override
    public long bytes() {
        return part.bytes();
    }

    @Override
    public String whyUnreadable() {
        return backup.isCloudDisk(part.diskName().isEmpty() ? "default" : part.diskName())
                ? "lay on an S3 disk, and the backup does not contain them"
                : "";
    }

    @Override
    public String missingBase() {
        return holder().isEmpty() || backup.hasNeighbour(holder())
                ? ""
                : "Its parts link to backup " + holder() + ", which is not in the repository.";
    }

    @Override
    public void check(Job job) {
        read(file -> OutputStream.nullOutputStream(), job);
    }

    @Override
    public boolean hasProjections() {
        return part.files().stream().anyMatch(StoredPart::isOfProjection);
    }

    @Override
    public void unpackInto(Path folder, Job job) {
        var inside = new FolderStorage(folder);
        Function<String, OutputStream> files = file -> {
            if (!part.files().contains(file)) {
                throw fault("has a file that the catalogue does not list");
            }
            return isOfProjection(file)
                    ? OutputStream.nullOutputStream()
                    : LocalFiles.create(folder.resolve(inside.requireInside(file)));
        };
        try {
            read(files, job);
        } catch (UncheckedIOException e) {
            throw new FileFailure("write to", folder, requireNonNull(e.getCause()));
        }
    }

    private void read(Function<String, OutputStream> files, Job job) {
        try {
            for (String folder : backup.files().paths().partFolders(holder(), table, storedName())) {
                if (part.tarball() ? checkTarball(folder, files, job) : checkFiles(folder, files, job)) {
                    return;
                }
            }
            throw fault(
                    holder().isEmpty() ? "is missing" : "is missing from backup " + holder() + ", to which it links");
        } catch (BadInput outside) {
            throw fault("has a name that no part can have");
        }
    }

    /** False if there is no such file. */
    private boolean checkTarball(String folder, Function<String, OutputStream> files, Job job) {
        var sizes = new HashMap<String, Long>();
        Optional<Boolean> found =
                read(folder + "/" + storedName() + ".tar", ContentType.TAR, encryption(), job, (plain, encrypted) -> {
                    TarReader.read(plain, (file, size, content) -> sizes.put(file, checkFile(file, content, files)));
                    return true;
                });
        found.ifPresent(any -> compare(sizes));
        return found.isPresent();
    }

    private boolean checkFiles(String folder, Function<String, OutputStream> files, Job job) {
        var sizes = new HashMap<String, Long>();
        // A single file has no signature, so it counts as encrypted only if the catalogue is.
        Encrypted encryption = Encrypted.of(encryption() == Encrypted.YES);
        for (String file : part.files()) {
            read(folder + "/" + file, ContentType.BYTES, encryption, job, (plain, any) -> checkFile(file, plain, files))
                    .ifPresent(size -> sizes.put(file, size));
        }
        if (!sizes.isEmpty()) {
            compare(sizes);
        }
        return !sizes.isEmpty();
    }

    private <T> Optional<T> read(
            String key, ContentType type, Encrypted encryption, Job job, BackupFiles.Parser<T> parser) {
        return backup.files().read(key, type, encryption, Long.MAX_VALUE, job, parser);
    }

    private long checkFile(String file, InputStream content, Function<String, OutputStream> files) throws IOException {
        MessageDigest md5 = Digests.md5();
        try (OutputStream out = files.apply(file)) {
            long size = Sink.copy(file.equals(PartChecksums.FILE) ? new DigestInputStream(content, md5) : content, out);
            if (file.equals(PartChecksums.FILE) && !Digests.hex(md5).equals(part.checksum())) {
                throw fault("does not have the checksum that the catalogue gives");
            }
            return size;
        }
    }

    private void compare(Map<String, Long> sizes) {
        List<String> lacking =
                part.files().stream().filter(file -> !sizes.containsKey(file)).toList();
        if (!lacking.isEmpty()) {
            throw fault("is cut short: it lacks " + Amounts.some(lacking));
        }
        long padded = sizes.values().stream().mapToLong(TarReader::padded).sum();
        if (part.tarball()
                && (padded != part.bytes() || sizes.size() != part.files().size())) {
            throw fault("does not have the files and the size that the catalogue gives");
        }
    }

    private Encrypted encryption() {
        return backup.encryptionOf(requireNonNullElse(part.encrypted(), true));
    }

    private DamagedBackup fault(String what) {
        return new DamagedBackup(backup.name(), "part " + name + " of " + table + " " + what);
    }

    private static boolean isOfProjection(String file) {
        return file.contains(".proj/");
    }
}
