package dev.steward.failure;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Locale;

/** The file system refused or failed. */
public final class FileFailure extends Failure {
    /** @param attempt a verb that fits "Cannot … /some/path" */
    public FileFailure(String attempt, Path path, IOException cause) {
        this(attempt, path, explain(cause));
        initCause(cause);
    }

    private FileFailure(String attempt, Path path, Explanation explanation) {
        super("Cannot " + attempt + " " + path + ": " + explanation.reason() + ".", explanation.advice());
    }

    private static Explanation explain(IOException cause) {
        String reason =
                cause instanceof FileSystemException inFileSystem ? inFileSystem.getReason() : cause.getMessage();
        String words = requireNonNullElse(reason, "input/output error").toLowerCase(Locale.ROOT);
        if (cause instanceof AccessDeniedException || words.contains("not permitted")) {
            return new Explanation(
                    "permission denied", "Choose another folder, or change the permissions of this folder.");
        }
        if (cause instanceof NoSuchFileException) {
            return new Explanation("there is no such file or folder", "Check the path.");
        }
        if (cause instanceof NotDirectoryException
                || cause instanceof FileAlreadyExistsException
                || words.contains("not a directory")) {
            return new Explanation("a file is in the place of a folder", "Choose another folder.");
        }
        if (words.contains("is a directory")) {
            return new Explanation("it is a folder", "Name a file.");
        }
        if (words.contains("no space") || words.contains("quota")) {
            return new Explanation("the disk is full", "Free some space, or choose another disk.");
        }
        return new Explanation(words, "Check the disk, or choose another folder.");
    }

    private record Explanation(String reason, String advice) {}
}
