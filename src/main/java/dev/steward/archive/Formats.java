package dev.steward.archive;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.Storage;
import dev.steward.storage.StorageUnreachable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The formats that Steward reads. It finds the format of a file or of a repository's entry by asking each in turn. */
final class Formats {
    private static final List<BackupFormat> ALL =
            ServiceLoader.load(BackupFormat.class, BackupFormat.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
    static final WritableFormat OWN = all(WritableFormat.class).findFirst().orElseThrow();

    private Formats() {}

    static void warmUp() {
        OWN.warmUp();
    }

    static BackupFormat named(String name) {
        return ALL.stream()
                .filter(format -> format.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static Optional<ArchiveFormat> archiveFormatOf(String name) {
        return all(ArchiveFormat.class)
                .filter(format -> format.isArchiveName(name))
                .findFirst();
    }

    /** A .tar file may also be a tarball of statements. */
    static boolean isArchive(Path file) {
        String name = String.valueOf(file.getFileName());
        return archiveFormatOf(name)
                .filter(format -> !name.endsWith(".tar")
                        || format.beginsLikeBackup(new FolderStorage(LocalFiles.parentOf(file)), name))
                .isPresent();
    }

    static Optional<BackupInfo> recognize(BackupStore store, String name, boolean isArchive) {
        for (BackupFormat format :
                isArchive ? List.<BackupFormat>of(archiveFormatOf(name).orElseThrow()) : ALL) {
            try {
                Optional<BackupInfo> found = isArchive
                        ? ((ArchiveFormat) format).recognizeArchive(store, name)
                        : format.recognize(store, name);
                if (found.isPresent()) {
                    return found;
                }
            } catch (NeedsSecret | StorageUnreachable affectsAllBackups) {
                throw affectsAllBackups;
            } catch (Failure failure) {
                return Optional.of(
                        BackupInfo.bare(name, format.name(), BackupInfo.State.UNREADABLE, failure.problem()));
            }
        }
        return Optional.empty();
    }

    static boolean isOneBackup(Storage storage) {
        return ALL.stream().anyMatch(format -> format.isOneBackup(storage));
    }

    static Storage storageOfFile(Path file, @Nullable BackupKey key) {
        return ALL.stream()
                .flatMap(format -> format.openFile(file, key).stream())
                .findFirst()
                .orElseThrow(
                        () -> new BadInput(
                                file + " is neither a folder of backups nor an archive that Steward reads.",
                                "Name a repository, one backup's folder, a tar or a zip that ClickHouse wrote, or a tarball from ch-backup's metadata folder."));
    }

    private static <T> Stream<T> all(Class<T> kind) {
        return ALL.stream().filter(kind::isInstance).map(kind::cast);
    }
}
