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
import javax.net.ssl.X509TrustManager;

/** Files with the certificates of an organisation's own authorities. */
final class CaBundles {
    private CaBundles() {}

    /** Trusts the certificates in the files, and those that Java trusts. */
    static TrustManager[] trusting(List<Path> bundles) {
        try {
            var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            var all = new ArrayList<Certificate>(
                    List.of(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers()));
            bundles.forEach(bundle -> all.addAll(certificatesIn(bundle)));
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate certificate : all) {
                store.setCertificateEntry("issuer-" + store.size(), certificate);
            }
            factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw new Failure(
                    "Java cannot set up TLS.",
                    "Check Java's trust store and security settings.",
                    String.valueOf(e.getMessage()));
        }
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
