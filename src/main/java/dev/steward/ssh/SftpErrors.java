package dev.steward.ssh;

import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.storage.StorageUnreachable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** Tells a server's refusal from a broken connection, and words both. */
final class SftpErrors {
    private SftpErrors() {}

    static boolean isAbsent(IOException error) {
        return error instanceof SftpException refusal
                && (refusal.getStatus() == SftpConstants.SSH_FX_NO_SUCH_FILE
                        || refusal.getStatus() == SftpConstants.SSH_FX_NO_SUCH_PATH);
    }

    /** The attempt is a verb that fits "Cannot … sftp://host/path". */
    static Failure translate(Exception error, String attempt, String location) {
        if (error instanceof InterruptedIOException && !(error instanceof SocketTimeoutException)) {
            Thread.currentThread().interrupt();
            return new Cancelled();
        }
        String cannot = "Cannot " + attempt + " " + location + ": ";
        String detail = SshLogin.rootMessageOf(error);
        if (!(error instanceof SftpException refusal)
                || refusal.getStatus() == SftpConstants.SSH_FX_NO_CONNECTION
                || refusal.getStatus() == SftpConstants.SSH_FX_CONNECTION_LOST) {
            return new StorageUnreachable(
                    cannot + "the connection to the SSH server broke.",
                    "Check the network and the server, and try again.",
                    detail);
        }
        if (isAbsent(refusal)) {
            return new Failure(
                    cannot + "there is no such folder.",
                    "Name the folder that holds the backups. The path starts at the server's root; begin it with /~/ for the user's home folder.");
        }
        return refusal.getStatus() == SftpConstants.SSH_FX_PERMISSION_DENIED
                ? new Failure(
                        cannot + "permission denied.",
                        "Log in as a user who may " + attempt
                                + " it. ClickHouse's own folders belong to the user and group clickhouse.")
                : new Failure(
                        cannot + "the SFTP server refused the request.",
                        "Check the free space and the quota on the server, and that no file is in the place of a folder.",
                        detail);
    }
}
