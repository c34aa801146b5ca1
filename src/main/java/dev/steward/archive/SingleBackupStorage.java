package dev.steward.archive;

import dev.steward.failure.Refusal;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.Storage;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Presents one backup as a repository that holds nothing else and can only be read. */
record SingleBackupStorage(String location, String name, Storage source) implements Storage {
    /** For a folder or an archive. Its neighbours stay readable, because the backup may link to their parts. */
    static SingleBackupStorage at(Path folder) {
        return new SingleBackupStorage(
                folder.toString(),
                String.valueOf(folder.getFileName()),
                new FolderStorage(LocalFiles.parentOf(folder)));
    }

    @Override
    public String rootName() {
        return source.rootName();
    }

    @Override
    public List<String> prefixes() {
        return source.exists(name) ? List.of() : List.of(name);
    }

    @Override
    public List<String> files() {
        return source.exists(name) ? List.of(name) : List.of();
    }

    @Override
    public Optional<Instant> modifiedAt(String key) {
        return source.modifiedAt(key);
    }

    @Override
    public List<String> keys(String prefix) {
        return source.keys(prefix);
    }

    @Override
    public Optional<InputStream> open(String key, long offset, long length) {
        return source.open(key, offset, length);
    }

    @Override
    public OptionalLong size(String key) {
        return source.size(key);
    }

    @Override
    public boolean claim(String prefix) {
        throw readOnly();
    }

    @Override
    public void write(String key, Content content) {
        throw readOnly();
    }

    @Override
    public void delete(String key) {
        throw readOnly();
    }

    @Override
    public void deleteAll(String prefix) {
        throw readOnly();
    }

    private Refusal readOnly() {
        return new Refusal(
                location + " is one backup, and is opened for reading only.",
                "Name the folder that holds one sub-folder per backup.");
    }
}
