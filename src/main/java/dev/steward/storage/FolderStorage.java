package dev.steward.storage;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Storage in a local folder, one file per object. Reading creates nothing. */
public final class FolderStorage implements Storage {
    private final Path root;

    public FolderStorage(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public String pathRoot() {
        return Objects.toString(root.getFileName(), "");
    }

    @Override
    public List<String> prefixes() {
        try (Stream<Path> children = Files.list(root)) {
            return children.filter(Files::isDirectory)
                    .map(child -> child.getFileName().toString())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new FileFailure("read", root, e);
        }
    }

    @Override
    public boolean claim(String prefix) {
        return LocalFiles.createNewFolder(pathOf(prefix));
    }

    @Override
    public Optional<InputStream> open(String key) {
        Path file = pathOf(key);
        try {
            return Optional.of(new BufferedInputStream(Files.newInputStream(file)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }

    @Override
    public boolean exists(String key) {
        return Files.exists(pathOf(key));
    }

    @Override
    public void write(String key, Content content) {
        LocalFiles.write(pathOf(key), content);
    }

    @Override
    public void deleteAll(String prefix) {
        LocalFiles.deleteTree(pathOf(prefix));
    }

    /** Keys are built from names found in backups, so none is trusted to stay inside the folder. */
    private Path pathOf(String key) {
        Path path = root;
        for (String segment : key.split("/", -1)) {
            if (segment.isEmpty()
                    || segment.equals(".")
                    || segment.equals("..")
                    || segment.matches("(?s).*[\\\\\\x00].*")) {
                throw new BadInput(
                        "\"" + key + "\" is not a name inside " + root + ".", "Give a backup's name, not a path.");
            }
            path = path.resolve(segment);
        }
        return path;
    }
}
