package dev.steward.ssh;

import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.profile.Folders;
import dev.steward.profile.SshSettings;
import dev.steward.profile.UnknownHostKey;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.LockFile;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.sshd.client.config.hosts.KnownHostHashValue;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.jspecify.annotations.Nullable;

/**
 * The known keys of one SSH server. They come from OpenSSH's {@code known_hosts}, which is only read, and from Steward's own file in
 * the same format.
 *
 * <p>The library decodes keys, hashed names and wildcards. Its {@code KnownHostEntry} is not used, because it matches ports unlike
 * OpenSSH: on any port but 22 it would ignore {@code @revoked *}, and it rejects {@code [host]:*} and {@code ![host]:2222}.
 */
final class KnownHosts {
    private final SshSettings server;
    private final SshSettings knownAs;
    private final Path own;
    private final List<Known> known = new ArrayList<>();

    /** The key is null if it is damaged or of an unsupported kind. The host still counts as known. */
    private record Known(
            Path file, int line, String marker, @Nullable PublicKey key) {
        boolean is(String wanted, PublicKey other) {
            return marker.equals(wanted) && key != null && KeyUtils.compareKeys(key, other);
        }
    }

    KnownHosts(HostConfig config, Folders folders) {
        server = config.server();
        knownAs = config.knownAs();
        own = folders.knownHosts();
        read(folders.ssh().resolve("known_hosts"));
        config.knownHostsFiles().forEach(this::read);
        read(own);
    }

    /** A server has several keys. Steward must ask for a kind that it can check. */
    boolean hasKeyFor(String algorithm) {
        String type = KeyUtils.getCanonicalKeyType(algorithm);
        return algorithm.contains("-cert-")
                ? hasAuthority()
                : known.stream()
                        .anyMatch(entry -> entry.marker.isEmpty()
                                && entry.key != null
                                && type.equals(KeyUtils.getKeyType(entry.key)));
    }

    boolean hasAuthority() {
        return known.stream().anyMatch(entry -> entry.marker.equals("cert-authority"));
    }

    /** Empty if the server may be trusted. The library has checked a certificate's signature, dates and names. */
    Optional<Failure> reasonToRefuse(PublicKey shown) {
        PublicKey key = shown instanceof OpenSshCertificate certificate ? certificate.getCertPubKey() : shown;
        PublicKey signer = shown instanceof OpenSshCertificate certificate ? certificate.getCaPubKey() : shown;
        String fingerprint = KeyUtils.getFingerPrint(key);
        for (Known entry : known) {
            if (entry.is("revoked", key) || entry.is("revoked", signer)) {
                return Optional.of(new Refusal(
                        "The host key of " + server.address() + " is revoked in " + entry.file + ", line " + entry.line
                                + ".",
                        "Ask the server's administrator to replace the host key."));
            }
        }
        if (known.stream()
                .anyMatch(entry -> entry.is("", key)
                        || (shown instanceof OpenSshCertificate && entry.is("cert-authority", signer)))) {
            return Optional.empty();
        }
        return Optional.of(known.stream()
                .filter(entry -> entry.marker.isEmpty())
                .findFirst()
                .<Failure>map(entry -> changed(entry, fingerprint))
                .orElseGet(() ->
                        new UnknownHostKey(server.address(), KeyUtils.getKeyType(key), fingerprint, () -> add(key))));
    }

    private Refusal changed(Known entry, String fingerprint) {
        return new Refusal(
                "The host key of " + server.address()
                        + " has changed, so somebody may be intercepting the connection. The new key is " + fingerprint
                        + ". The old key is in line " + entry.line + " of " + entry.file + ".",
                "If the server's administrator confirms the new key, remove the old key: ssh-keygen -R '" + pattern()
                        + "' -f '" + entry.file + "'");
    }

    private void add(PublicKey key) {
        synchronized (KnownHosts.class) {
            LockFile lock = LockFile.exclusive(own.resolveSibling("known_hosts.lock"), Job.unwatched());
            lock.during(() -> {
                String before = LocalFiles.readText(own)
                        .map(text -> text.stripTrailing() + "\n")
                        .orElse("");
                LocalFiles.write(own, Content.of(before + pattern() + " " + PublicKeyEntry.toString(key) + "\n"));
            });
        }
    }

    private String pattern() {
        return KnownHostHashValue.createHostPattern(knownAs.host(), knownAs.port());
    }

    /** Like OpenSSH, this skips a line that it cannot read. */
    private void read(Path file) {
        List<String> lines = LocalFiles.readText(file).orElse("").lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            String[] fields = lines.get(at).strip().split("\\s+", -1);
            int hosts = fields[0].startsWith("@") ? 1 : 0;
            if (fields.length >= hosts + 3 && !fields[0].startsWith("#") && matches(fields[hosts])) {
                Optional<PublicKey> key = KeyFiles.publicKeyAs(fields[hosts + 1] + " " + fields[hosts + 2]);
                known.add(new Known(file, at + 1, hosts == 0 ? "" : fields[0].substring(1), key.orElse(null)));
            }
        }
    }

    private boolean matches(String hosts) {
        if (hosts.startsWith("|")) {
            try {
                return KnownHostHashValue.parse(hosts)
                        .isHostMatch(knownAs.host().toLowerCase(Locale.ROOT), knownAs.port());
            } catch (RuntimeException damaged) {
                return false;
            }
        }
        return ConfigReader.matches(List.of(hosts.split(",", -1)), pattern());
    }
}
