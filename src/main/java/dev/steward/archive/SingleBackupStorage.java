package dev.steward.archive;

import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.ReadOnlyStorage;
import dev.steward.storage.Storage;
import java.nio.file.Path;
import java.util.List;

/** Presents one backup as a repository that holds nothing else and can only be read. */
record SingleBackupStorage(String location, String name, Storage source) implements ReadOnlyStorage {
    /** For a folder or an archive. Its neighbours stay readable, because the backup may link to their parts. */
    static SingleBackupStorage at(Path folder) {
        return new SingleBackupStorage(
                folder.toString(),
                String.valueOf(folder.getFileName()),
                new FolderStorage(LocalFiles.parentOf(folder)));
    }

    @Override
    public Top top() {
        return source.exists(name) ? new Top(List.of(), List.of(name)) : new Top(List.of(name), List.of());
    }
}
