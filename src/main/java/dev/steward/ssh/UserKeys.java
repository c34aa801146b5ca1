package dev.steward.ssh;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.KeyRefused;
import dev.steward.profile.Secret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.SshSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.sshd.client.auth.pubkey.PublicKeyIdentity;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.session.SessionContext;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.common.signature.Signature;

/** The keys to offer to one SSH server: those in files first, and then the agent's others. */
final class UserKeys {
    private static final List<String> USUAL = List.of("id_ed25519", "id_ecdsa", "id_rsa");

    private final SshSettings server;
    private final HostConfig config;
    private final List<Path> files;
    private final Map<Path, List<KeyPair>> readable = new HashMap<>();
    private final Map<Path, Failure> unreadable = new HashMap<>();
    private boolean usedPassphrase;

    /** A key that was given is the only one. The secret is tried on the keys that the user has named, there or in the configuration. */
    UserKeys(SshRoute route, Secret secret, Path usualFolder) {
        server = route.server();
        config = route.config();
        List<Path> named = server.key() != null ? List.of(server.key()) : config.identityFiles();
        boolean onlyNamed = server.key() != null || (!named.isEmpty() && config.identitiesOnly());
        files = Stream.concat(
                        named.stream(),
                        onlyNamed ? Stream.empty() : USUAL.stream().map(usualFolder::resolve))
                .distinct()
                .toList();
        files.forEach(file -> read(file, named.contains(file) ? secret : Secret.NONE));
    }

    /** Whether the secret opened a key. It is then no password, and must not leave this machine. */
    boolean usedPassphrase() {
        return usedPassphrase;
    }

    /** A key that needs a passphrase, and that the agent does not hold either. */
    Optional<Path> lockedKey(List<Identity> offered) {
        return config.identityFiles().stream()
                .filter(file -> unreadable.get(file) instanceof SecretRefused)
                .filter(file -> offered.stream().noneMatch(identity -> identity.source.equals(file.toString())))
                .findFirst();
    }

    /** Fails if the key that was given can be neither read nor found in the agent. */
    List<Identity> toOffer(Agent agent, Job job) {
        Path given = server.key();
        if (given == null && !config.usesKeys()) {
            return List.of();
        }
        var inAgent = new ArrayList<>(readable.containsKey(given) ? List.<PublicKey>of() : agent.keys(job));
        var offered = new ArrayList<Identity>();
        for (Path file : files) {
            List<Identity> plain = identitiesOf(file, agent, inAgent);
            if (plain.isEmpty() && given != null) {
                throw requireNonNull(unreadable.get(file));
            }
            for (Identity identity : plain) {
                Stream.concat(certificatesFor(file), inAgent.stream())
                        .filter(key -> key instanceof OpenSshCertificate && isSame(key, identity.shown))
                        .forEach(certificate ->
                                offered.add(new Identity(identity.source, certificate, identity.signer)));
                offered.add(identity);
                inAgent.removeIf(key -> isSame(key, identity.shown));
            }
        }
        if (given == null && !config.identitiesOnly()) {
            inAgent.forEach(key -> offered.add(inAgent(Identity.AGENT, key, agent)));
        }
        return offered;
    }

    private Stream<PublicKey> certificatesFor(Path key) {
        return Stream.concat(config.certificateFiles().stream(), Stream.of(Path.of(key + "-cert.pub")))
                .flatMap(file -> KeyFiles.publicKeyIn(file).stream());
    }

    private List<Identity> identitiesOf(Path file, Agent agent, List<PublicKey> inAgent) {
        List<KeyPair> pairs = readable.get(file);
        if (pairs != null) {
            return pairs.stream()
                    .map(pair -> new Identity(
                            file.toString(),
                            pair.getPublic(),
                            (session, algorithm, data) -> sign(pair, session, algorithm, data)))
                    .toList();
        }
        return KeyFiles.publicKeyOf(file).stream()
                .flatMap(wanted -> inAgent.stream().filter(key -> KeyUtils.compareKeys(key, wanted)))
                .map(key -> inAgent(file.toString(), key, agent))
                .toList();
    }

    private void read(Path file, Secret secret) {
        try {
            try {
                readable.put(file, KeyFiles.read(file, Secret.NONE));
            } catch (SecretRefused locked) {
                readable.put(file, KeyFiles.read(file, secret));
                usedPassphrase = true;
            }
        } catch (Failure failure) {
            unreadable.put(file, failure);
        }
    }

    private static boolean isSame(PublicKey keyOrCertificate, PublicKey key) {
        return KeyUtils.compareKeys(
                keyOrCertificate instanceof OpenSshCertificate certificate
                        ? certificate.getCertPubKey()
                        : keyOrCertificate,
                key);
    }

    private Identity inAgent(String source, PublicKey key, Agent agent) {
        return new Identity(source, key, (session, algorithm, data) -> {
            try {
                String fitting = key instanceof OpenSshCertificate ? algorithm : withoutCertificate(algorithm);
                return agent.sign(session, key, fitting, data).getValue();
            } catch (IOException declined) {
                throw new KeyRefused(
                        "The SSH agent did not sign the login to " + server.address() + " with the key "
                                + KeyUtils.getFingerPrint(key) + ".",
                        "Unlock the agent, and confirm the use of the key if it asks you.");
            }
        });
    }

    private static byte[] sign(KeyPair pair, SessionContext session, String algorithm, byte[] data) throws Exception {
        Signature signature =
                BuiltinSignatures.fromFactoryName(withoutCertificate(algorithm)).create();
        signature.initSigner(session, pair.getPrivate());
        signature.update(session, data);
        return signature.sign(session);
    }

    private static String withoutCertificate(String algorithm) {
        return algorithm.replace("-cert-v01@openssh.com", algorithm.startsWith("sk-") ? "@openssh.com" : "");
    }

    interface Signer {
        byte[] sign(SessionContext session, String algorithm, byte[] data) throws Exception;
    }

    /**
     * A key, or a certificate for it, with the means to prove it.
     *
     * @param source the key's file, or {@link #AGENT}
     */
    record Identity(String source, PublicKey shown, Signer signer) implements PublicKeyIdentity {
        static final String AGENT = "the SSH agent";

        @Override
        public KeyPair getKeyIdentity() {
            return new KeyPair(shown, null);
        }

        @Override
        public Map.Entry<String, byte[]> sign(SessionContext session, String algorithm, byte[] data) throws Exception {
            return Map.entry(algorithm, signer.sign(session, algorithm, data));
        }
    }
}
