package dev.steward.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.storage.Digests;
import dev.steward.text.Amounts;
import java.security.SecureRandom;
import java.util.Base64;

/**
 * The key of encrypted backups.
 *
 * @param chunkSize how many bytes are encrypted at a time; ch-backup does not record this, so the user may have to give it
 */
public record BackupKey(Secret secret, long chunkSize) {
    public static final int USUAL_CHUNK = 8 << 20;
    public static final int LARGEST_CHUNK = 256 << 20;
    private static final int LENGTH = 32;

    public BackupKey {
        int length = secret.reveal().getBytes(UTF_8).length;
        if (length != LENGTH) {
            throw new BadInput(
                    "The encryption key has " + Amounts.count(length, "byte") + ", and must have " + LENGTH + ".",
                    "Steward uses the key exactly as it is written. It is not hex, Base64 or a passphrase.");
        }
        if (chunkSize < 1 || chunkSize > LARGEST_CHUNK) {
            throw new BadInput(
                    "The chunk size must be from 1 to " + LARGEST_CHUNK + " bytes.",
                    "ch-backup's default is " + USUAL_CHUNK + ".");
        }
    }

    /** 192 random bits, in characters that need no quotes in ch-backup's YAML. */
    public static Secret newSecret() {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        String key = Base64.getUrlEncoder().encodeToString(random);
        return Character.isLetter(key.charAt(0)) ? new Secret(key) : newSecret();
    }

    /** Tells keys apart. It reveals no more about the key than an encrypted file does. */
    public String id() {
        return Digests.sha256Of(("steward key id " + secret.reveal()).getBytes(UTF_8))
                .substring(0, 8);
    }
}
