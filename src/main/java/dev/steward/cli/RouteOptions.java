package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.BadInput;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.SshSettings;
import dev.steward.profile.TlsSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** TLS and the SSH tunnel. Each option overrides the profile's setting. */
final class RouteOptions {
    @Option(names = "--tls-ca", paramLabel = "F", description = "Trust only the issuers in this PEM file.")
    @Nullable
    Path authority;

    @Option(
            names = "--tls-name",
            paramLabel = "HOST",
            description = "The name on the server's certificate, if not the host.")
    @Nullable
    String name;

    @Option(names = "--tls-cert", paramLabel = "F", description = "A client certificate: PEM or PKCS #12.")
    @Nullable
    Path certificate;

    @Option(
            names = "--tls-key",
            paramLabel = "F",
            description = "The client certificate's key. STEWARD_TLS_PASSPHRASE gives its passphrase.")
    @Nullable
    Path key;

    @Option(names = "--tls-login", description = "Log in by the certificate, without a password.")
    boolean login;

    @Option(names = "--tls-no-verify", description = "Accept any server certificate. This is not safe.")
    boolean unverified;

    @Option(
            names = "--ssh",
            paramLabel = "USER@HOST",
            description = "Tunnel through this server or Host of ~/.ssh/config, with :PORT if needed.")
    @Nullable
    String ssh;

    @Option(
            names = "--ssh-key",
            paramLabel = "F",
            description = "A private key. STEWARD_SSH_PASSWORD gives its passphrase, or else the SSH password.")
    @Nullable
    Path sshKey;

    @Option(
            names = "--ssh-host-key",
            paramLabel = "SHA256:...",
            description = "Trust a new SSH server if it has this fingerprint. Repeat it for jump hosts.")
    @Nullable
    List<String> hostKeys;

    /** The SSH key and host key do not count if an SFTP repository may need them. */
    boolean areGiven(boolean forSftp) {
        return login
                || unverified
                || Stream.of(authority, name, certificate, key, ssh).anyMatch(Objects::nonNull)
                || (!forSftp && (sshKey != null || hostKeys != null));
    }

    ConnectionSettings applyTo(ConnectionSettings settings, boolean forSftp) {
        TlsSettings saved = settings.tls();
        var tls = new TlsSettings(
                !unverified && (saved.verify() || authority != null),
                fileOr(authority, unverified ? null : saved.authority()),
                requireNonNullElse(name, saved.name()),
                fileOr(certificate, saved.certificate()),
                fileOr(key, certificate == null ? saved.key() : null),
                saved.passphrase(),
                login || saved.login());
        SshSettings tunnel = ssh == null ? settings.ssh() : SshSettings.parse(ssh, null);
        if (tunnel == null && !forSftp && (sshKey != null || hostKeys != null)) {
            throw new BadInput(
                    "--ssh-key and --ssh-host-key need --ssh or an sftp:// repository.", "Name the SSH server.");
        }
        if (hostKeys != null && !hostKeys.stream().allMatch(hostKey -> hostKey.matches("SHA256:[A-Za-z0-9+/]{43}"))) {
            throw new BadInput(
                    "--ssh-host-key is not a fingerprint.",
                    "Give it as ssh-keygen -l prints it, beginning with SHA256:.");
        }
        if (tunnel != null) {
            tunnel = new SshSettings(
                    tunnel.host(), tunnel.port(), tunnel.user(), fileOr(sshKey, tunnel.key()), tunnel.secret());
        }
        return settings.withTls(tls).through(tunnel);
    }

    private static @Nullable Path fileOr(@Nullable Path given, @Nullable Path saved) {
        return given == null ? saved : given.toAbsolutePath();
    }
}
