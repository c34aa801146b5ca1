package dev.steward.storage;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;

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
    public String rootName() {
        return Objects.toString(root.getFileName(), "");
    }

    @Override
    public Top top() {
        try (Stream<Path> listing = Files.list(root)) {
            List<Path> children = listing.toList();
            return new Top(namesAmong(children, Files::isDirectory), namesAmong(children, Files::isRegularFile));
        } catch (IOException e) {
            throw new FileFailure("read", root, e);
        }
    }

    @Override
    public boolean isThere() {
        return Files.isDirectory(root);
    }

    @Override
    public List<String> keys(String prefix) {
        Path folder = pathOf(prefix);
        try {
            return LocalFiles.tree(folder).stream()
                    .filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS)
                            && !Files.isDirectory(path)
                            && !path.equals(folder))
                    .map(file -> root.relativize(file).toString().replace(File.separatorChar, '/'))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new FileFailure("read", folder, e);
        }
    }

    @Override
    public void delete(String key) {
        LocalFiles.deleteTree(pathOf(key));
    }

    @Override
    public boolean claim(String prefix) {
        return LocalFiles.createNewFolder(pathOf(prefix));
    }

    @Override
    public Optional<InputStream> open(String key, long offset, long length) {
        Path file = pathOf(key);
        try {
            InputStream in = Files.newInputStream(file);
            if (offset > 0) {
                in.skipNBytes(Math.min(offset, Files.size(file)));
            }
            return Optional.of(BoundedInputStream.builder()
                    .setInputStream(in)
                    .setMaxCount(length)
                    .get());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }

    @Override
    public Optional<Stat> stat(String key) {
        Path file = pathOf(key);
        try {
            return Files.isRegularFile(file)
                    ? Optional.of(new Stat(
                            Files.size(file), Files.getLastModifiedTime(file).toInstant()))
                    : Optional.empty();
        } catch (NoSuchFileException justDeleted) {
            return Optional.empty();
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }

    @Override
    public void write(String key, Content content) {
        LocalFiles.write(pathOf(key), content);
    }

    @Override
    public void deleteAll(String prefix) {
        LocalFiles.deleteTree(pathOf(prefix));
    }

    private Path pathOf(String key) {
        try {
            return root.resolve(requireInside(key));
        } catch (InvalidPathException e) {
            throw new BadInput("\"" + key + "\" cannot be a file's name on this system.", "Check the name.");
        }
    }

    private static List<String> namesAmong(List<Path> paths, Predicate<Path> kind) {
        return paths.stream()
                .filter(kind)
                .map(path -> path.getFileName().toString())
                .toList();
    }
}
