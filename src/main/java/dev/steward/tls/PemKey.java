package dev.steward.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8DecryptorProviderBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.jspecify.annotations.Nullable;

/** A private key in any of OpenSSL's PEM forms. Java alone reads only unencrypted PKCS #8. */
final class PemKey {
    private PemKey() {}

    static PrivateKey read(Path file, Secret passphrase) {
        try (var blocks = new PEMParser(new StringReader(new String(Certificates.bytesOf(file), ISO_8859_1)))) {
            for (Object block; (block = blocks.readObject()) != null; ) {
                PrivateKeyInfo key = keyIn(block, file, passphrase);
                if (key != null) {
                    return KeyFactory.getInstance(algorithmOf(key))
                            .generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()));
                }
            }
        } catch (IOException | GeneralSecurityException | IllegalArgumentException | IllegalStateException unreadable) {
            // As below. Its message could quote the key.
        }
        throw new BadInput(
                file + " holds no private key that can be read.",
                "Name a file with a BEGIN PRIVATE KEY block, for RSA, EC or Ed25519.");
    }

    private static @Nullable PrivateKeyInfo keyIn(Object block, Path file, Secret passphrase) {
        char[] password = passphrase.reveal().toCharArray();
        try {
            if (block instanceof PEMEncryptedKeyPair encrypted) {
                return encrypted
                        .decryptKeyPair(new BcPEMDecryptorProvider(password))
                        .getPrivateKeyInfo();
            }
            if (block instanceof PKCS8EncryptedPrivateKeyInfo encrypted) {
                return encrypted.decryptPrivateKeyInfo(new JceOpenSSLPKCS8DecryptorProviderBuilder()
                        .setProvider(new BouncyCastleProvider())
                        .build(password));
            }
        } catch (IOException | OperatorCreationException | PKCSException | IllegalArgumentException wrong) {
            throw Identity.lockedKey(file, passphrase);
        }
        return block instanceof PEMKeyPair pair
                ? pair.getPrivateKeyInfo()
                : block instanceof PrivateKeyInfo key ? key : null;
    }

    private static String algorithmOf(PrivateKeyInfo key) {
        String id = key.getPrivateKeyAlgorithm().getAlgorithm().getId();
        return switch (id) {
            case "1.2.840.113549.1.1.1" -> "RSA";
            case "1.2.840.10045.2.1" -> "EC";
            case "1.3.101.112", "1.3.101.113" -> "EdDSA";
            default -> id;
        };
    }
}
