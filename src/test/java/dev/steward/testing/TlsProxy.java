package dev.steward.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steward.profile.ConnectionSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.apache.commons.io.IOUtils;

/** Ends TLS on loopback, and passes the bytes on to a real server. */
public final class TlsProxy implements AutoCloseable {
    /** The name that each handshake announced, or empty. */
    public final List<String> announced = new CopyOnWriteArrayList<>();
    /** The first bytes of each connection. */
    public final List<String> requests = new CopyOnWriteArrayList<>();
    /** So many requests get a 503, as from a service that is waking. */
    public final AtomicInteger unavailable = new AtomicInteger();
    /** Hangs up in the handshake, as an IP access list does. */
    public volatile boolean cutting;

    public volatile String protocol = "TLSv1.3";

    private final ConnectionSettings target;
    private final SSLContext context = SSLContext.getInstance("TLS");
    private final boolean wantsCertificate;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    /** @param wantsCertificate a client's, from {@link Certified#AUTHORITY} */
    public TlsProxy(ConnectionSettings target, Certified identity, boolean wantsCertificate)
            throws GeneralSecurityException, IOException {
        this.target = target;
        this.wantsCertificate = wantsCertificate;
        var keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(identity.store("store"), "store".toCharArray());
        KeyStore issuers = KeyStore.getInstance("PKCS12");
        issuers.load(null, null);
        issuers.setCertificateEntry("ca", Certified.AUTHORITY.certificate());
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(issuers);
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        threads.execute(this::admit);
    }

    public ConnectionSettings settings() {
        return new ConnectionSettings(
                "127.0.0.1", listener.getLocalPort(), true, target.user(), target.password(), target.database());
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(listener);
        sockets.forEach(IOUtils::closeQuietly);
        threads.shutdown();
    }

    private void admit() {
        try {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                threads.execute(() -> relay(client));
            }
        } catch (IOException | RejectedExecutionException closed) {
            // The test is over.
        }
    }

    private void relay(Socket plain) {
        try (plain) {
            if (cutting) {
                plain.getInputStream().readNBytes(5);
                return;
            }
            plain.setTcpNoDelay(true);
            var client = (SSLSocket) context.getSocketFactory().createSocket(plain, null, true);
            client.setNeedClientAuth(wantsCertificate);
            client.setEnabledProtocols(new String[] {protocol});
            client.startHandshake();
            announced.add(((ExtendedSSLSession) client.getSession())
                    .getRequestedServerNames().stream()
                            .map(name -> ((SNIHostName) name).getAsciiName())
                            .collect(joining()));
            byte[] first = new byte[1 << 14];
            int length = client.getInputStream().read(first);
            if (length > 0) {
                requests.add(new String(first, 0, length, ISO_8859_1));
                answer(client, Arrays.copyOf(first, length));
            }
        } catch (IOException | RejectedExecutionException over) {
            // The client sees what a proxy's client would.
        }
    }

    private void answer(SSLSocket client, byte[] first) throws IOException {
        if (unavailable.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
            client.getOutputStream()
                    .write("HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 6\r\n\r\nwaking"
                            .getBytes(UTF_8));
            client.getInputStream().transferTo(OutputStream.nullOutputStream());
            return;
        }
        try (var server = new Socket(target.host(), target.port())) {
            server.setTcpNoDelay(true);
            server.getOutputStream().write(first);
            threads.execute(() -> {
                try (server) {
                    client.getInputStream().transferTo(server.getOutputStream());
                } catch (IOException over) {
                    // Closing ends the other direction too.
                }
            });
            server.getInputStream().transferTo(client.getOutputStream());
            client.shutdownOutput();
        }
    }
}
