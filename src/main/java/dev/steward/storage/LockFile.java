package dev.steward.storage;

import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A lock between processes, which the operating system releases when its holder dies. It does not order the threads of
 * one process: they must not ask for the same file at once.
 */
public final class LockFile implements AutoCloseable {
    private final Path file;
    private final FileChannel channel;

    private LockFile(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Waits for the lock until the job is cancelled. */
    public static LockFile exclusive(Path file, Job job) {
        return waitFor(file, false, job);
    }

    public static LockFile shared(Path file, Job job) {
        return waitFor(file, true, job);
    }

    public static Optional<LockFile> tryExclusive(Path file) {
        return tryLock(file, false);
    }

    /** Does the work and then releases the lock. */
    public <T> T during(Supplier<T> work) {
        try (this) {
            return work.get();
        }
    }

    public void during(Runnable work) {
        try (this) {
            work.run();
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new FileFailure("unlock", file, e);
        }
    }

    private static LockFile waitFor(Path file, boolean shared, Job job) {
        Optional<LockFile> lock = tryLock(file, shared);
        while (lock.isEmpty()) {
            job.pause();
            lock = tryLock(file, shared);
        }
        return lock.orElseThrow();
    }

    private static Optional<LockFile> tryLock(Path file, boolean shared) {
        LocalFiles.createFolders(LocalFiles.parentOf(file));
        try {
            FileChannel channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            boolean locked = false;
            try {
                locked = channel.tryLock(0, Long.MAX_VALUE, shared) != null;
                return locked ? Optional.of(new LockFile(file, channel)) : Optional.empty();
            } finally {
                if (!locked) {
                    channel.close();
                }
            }
        } catch (IOException e) {
            throw new FileFailure("lock", file, e);
        }
    }
}
