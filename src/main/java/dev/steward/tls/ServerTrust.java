package dev.steward.tls;

import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.profile.ConnectionSettings;
import dev.steward.storage.CaBundles;
import dev.steward.text.Amounts;
import java.net.Socket;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedTrustManager;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;

/**
 * Checks the server's certificate, and says what is wrong with it. The name is checked here too, because behind a tunnel the
 * HTTP client knows only the tunnel's local address.
 */
final class ServerTrust extends X509ExtendedTrustManager {
    private final ConnectionSettings settings;
    private final X509ExtendedTrustManager issuers;

    ServerTrust(ConnectionSettings settings) {
        this.settings = settings;
        Path authority = settings.tls().authority();
        issuers = CaBundles.trustingOnly(authority == null ? List.of() : Certificates.in(authority));
    }

    /** The socket is not passed on, because Java would check the name against the socket's peer. */
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        if (!settings.tls().verify()) {
            return;
        }
        // Java does not check the dates of a certificate that is itself in the trust store.
        requireCurrent(chain[0], "");
        try {
            issuers.checkServerTrusted(chain, type);
        } catch (CertificateException untrusted) {
            for (X509Certificate issuer : chain) {
                requireCurrent(
                        issuer,
                        "depends on the certificate of " + Certificates.commonName(issuer.getSubjectX500Principal())
                                + ", which ");
            }
            throw untrusted(chain[chain.length - 1], String.valueOf(untrusted.getMessage()));
        }
        try {
            new DefaultHostnameVerifier().verify(settings.serverName(), chain[0]);
        } catch (SSLException other) {
            throw refusal(
                    "is for " + Amounts.some(Certificates.names(chain[0])) + ", not for " + settings.serverName(),
                    Remedy.of(
                            "Connect by a name that the certificate has, or tell Steward which name to expect.",
                            Action.TLS_NAME),
                    "");
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw new CertificateException("Steward accepts no connections");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return issuers.getAcceptedIssuers();
    }

    private void requireCurrent(X509Certificate certificate, String relation) throws CertificateException {
        Optional<String> validityProblem = Certificates.validityProblem(certificate);
        if (validityProblem.isPresent()) {
            throw refusal(
                    relation + validityProblem.orElseThrow(),
                    Remedy.of("Check this machine's clock. If the clock is right, the server needs a new certificate."),
                    "");
        }
    }

    private CertificateException untrusted(X509Certificate last, String detail) {
        Path authority = settings.tls().authority();
        String issuer = Certificates.commonName(last.getIssuerX500Principal());
        return authority == null
                ? refusal(
                        "is not trusted: its issuer, " + issuer + ", is not known",
                        Remedy.of("If the issuer is your own CA, give its certificate as the CA file.", Action.TLS_CA),
                        detail)
                : refusal(
                        "is not trusted: " + authority + " does not vouch for its issuer, " + issuer,
                        Remedy.of("Check that this is the right CA file, and that the server sends its whole chain."),
                        detail);
    }

    /** The failure travels as the cause, through Java's handshake and the HTTP client. */
    private CertificateException refusal(String fault, Remedy remedy, String detail) {
        return new CertificateException(
                new Failure("The TLS certificate of " + settings.address() + " " + fault + ".", remedy, detail));
    }
}
