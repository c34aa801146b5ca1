package dev.steward.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.Secret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.SshSettings;
import dev.steward.storage.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.util.security.SecurityUtils;

/** The private keys to log in with. */
final class UserKeys {
    private static final List<String> USUAL = List.of("id_ed25519", "id_ecdsa", "id_rsa");

    private UserKeys() {}

    /** The key in the settings. If they have neither a key nor a password, the default keys that need no passphrase. */
    static List<KeyPair> of(SshSettings settings, Path usualFolder) {
        if (settings.key() != null) {
            return read(settings.key(), settings.secret());
        }
        var keys = new ArrayList<KeyPair>();
        for (String name : settings.secret().isEmpty() ? USUAL : List.<String>of()) {
            try {
                keys.addAll(read(usualFolder.resolve(name), Secret.NONE));
            } catch (Failure unusable) {
                // A default key that is missing or locked is no error.
            }
        }
        return keys;
    }

    private static List<KeyPair> read(Path file, Secret passphrase) {
        String text = TextFile.read(file, 100_000);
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
            throw new SecretRefused(
                    LoginSecret.SSH_SECRET,
                    passphrase.isEmpty()
                            ? "The SSH key " + file + " needs a passphrase."
                            : "The passphrase does not open the SSH key " + file + ".",
                    "Type the passphrase in, or set " + LoginSecret.SSH_SECRET.variable() + ".");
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
}
