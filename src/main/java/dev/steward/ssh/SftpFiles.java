package dev.steward.ssh;

import dev.steward.failure.Failure;
import dev.steward.storage.Content;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.TaggedOutputStream;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClient.CloseableHandle;
import org.apache.sshd.sftp.client.SftpClient.DirEntry;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHFsyncExtension;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHPosixRenameExtension;
import org.apache.sshd.sftp.client.impl.AbstractSftpClient;
import org.apache.sshd.sftp.client.impl.SftpOutputStreamAsync;
import org.apache.sshd.sftp.common.SftpException;

/** File operations that take several SFTP requests. Like local backups, what they create is private to the user. */
record SftpFiles(SftpClient client) {
    private static final int PRIVATE_FILE = 0b110_000_000;
    private static final int PRIVATE_FOLDER = 0b111_000_000;

    /** Follows links. Empty if there is no such file or folder. */
    Optional<Attributes> stat(String path) throws IOException {
        return unlessAbsent(() -> client.stat(path));
    }

    /** Does not follow links. */
    List<DirEntry> list(String folder) throws IOException {
        var all = new ArrayList<DirEntry>();
        try (CloseableHandle handle = client.openDir(folder)) {
            for (List<DirEntry> page; (page = client.readDir(handle)) != null; ) {
                all.addAll(page);
            }
        }
        // A name with a slash would lead out of the folder.
        all.removeIf(entry -> entry.getFilename().matches("(?s)\\.{0,2}|.*/.*"));
        return all;
    }

    List<DirEntry> listIfThere(String folder) throws IOException {
        return unlessAbsent(() -> list(folder)).orElse(List.of());
    }

    /** Creates the folders above it too. False if the name is taken. The server creates a folder for only one of many callers. */
    boolean createFolder(String path) throws IOException {
        if (stat(parentOf(path)).isEmpty() && !parentOf(path).equals(path)) {
            createFolder(parentOf(path));
        }
        try {
            client.mkdir(path);
        } catch (SftpException refused) {
            if (stat(path).isPresent()) {
                return false;
            }
            throw refused;
        }
        restrict(path, PRIVATE_FOLDER);
        return true;
    }

    /** Without this extension of OpenSSH's, SFTP cannot replace a file in one step. */
    boolean canReplace() {
        return client.getExtension(OpenSSHPosixRenameExtension.class).isSupported();
    }

    /** Writes under another name, and renames the file once it is whole. */
    void write(String path, Content content) throws IOException {
        String folder = parentOf(path);
        if (stat(folder).isEmpty()) {
            createFolder(folder);
        }
        String draft = folder + "/." + UUID.randomUUID() + ".partial";
        try {
            writeAndSync(draft, content);
            client.getExtension(OpenSSHPosixRenameExtension.class).posixRename(draft, path);
        } catch (IOException | RuntimeException failure) {
            try {
                client.remove(draft);
            } catch (IOException | IllegalStateException left) {
                failure.addSuppressed(left);
            }
            throw failure;
        }
    }

    /** Removes a link, and not what it points to. */
    void deleteTree(String path) throws IOException {
        try {
            if (!client.lstat(path).isDirectory()) {
                client.remove(path);
                return;
            }
            for (DirEntry entry : list(path)) {
                deleteTree(path + "/" + entry.getFilename());
            }
            client.rmdir(path);
        } catch (IOException e) {
            if (!SftpErrors.isAbsent(e)) {
                throw e;
            }
        }
    }

    private void writeAndSync(String path, Content content) throws IOException {
        try (CloseableHandle file = client.open(path, OpenMode.Write, OpenMode.Create, OpenMode.Exclusive)) {
            restrict(path, PRIVATE_FILE);
            // Closing the stream waits until the server has confirmed every write.
            try (OutputStream out = new SftpOutputStreamAsync(
                    (AbstractSftpClient) client, SftpClient.IO_BUFFER_SIZE, path, file, false)) {
                copy(content, out);
            }
            OpenSSHFsyncExtension sync = client.getExtension(OpenSSHFsyncExtension.class);
            if (sync.isSupported()) {
                sync.fsync(file);
            }
        }
    }

    /** An error of the content's own source must not be blamed on the connection. */
    private static void copy(Content content, OutputStream file) throws IOException {
        var out = new TaggedOutputStream(CloseShieldOutputStream.wrap(file));
        try {
            content.writeTo(out);
        } catch (IOException e) {
            out.throwIfCauseOf(e);
            throw new Failure(
                    "Cannot write to the SFTP server: the data to be written could not be read.",
                    "Try again.",
                    SshLogin.rootMessageOf(e));
        }
    }

    private void restrict(String path, int permissions) throws IOException {
        try {
            client.setStat(path, new Attributes().perms(permissions));
        } catch (SftpException unsupported) {
            // Some servers, such as those in front of an object store, have no permissions.
        }
    }

    private static <T> Optional<T> unlessAbsent(IOSupplier<T> request) throws IOException {
        try {
            return Optional.of(request.get());
        } catch (IOException e) {
            if (SftpErrors.isAbsent(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static String parentOf(String path) {
        int slash = path.lastIndexOf('/');
        return slash < 0 ? "." : path.substring(0, Math.max(1, slash));
    }
}
