package dev.steward.ssh;

import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.profile.Folders;
import dev.steward.storage.Content;
import dev.steward.storage.Storage;
import dev.steward.storage.StorageUnreachable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClient.DirEntry;

/** Storage in a folder of an SSH server, one file per object. Reading creates nothing. */
public final class SftpStorage implements Storage, AutoCloseable {
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private final SftpAddress address;
    private final SftpConnection connection;

    SftpStorage(SftpAddress address, Folders folders, Duration idleLimit) {
        this.address = address;
        connection = new SftpConnection(address.server(), folders, idleLimit);
    }

    /** Returns once it has logged in. The session ends by itself when it is idle, so a storage need not be closed. */
    public static SftpStorage open(SftpAddress address, Folders folders, Job job) {
        var storage = new SftpStorage(address, folders, IDLE_LIMIT);
        storage.connection.acquire(job);
        storage.connection.release();
        return storage;
    }

    @Override
    public String location() {
        return address.location();
    }

    @Override
    public String rootName() {
        return address.path().substring(address.path().lastIndexOf('/') + 1);
    }

    @Override
    public boolean isThere() {
        return asking("read", "", files -> files.stat(address.path()).isPresent());
    }

    @Override
    public Top top() {
        return asking("list", "", files -> {
            var folders = new ArrayList<String>();
            var others = new ArrayList<String>();
            for (DirEntry entry : files.list(address.path())) {
                Optional<Attributes> target = entry.getAttributes().isSymbolicLink()
                        ? files.stat(pathOf(entry.getFilename()))
                        : Optional.of(entry.getAttributes());
                target.filter(Attributes::isDirectory).ifPresent(any -> folders.add(entry.getFilename()));
                target.filter(Attributes::isRegularFile).ifPresent(any -> others.add(entry.getFilename()));
            }
            return new Top(folders, others);
        });
    }

    /** Lists the folders of each level at the same time, because each listing takes several round trips. */
    @Override
    public List<String> keys(String prefix) {
        var keys = new ArrayList<String>();
        List<String> level = List.of(requireInside(prefix));
        while (!level.isEmpty()) {
            List<List<DirEntry>> listings = Parallel.map(
                    level,
                    PARALLEL_REQUESTS,
                    Job.unwatched(),
                    folder -> asking("list", folder, files -> files.listIfThere(pathOf(folder))));
            var below = new ArrayList<String>();
            for (int at = 0; at < level.size(); at++) {
                for (DirEntry entry : listings.get(at)) {
                    String key = level.get(at) + "/" + entry.getFilename();
                    if (entry.getAttributes().isDirectory()) {
                        below.add(key);
                    } else if (!entry.getAttributes().isSymbolicLink() || exists(key)) {
                        keys.add(key);
                    }
                }
            }
            level = below;
        }
        return keys.stream().sorted().toList();
    }

    @Override
    public boolean claim(String prefix) {
        return asking("create", prefix, files -> {
            requireWritable(files);
            return files.createFolder(pathOf(prefix));
        });
    }

    @Override
    public Optional<InputStream> open(String key, long offset, long length) {
        String path = pathOf(key);
        SftpClient client = acquire();
        SftpClient.CloseableHandle file = null;
        InputStream download = null;
        try {
            file = client.open(path, SftpClient.OpenMode.Read);
            // Asks about the open file, because the name may be given to a new file at any time.
            Attributes found = client.stat(file);
            if (found.isRegularFile()) {
                long start = Math.min(offset, found.getSize());
                long count = Math.min(length, found.getSize() - start);
                download = new SftpDownload(client, file, start, count, locationOf(key), connection::release);
            }
            return Optional.ofNullable(download);
        } catch (IOException | IllegalStateException e) {
            if (e instanceof IOException refusal && SftpErrors.isAbsent(refusal)) {
                return Optional.empty();
            }
            throw SftpErrors.translate(e, "read", locationOf(key));
        } finally {
            if (download == null) {
                IOUtils.closeQuietly(file);
                connection.release();
            }
        }
    }

    @Override
    public Optional<Stat> stat(String key) {
        return asking("read", key, files -> files.stat(pathOf(key)))
                .filter(Attributes::isRegularFile)
                .map(file -> new Stat(
                        file.getSize(),
                        Optional.ofNullable(file.getModifyTime())
                                .map(FileTime::toInstant)
                                .orElse(null)));
    }

    @Override
    public void write(String key, Content content) {
        asking("write", key, files -> {
            requireWritable(files);
            files.write(pathOf(key), content);
            return key;
        });
    }

    @Override
    public void delete(String key) {
        asking("delete", key, files -> {
            files.deleteTree(pathOf(key));
            return key;
        });
    }

    @Override
    public void deleteAll(String prefix) {
        delete(prefix);
    }

    @Override
    public void close() {
        connection.close();
    }

    private void requireWritable(SftpFiles files) {
        if (!files.canReplace()) {
            throw new Refusal(
                    "The SFTP server " + address.server().address()
                            + " is read-only, or cannot replace a file in one step. Steward only reads from it.",
                    "Write to a server that allows posix-rename, as OpenSSH does by default.");
        }
    }

    private String pathOf(String key) {
        return address.path().replaceFirst("/$", "") + "/" + requireInside(key);
    }

    private String locationOf(String key) {
        return key.isEmpty() ? location() : location().replaceFirst("/$", "") + "/" + key;
    }

    /** The first login has succeeded, so a later one that fails is an outage, whatever its cause. */
    private SftpClient acquire() {
        try {
            return connection.acquire(Job.unwatched());
        } catch (Cancelled cancelled) {
            throw cancelled;
        } catch (Failure failure) {
            throw new StorageUnreachable(failure.problem(), failure.remedy().advice(), failure.detail());
        }
    }

    private <T> T asking(String attempt, String key, IOFunction<SftpFiles, T> request) {
        SftpClient client = acquire();
        try {
            return request.apply(new SftpFiles(client));
        } catch (IOException e) {
            throw SftpErrors.translate(e, attempt, locationOf(key));
        } catch (IllegalStateException e) {
            if (client.isOpen()) {
                throw e;
            }
            throw SftpErrors.translate(e, attempt, locationOf(key));
        } finally {
            connection.release();
        }
    }
}
