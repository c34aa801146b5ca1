package dev.steward.tls;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.Secret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.TlsSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A client certificate, those of its issuers, and its key. */
record Identity(List<X509Certificate> chain, PrivateKey key) {
    static Identity read(Path certificate, TlsSettings settings) {
        byte[] bytes = Certificates.bytesOf(certificate);
        Path keyFile = requireNonNullElse(settings.key(), certificate);
        Identity identity = settings.key() == null && !Certificates.isPem(bytes)
                ? inPkcs12(certificate, bytes, settings.passphrase())
                : new Identity(Certificates.in(certificate), PemKey.read(keyFile, settings.passphrase()));
        Certificates.validityProblem(identity.chain.get(0))
                .ifPresent(validityProblem -> new Failure(
                                "The client certificate " + certificate + " " + validityProblem + ".",
                                "Ask your administrator for a new certificate.")
                        .raise());
        if (!identity.isPair()) {
            throw new BadInput(
                    "The key in " + keyFile + " does not belong to the certificate in " + certificate + ".",
                    "Give the key that the certificate was made for.");
        }
        return identity;
    }

    static SecretRefused lockedKey(Path file, Secret passphrase) {
        return SecretRefused.ofLocked("client key " + file, LoginSecret.TLS_PASSPHRASE, passphrase);
    }

    @Override
    public String toString() {
        return Certificates.commonName(chain.get(0).getSubjectX500Principal());
    }

    /** Checked here, because the server would close the connection without giving a reason. */
    private boolean isPair() {
        String algorithm = switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            case "EdDSA" -> "EdDSA";
            default -> "";
        };
        if (algorithm.isEmpty()) {
            return key.getAlgorithm().equals(chain.get(0).getPublicKey().getAlgorithm());
        }
        try {
            var signature = Signature.getInstance(algorithm);
            byte[] message = {1};
            signature.initSign(key);
            signature.update(message);
            byte[] signed = signature.sign();
            signature = Signature.getInstance(algorithm);
            signature.initVerify(chain.get(0).getPublicKey());
            signature.update(message);
            return signature.verify(signed);
        } catch (GeneralSecurityException mismatch) {
            return false;
        }
    }

    private static Identity inPkcs12(Path file, byte[] bytes, Secret passphrase) {
        char[] password = passphrase.reveal().toCharArray();
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(bytes), password);
            for (String alias : Collections.list(store.aliases())) {
                Certificate[] chain = store.getCertificateChain(alias);
                if (store.getKey(alias, password) instanceof PrivateKey key && chain != null) {
                    return new Identity(
                            Stream.of(chain).map(X509Certificate.class::cast).toList(), key);
                }
            }
        } catch (IOException | GeneralSecurityException e) {
            if (e instanceof UnrecoverableKeyException || e.getCause() instanceof UnrecoverableKeyException) {
                throw lockedKey(file, passphrase);
            }
        }
        throw new BadInput(
                file + " does not hold a certificate with its key.",
                "Give a PEM or PKCS #12 file that holds both, or give the key file as well.");
    }
}
