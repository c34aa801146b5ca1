package dev.steward.tls;

import dev.steward.profile.ConnectionSettings;
import dev.steward.storage.CaBundles;
import dev.steward.text.Words;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** TLS to one server. Each handshake checks both the certificate chain and the server's name. */
public final class Tls {
    private final ConnectionSettings settings;
    private final ClientKeys keys;
    private final SSLContext context;

    /** Reads the CA, certificate and key files. */
    public Tls(ConnectionSettings settings) {
        this.settings = settings;
        Path certificate = settings.tls().certificate();
        keys = new ClientKeys(
                certificate == null ? null : Identity.read(certificate, settings.tls()), this::neverResume);
        try {
            context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {keys}, new TrustManager[] {new ServerTrust(settings)}, null);
        } catch (GeneralSecurityException e) {
            throw CaBundles.noTls(e);
        }
    }

    public SSLContext context() {
        return context;
    }

    /** The name to announce in the handshake. An address is never announced, and Java refuses some names. */
    private Optional<String> announcedName() {
        return Optional.of(settings.serverName())
                .filter(name -> name.matches(
                        "([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?\\.)*[A-Za-z]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?"));
    }

    /** Whether a server has asked for a client certificate. A server that rejects the certificate often just closes the connection. */
    public boolean wasAskedForCertificate() {
        return keys.wasAsked();
    }

    /** Makes the handshake. Closing the result closes the plain socket too. */
    public SSLSocket over(Socket plain) throws IOException {
        var socket = (SSLSocket)
                context.getSocketFactory().createSocket(plain, settings.serverName(), settings.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        announcedName().ifPresent(name -> parameters.setServerNames(List.of(new SNIHostName(name))));
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    /** Makes a handshake, closes the connection, and describes the protocol and the certificate. */
    public String probe(Socket plain) throws IOException {
        try (SSLSocket socket = over(plain)) {
            var certificate = (X509Certificate) socket.getSession().getPeerCertificates()[0];
            return Words.listed(
                    socket.getSession().getProtocol(),
                    "issued by " + Certificates.commonName(certificate.getIssuerX500Principal()),
                    "valid until " + Certificates.lastDay(certificate));
        }
    }

    /**
     * Where an OpenSSL server asks for certificates and has no session ID context, it fails a resumed handshake outright. Java
     * has no switch for this: under TLS 1.2 it drops an invalid session, and under 1.3 a ticket that it would keep over a week.
     */
    private void neverResume(SSLSession session) {
        session.invalidate();
        context.getClientSessionContext().setSessionTimeout(Integer.MAX_VALUE);
    }
}
