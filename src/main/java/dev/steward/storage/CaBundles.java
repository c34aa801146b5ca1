package dev.steward.storage;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Files with the certificates of an organisation's own authorities. */
public final class CaBundles {
    private CaBundles() {}

    /** Trusts the certificates in the files, and those that Java trusts. */
    static TrustManager trustingAlso(List<Path> bundles) {
        var all = new ArrayList<Certificate>(List.of(trustingOnly(List.of()).getAcceptedIssuers()));
        bundles.forEach(bundle -> all.addAll(certificatesIn(bundle)));
        return trustingOnly(all);
    }

    /** Without any issuers, it trusts those that Java trusts. */
    public static X509ExtendedTrustManager trustingOnly(List<? extends Certificate> issuers) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate certificate : issuers) {
                store.setCertificateEntry("issuer-" + store.size(), certificate);
            }
            var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(issuers.isEmpty() ? null : store);
            return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw noTls(e);
        }
    }

    public static Failure noTls(Exception cause) {
        return new Failure(
                "Java cannot set up TLS.",
                "Check Java's trust store and security settings.",
                String.valueOf(cause.getMessage()));
    }

    private static Collection<? extends Certificate> certificatesIn(Path bundle) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(bundle))) {
            Collection<? extends Certificate> found =
                    CertificateFactory.getInstance("X.509").generateCertificates(in);
            if (!found.isEmpty()) {
                return found;
            }
        } catch (IOException e) {
            throw new FileFailure("read the CA bundle", bundle, e);
        } catch (CertificateException unreadable) {
            // Reported below, like a file without certificates.
        }
        throw new BadInput(
                "The CA bundle " + bundle + " holds no certificate that can be read.",
                "Give a file that has only BEGIN CERTIFICATE blocks.");
    }
}
