package dev.steward.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.PrivateKey;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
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
                    // The library would ask for "ECDSA", which Java's TLS does not know as a kind of key.
                    return new JcaPEMKeyConverter()
                            .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                            .getPrivateKey(key);
                }
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException unreadable) {
            // Reported below without the library's message, which could quote the key.
        }
        throw new BadInput(
                file + " holds no private key that can be read.",
                "Give a file that has a BEGIN PRIVATE KEY block, for RSA, EC or Ed25519.");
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
}
