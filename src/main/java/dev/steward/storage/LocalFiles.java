package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.FileFailure;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Files and folders that only this user can read, written so that a crash leaves the old content or the new. */
public final class LocalFiles {
    private static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    private LocalFiles() {}

    /** Creates the folder and its parents where they are missing. */
    public static void createFolders(Path folder) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder, privateFolder());
                syncFolder(parentOf(folder));
            }
        } catch (IOException e) {
            throw new FileFailure("write to", folder, e);
        }
    }

    /** False if the name is taken. */
    static boolean createNewFolder(Path folder) {
        Path parent = parentOf(folder);
        createFolders(parent);
        try {
            Files.createDirectory(folder, privateFolder());
            syncFolder(parent);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (IOException e) {
            throw new FileFailure("write to", parent, e);
        }
    }

    public static void write(Path file, Content content) {
        Path folder = parentOf(file);
        createFolders(folder);
        try {
            // A temporary file is private from its creation on.
            Path draft = Files.createTempFile(folder, ".", ".partial");
            try {
                writeAndSync(draft, content);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            syncFolder(folder);
        } catch (IOException e) {
            throw new FileFailure("write", file, e);
        }
    }

    /** For scratch data, which need not survive a crash. */
    public static OutputStream create(Path file) {
        try {
            Files.createDirectories(parentOf(file), privateFolder());
            return Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw new FileFailure("write", file, e);
        }
    }

    /** For scratch data too. It creates the folders above the new place. */
    public static void move(Path from, Path to) {
        try {
            Files.createDirectories(parentOf(to), privateFolder());
            Files.move(from, to);
        } catch (IOException e) {
            throw new FileFailure("write to", to, e);
        }
    }

    /** Empty if there is no such file. */
    public static Optional<String> readText(Path file) {
        try {
            return Optional.of(new String(Files.readAllBytes(file), UTF_8));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }

    /** Deletes a file, or a folder with all that is in it, if it exists. Links are removed, not followed. */
    public static void deleteTree(Path root) {
        if (Files.notExists(root, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try {
            for (Path path :
                    tree(root).stream().sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new FileFailure("delete", root, e);
        }
    }

    /** The root and all that is below it. It passes over what another process deletes meanwhile. */
    static List<Path> tree(Path root) throws IOException {
        var found = new ArrayList<Path>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return visitFile(folder, attributes);
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                found.add(file);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                return failure instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(file, failure);
            }
        });
        return found;
    }

    /** The files in a folder whose names have this ending. Empty if there is no such folder. */
    public static List<Path> list(Path folder, String ending) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new FileFailure("read", folder, e);
        }
    }

    public static Path parentOf(Path path) {
        return requireNonNullElse(path.toAbsolutePath().getParent(), path);
    }

    private static void writeAndSync(Path file, Content content) throws IOException {
        try (var out = new FileOutputStream(file.toFile())) {
            var buffered = new BufferedOutputStream(out, 1 << 16);
            content.writeTo(buffered);
            buffered.flush();
            out.getFD().sync();
        }
    }

    private static void syncFolder(Path folder) {
        try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (IOException unsupported) {
            // Windows and some network file systems cannot sync a folder. The files themselves are synced.
        }
    }

    private static FileAttribute<?>[] privateFolder() {
        return POSIX
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))
                }
                : new FileAttribute<?>[0];
    }
}
