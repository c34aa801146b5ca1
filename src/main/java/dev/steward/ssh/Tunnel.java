package dev.steward.ssh;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Folders;
import dev.steward.profile.SshSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.sshd.client.channel.ChannelDirectTcpip;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A port on loopback that leads through SSH to a server. The port stays the same for as long as the tunnel lives: when the SSH
 * connection breaks, the next use logs in again.
 */
public final class Tunnel implements AutoCloseable {
    private final SshSettings settings;
    private final SshdSocketAddress target;
    private final Duration timeout;
    private final SshLogin login;
    private final ServerSocket listener;
    /** Cancelled by closing. */
    private final Job lifetime = Job.unwatched();

    private @Nullable ClientSession session;
    private volatile @Nullable Failure fault;

    private Tunnel(
            SshSettings settings, SshdSocketAddress target, Duration timeout, SshLogin login, ServerSocket listener) {
        this.settings = settings;
        this.target = target;
        this.timeout = timeout;
        this.login = login;
        this.listener = listener;
    }

    /** Returns once it has logged in. */
    public static Tunnel open(SshSettings settings, String host, int port, Folders folders, Duration timeout, Job job) {
        var login = new SshLogin(settings, folders, timeout);
        Tunnel tunnel;
        try {
            tunnel = new Tunnel(
                    settings,
                    new SshdSocketAddress(host, port),
                    timeout,
                    login,
                    new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        } catch (IOException e) {
            login.close();
            throw new Failure(
                    "No local port can be opened for the SSH tunnel.",
                    "Check this machine's firewall.",
                    String.valueOf(e.getMessage()));
        }
        try {
            tunnel.session(job);
        } catch (RuntimeException e) {
            tunnel.close();
            throw e;
        }
        SshThreads.POOL.execute(tunnel::acceptConnections);
        return tunnel;
    }

    public InetSocketAddress localAddress() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    /** Why the latest connection did not get through. The HTTP client sees only a closed connection. */
    public Optional<Failure> fault() {
        return Optional.ofNullable(fault);
    }

    /** Fails unless the SSH server can reach the target. */
    public void probe() {
        channel().close(false);
    }

    @Override
    public void close() {
        lifetime.cancel();
        IOUtils.closeQuietly(listener);
        login.close();
    }

    private synchronized ClientSession session(Job job) {
        if (session == null || !session.isOpen()) {
            session = login.open(job);
        }
        return session;
    }

    private void acceptConnections() {
        try {
            while (!lifetime.isCancelled()) {
                Socket client = listener.accept();
                SshThreads.POOL.execute(() -> forward(client));
            }
        } catch (IOException closed) {
            // The tunnel has been closed.
        }
    }

    private void forward(Socket client) {
        ChannelDirectTcpip channel = null;
        try {
            channel = channel();
            fault = null;
            client.setTcpNoDelay(true);
            ChannelDirectTcpip open = channel;
            SshThreads.POOL.execute(() -> send(client, open));
            copy(channel.getInvertedOut(), client.getOutputStream());
        } catch (Failure failure) {
            fault = failure;
        } catch (IOException broken) {
            // The client notices when its socket is closed.
        } finally {
            IOUtils.closeQuietly(client);
            if (channel != null) {
                channel.close(false);
            }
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

    private ChannelDirectTcpip channel() {
        ChannelDirectTcpip channel = null;
        try {
            channel = session(lifetime).createDirectTcpipChannel(new SshdSocketAddress(localAddress()), target);
            channel.open().verify(timeout);
            return channel;
        } catch (IOException | IllegalStateException e) {
            if (channel != null) {
                channel.close(true);
            }
            throw blocked(e);
        }
    }

    private Failure blocked(Exception error) {
        String server = "The SSH server " + settings.address();
        String address = ConnectionSettings.address(target.getHostName(), target.getPort());
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SshChannelOpenException refusal) {
                return refusal.getReasonCode() == SshConstants.SSH_OPEN_ADMINISTRATIVELY_PROHIBITED
                        ? new Failure(
                                server + " does not allow forwarding to " + address + ".",
                                "Ask its administrator about AllowTcpForwarding and PermitOpen.")
                        : new Failure(
                                server + " cannot reach " + address + ".",
                                "Give ClickHouse's host and port as the SSH server sees them, and check that ClickHouse is running.",
                                SshLogin.rootMessageOf(refusal));
            }
        }
        return new Failure(
                server + " opened no connection to " + address + ".",
                "Check the network on both sides of the SSH server, and try again.",
                SshLogin.rootMessageOf(error));
    }
}
