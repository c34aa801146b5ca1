package dev.steward.ssh;

import dev.steward.failure.Failure;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.SshSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.sshd.client.channel.ChannelDirectTcpip;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.util.net.SshdSocketAddress;

/**
 * Connections that an SSH server makes to one address, which is ClickHouse or the next SSH server.
 *
 * @param ifUnreachable the remedy if the SSH server cannot reach the address
 */
record Forwarding(SshSettings settings, SshdSocketAddress target, Duration timeout, String ifUnreachable) {
    ChannelDirectTcpip open(ClientSession session, InetSocketAddress origin) {
        ChannelDirectTcpip channel = null;
        try {
            channel = session.createDirectTcpipChannel(new SshdSocketAddress(origin), target);
            channel.open().verify(timeout);
            return channel;
        } catch (IOException | IllegalStateException e) {
            if (channel != null) {
                channel.close(true);
            }
            throw blocked(e);
        }
    }

    /** Copies in both directions until either side ends, and then closes both. */
    static void carry(Socket client, ChannelDirectTcpip channel) {
        try {
            client.setTcpNoDelay(true);
            SshThreads.POOL.execute(() -> send(client, channel));
            copy(channel.getInvertedOut(), client.getOutputStream());
        } catch (IOException broken) {
            // The client notices when its socket is closed.
        } finally {
            IOUtils.closeQuietly(client);
            channel.close(false);
        }
    }

    /** An HTTP client that stops sending has disconnected, and the server must notice so that it drops the query. */
    private static void send(Socket client, ChannelDirectTcpip channel) {
        try {
            copy(client.getInputStream(), channel.getInvertedIn());
        } catch (IOException broken) {
            // Closing the channel ends the other direction too.
        } finally {
            channel.close(false);
        }
    }

    private static void copy(InputStream from, OutputStream to) throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (int count; (count = from.read(buffer)) >= 0; ) {
            to.write(buffer, 0, count);
            to.flush();
        }
    }

    private Failure blocked(Exception error) {
        String server = "The SSH server " + settings.address();
        String address = ConnectionSettings.address(target.getHostName(), target.getPort());
        SshChannelOpenException refusal = ExceptionUtils.throwableOfType(error, SshChannelOpenException.class);
        if (refusal != null) {
            return refusal.getReasonCode() == SshConstants.SSH_OPEN_ADMINISTRATIVELY_PROHIBITED
                    ? new Failure(
                            server + " does not allow forwarding to " + address + ".",
                            "Ask its administrator about AllowTcpForwarding and PermitOpen.")
                    : new Failure(
                            server + " cannot reach " + address + ".", ifUnreachable, SshLogin.rootMessageOf(refusal));
        }
        return new Failure(
                server + " opened no connection to " + address + ".",
                "Check the network on both sides of the SSH server, and try again.",
                SshLogin.rootMessageOf(error));
    }
}
