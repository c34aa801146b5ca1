package dev.steward.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.BadInput;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.Secret;
import dev.steward.profile.SecretRefused;
import dev.steward.storage.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.common.util.security.SecurityUtils;

/** Reads private keys, public keys and certificates. */
final class KeyFiles {
    private static final int MAX_BYTES = 100_000;
    private static final Pattern OPENSSH = Pattern.compile("BEGIN OPENSSH PRIVATE KEY-+([^-]+)");
    private static final String MAGIC = "openssh-key-v1\0";

    private KeyFiles() {}

    static List<KeyPair> read(Path file, Secret passphrase) {
        String text = TextFile.read(file, MAX_BYTES);
        var keys = new ArrayList<KeyPair>();
        var encrypted = new AtomicBoolean();
        try {
            Iterable<KeyPair> found = SecurityUtils.loadKeyPairIdentities(
                    null,
                    NamedResource.ofName(file.toString()),
                    new ByteArrayInputStream(text.getBytes(UTF_8)),
                    (session, resource, attempt) -> {
                        encrypted.set(true);
                        return passphrase.reveal();
                    });
            Optional.ofNullable(found).ifPresent(pairs -> pairs.forEach(keys::add));
        } catch (IOException | GeneralSecurityException | RuntimeException unreadable) {
            // Reported below without the library's message, which could quote the key.
        }
        if (keys.isEmpty() && encrypted.get()) {
            throw SecretRefused.ofLocked("SSH key " + file, LoginSecret.SSH_SECRET, passphrase);
        }
        if (keys.isEmpty()) {
            throw text.matches("(?s)(ssh|ecdsa)-.*")
                    ? new BadInput(
                            file + " is a public key.",
                            "Give the private key, which is usually the same file without .pub.")
                    : new BadInput(
                            file + " holds no SSH key that can be read.",
                            "Give a private key in OpenSSH or PEM format. PuTTYgen can convert a PuTTY key.");
        }
        return keys;
    }

    /** What can be known of a key without its passphrase, to find it in the agent. The file may itself be a public key. */
    static Optional<PublicKey> publicKeyOf(Path file) {
        return publicKeyIn(file).or(() -> publicKeyIn(Path.of(file + ".pub")));
    }

    static Optional<PublicKey> publicKeyIn(Path file) {
        try {
            String text = TextFile.read(file, MAX_BYTES);
            Matcher privateKey = OPENSSH.matcher(text);
            if (!privateKey.find()) {
                return publicKeyAs(text.strip());
            }
            // The public key is not encrypted. It follows the cipher, the derivation, its options and a count.
            var fields = new ByteArrayBuffer(Base64.getMimeDecoder().decode(privateKey.group(1)));
            fields.rpos(MAGIC.length());
            fields.getString();
            fields.getString();
            fields.getBytes();
            fields.getInt();
            return Optional.of(fields.getPublicKey());
        } catch (IOException | RuntimeException unusable) {
            return Optional.empty();
        }
    }

    /** Takes a key's type and its Base64, as in {@code authorized_keys}. */
    static Optional<PublicKey> publicKeyAs(String text) {
        try {
            return Optional.ofNullable(PublicKeyEntry.parsePublicKeyEntry(text)
                    .resolvePublicKey(null, Map.of(), PublicKeyEntryResolver.IGNORING));
        } catch (IOException | GeneralSecurityException | RuntimeException unusable) {
            return Optional.empty();
        }
    }
}
