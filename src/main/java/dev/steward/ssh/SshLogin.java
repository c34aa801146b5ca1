package dev.steward.ssh;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.Failure;
import dev.steward.job.Blocking;
import dev.steward.job.Job;
import dev.steward.profile.Folders;
import dev.steward.profile.KeyRefused;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.SshSettings;
import dev.steward.text.Times;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.future.AuthFuture;
import org.apache.sshd.client.future.ConnectFuture;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.future.WaitableFuture;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** Logs in to one SSH server whenever a tunnel or an SFTP storage needs it, and names the cause if that fails. */
final class SshLogin implements AutoCloseable {
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);
    private static final int MISSED_HEARTBEATS = 3;

    private final SshSettings settings;
    private final Folders folders;
    private final Duration timeout;
    private final List<KeyPair> keys;
    private final SshClient client = ClientBuilder.builder()
            .hostConfigEntryResolver(HostConfigEntryResolver.EMPTY)
            .build();

    SshLogin(SshSettings settings, Folders folders, Duration timeout) {
        this.settings = settings;
        this.folders = folders;
        this.timeout = timeout;
        keys = UserKeys.of(settings, folders.ssh());
        client.setKeyIdentityProvider(KeyIdentityProvider.wrapKeyPairs(keys));
        // Heartbeats find a dead link, and reach only the SSH server: ClickHouse may go on idling.
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, HEARTBEAT);
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, MISSED_HEARTBEATS);
        CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
        CoreModuleProperties.IO_CONNECT_TIMEOUT.set(client, timeout);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        client.setIoServiceFactoryFactory(SshThreads.io());
        client.start();
    }

    /** Not safe for concurrent calls. The known hosts are read again each time, so a key that changes during an outage is noticed. */
    ClientSession open(Job job) {
        var hosts = new KnownHosts(settings, folders);
        var reasonToRefuse = new AtomicReference<@Nullable Failure>();
        client.setServerKeyVerifier((session, address, key) -> {
            reasonToRefuse.set(hosts.reasonToRefuse(key).orElse(null));
            return reasonToRefuse.get() == null;
        });
        client.setSignatureFactories(ClientBuilder.setUpDefaultSignatureFactories(true).stream()
                .filter(algorithm ->
                        hosts.hasAuthority() || !algorithm.getName().contains("-cert-"))
                .sorted(Comparator.comparing(algorithm -> !hosts.hasKeyFor(algorithm.getName())))
                .toList());
        ClientSession session = connect(job);
        try {
            if (settings.key() == null && !settings.secret().isEmpty()) {
                session.addPasswordIdentity(settings.secret().reveal());
            }
            AuthFuture login = session.auth();
            await(login, job);
            login.verify(timeout);
            return session;
        } catch (IOException | RuntimeException e) {
            session.close(true);
            throw e instanceof Failure failure
                    ? failure
                    : Optional.ofNullable(reasonToRefuse.get()).orElseGet(() -> explain(e));
        }
    }

    @Override
    public void close() {
        client.close(true);
    }

    private ClientSession connect(Job job) {
        InetSocketAddress address = Blocking.call(job, () -> new InetSocketAddress(settings.host(), settings.port()));
        if (address.isUnresolved()) {
            throw new Failure(
                    "The SSH host " + settings.host() + " could not be found.",
                    "Check its spelling, and your VPN or DNS. Names from ~/.ssh/config do not work here.");
        }
        try {
            ConnectFuture connecting = client.connect(settings.user(), address);
            await(connecting, job);
            return connecting.verify(timeout).getSession();
        } catch (IOException e) {
            throw settings.unreachable(rootMessageOf(e));
        }
    }

    private void await(WaitableFuture step, Job job) throws IOException {
        long end = System.nanoTime() + timeout.toNanos();
        while (!step.await(25)) {
            job.throwIfCancelled();
            if (System.nanoTime() - end > 0) {
                throw new SocketTimeoutException("No answer within " + Times.span(timeout) + ".");
            }
        }
    }

    private Failure explain(Exception error) {
        if (!(error instanceof SshException refusal)
                || refusal.getDisconnectCode() != SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
            return new Failure(
                    "No SSH connection could be made to " + settings.address() + ".",
                    "Check that this is the port of an SSH server, and that the server accepts connections from this machine.",
                    rootMessageOf(error));
        }
        String refused = "The SSH server " + settings.address() + " refused ";
        if (settings.key() != null) {
            return new KeyRefused(
                    refused + "the key " + settings.key() + " ("
                            + KeyUtils.getFingerPrint(keys.get(0).getPublic()) + ") for user " + settings.user() + ".",
                    "Check the user name, and that the public key is in that user's authorized_keys.");
        }
        return new SecretRefused(
                LoginSecret.SSH_SECRET,
                refused
                        + (!settings.secret().isEmpty()
                                ? "the password of user "
                                : keys.isEmpty()
                                        ? "a login with neither key nor password for user "
                                        : "the usual keys in " + folders.ssh() + " for user ")
                        + settings.user() + ".",
                "Give a private key or the SSH password. You can type the password in, or set "
                        + LoginSecret.SSH_SECRET.variable() + ".");
    }

    static String rootMessageOf(Throwable error) {
        return error.getCause() == null
                ? requireNonNullElse(error.getMessage(), error.getClass().getSimpleName())
                : rootMessageOf(error.getCause());
    }
}
