package dev.steward.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.Failure;
import dev.steward.job.Blocking;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Folders;
import dev.steward.profile.SshSettings;
import dev.steward.sql.Sql;
import dev.steward.ssh.Tunnel;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.tls.Tls;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** The way to a server: directly or through an SSH tunnel, with or without TLS. */
public final class Route implements AutoCloseable {
    private final ConnectionSettings settings;
    private final Timeouts timeouts;

    private final @Nullable Tunnel tunnel;
    private final @Nullable Folders folders;
    private @Nullable Tls tls;
    private volatile boolean answered;

    private Route(ConnectionSettings settings, Timeouts timeouts, @Nullable Tunnel tunnel, @Nullable Folders folders) {
        this.folders = folders;
        this.settings = settings;
        this.timeouts = timeouts;

        this.tunnel = tunnel;
    }

    /** If the settings have a tunnel, call {@link #tunnelled} before using the route. */
    public static Route direct(ConnectionSettings settings, Timeouts timeouts) {
        return new Route(settings, timeouts, null, null);
    }

    /** Opens the SSH tunnel, if the settings have one. */
    public Route tunnelled(Folders folders, Job job) {
        SshSettings ssh = settings.ssh();
        if (ssh == null) {
            return this;
        }
        job.describe("Logging in to " + ssh.login());
        Duration patience = timeouts.connect().multipliedBy(2);
        Tunnel opened = Tunnel.open(ssh, settings.host(), settings.port(), folders, patience, job);
        return new Route(settings, timeouts, opened, folders);
    }

    /** The host's IP addresses, as text to show. */
    public static String lookUp(String host, Job job) {
        return Blocking.call(job, () -> {
            try {
                return Amounts.some(Stream.of(InetAddress.getAllByName(host))
                        .map(InetAddress::getHostAddress)
                        .toList());
            } catch (UnknownHostException e) {
                throw NetworkErrors.unknownHost(host);
            }
        });
    }

    public ConnectionSettings settings() {
        return settings;
    }

    /** Fails unless the server's port accepts a connection. */
    public void probePort(Job job) {
        Blocking.call(job, () -> {
            if (tunnel != null) {
                tunnel.probe();
                return "";
            }
            return withSocket(socket -> "");
        });
    }

    /** Makes a TLS handshake, and describes the protocol and the certificate. */
    public String probeTls(Job job) {
        return Blocking.call(
                job, () -> withSocket(socket -> requireNonNull(tls()).probe(socket)));
    }

    @Override
    public void close() {
        if (tunnel != null) {
            tunnel.close();
        }
    }

    /** The same way, to another server. */
    Route to(NodeAddress address, Job job) {
        Route other = direct(address.applyTo(settings), timeouts);
        return folders == null ? other : other.tunnelled(folders, job);
    }

    Timeouts timeouts() {
        return timeouts;
    }

    /** Reads the certificates when first asked. */
    synchronized @Nullable Tls tls() {
        if (tls == null && settings.secure()) {
            tls = new Tls(settings);
        }
        return tls;
    }

    /** Where requests are sent. */
    String url() {
        InetSocketAddress first = firstHop();
        return (settings.secure() ? "https://" : "http://")
                + ConnectionSettings.address(first.getHostString(), first.getPort());
    }

    /** The Host header, where the URL's would not name the server to a proxy in front of it. */
    Optional<String> hostHeader() {
        return tunnel == null && settings.serverName().equals(settings.host())
                ? Optional.empty()
                : Optional.of(ConnectionSettings.address(settings.serverName(), settings.port()));
    }

    /** After the first answer, a closed connection is no longer reported as a TLS or firewall problem. */
    void markAnswered() {
        answered = true;
    }

    boolean hasAnswered() {
        return answered;
    }

    synchronized boolean wasAskedForCertificate() {
        return tls != null && tls.wasAskedForCertificate();
    }

    Optional<Failure> tunnelFault() {
        return tunnel == null ? Optional.empty() : tunnel.fault();
    }

    private String withSocket(IOFunction<Socket, String> probe) {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            InetSocketAddress first = firstHop();
            try {
                socket.connect(new InetSocketAddress(first.getHostString(), first.getPort()), (int)
                        timeouts.connect().toMillis());
            } catch (SocketTimeoutException e) {
                throw new ConnectException("No answer within " + Times.span(timeouts.connect()) + ".");
            }
            socket.setSoTimeout((int) timeouts.firstAnswer().toMillis());
            return probe.apply(socket);
        } catch (IOException e) {
            throw new ServerErrors(this).translate(e, Sql.of(""));
        }
    }

    private InetSocketAddress firstHop() {
        if (tunnel != null) {
            return InetSocketAddress.createUnresolved(
                    tunnel.localAddress().getAddress().getHostAddress(),
                    tunnel.localAddress().getPort());
        }
        if (settings.ssh() != null) {
            throw new IllegalStateException("The tunnel is not open");
        }
        return InetSocketAddress.createUnresolved(settings.host(), settings.port());
    }
}
