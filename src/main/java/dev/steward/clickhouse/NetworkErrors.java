package dev.steward.clickhouse;

import dev.steward.clickhouse.ServerFailure.Kind;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.KeyRefused;
import dev.steward.profile.PastedConnection;
import dev.steward.profile.SecretRefused;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.hc.client5.http.ConnectTimeoutException;

/** Names the cause when a request got no reply from ClickHouse. */
final class NetworkErrors {
    static final String USUAL_PORTS = "Steward uses the HTTP interface, usually on port 8123, or 8443 with TLS.";

    private final Route route;
    private final ConnectionSettings settings;

    NetworkErrors(Route route) {
        this.route = route;
        settings = route.settings();
    }

    ServerFailure translate(List<Throwable> causes, String text) {
        String address = settings.address();
        Optional<Failure> tunnel = route.tunnelFault();
        if (tunnel.isPresent()) {
            // The request may have reached the server before the tunnel broke.
            Failure fault = tunnel.orElseThrow();
            return as(
                    fault instanceof Refusal || fault instanceof SecretRefused || fault instanceof KeyRefused
                            ? Kind.TUNNEL_REFUSED
                            : Kind.CONNECTION_LOST,
                    fault);
        }
        if (anyIs(causes, UnknownHostException.class)) {
            return unknownHost(settings.host());
        }
        if (anyIs(causes, ConnectException.class)
                || anyIs(causes, NoRouteToHostException.class)
                || anyIs(causes, ConnectTimeoutException.class)) {
            return new ServerFailure(
                    Kind.UNREACHABLE,
                    "Cannot reach " + address + "." + nativePortHint(),
                    "Check the host and port, that the server is running, and any firewall or VPN. " + USUAL_PORTS,
                    text);
        }
        if (anyIs(causes, SocketTimeoutException.class)) {
            return new ServerFailure(
                    Kind.NO_ANSWER,
                    address + " did not answer in time." + nativePortHint(),
                    settings.isCloud()
                            ? "A Cloud service that was idle takes a minute or two to wake. Check in the Cloud console that the service is not stopped, and try again."
                            : "Check the server's load and the network, and try again.",
                    text);
        }
        if (!anyIs(causes, IOException.class)) {
            return notClickHouse(text);
        }
        return (settings.secure() ? ofTls(causes, text) : Optional.<ServerFailure>empty())
                .orElseGet(() -> new ServerFailure(
                        Kind.CONNECTION_LOST,
                        "The connection to " + address + " was lost." + nativePortHint(),
                        "Check that the server is running"
                                + (route.hasAnswered() ? "" : " and whether this port needs TLS") + ", and try again.",
                        text));
    }

    static ServerFailure unknownHost(String host) {
        return new ServerFailure(
                Kind.UNREACHABLE,
                "The host " + host + " could not be found.",
                "Check its spelling, and your VPN or DNS.",
                "");
    }

    static ServerFailure as(Kind kind, Failure failure) {
        return new ServerFailure(kind, failure.problem(), failure.remedy(), failure.detail());
    }

    ServerFailure notClickHouse(String text) {
        return new ServerFailure(
                Kind.NOT_HTTP_INTERFACE,
                "The service at " + settings.address() + " is not ClickHouse's HTTP interface." + nativePortHint(),
                "Check the port, and whether it needs TLS. " + USUAL_PORTS,
                text);
    }

    ServerFailure clientCertificateRefused(String text) {
        Path certificate = settings.tls().certificate();
        return certificate == null
                ? new ServerFailure(
                        Kind.TLS,
                        settings.address() + " asks for a client certificate.",
                        Remedy.of("Give a client certificate and its key.", Action.CLIENT_CERTIFICATE),
                        text)
                : new ServerFailure(
                        Kind.TLS,
                        settings.address() + " refused the client certificate " + certificate + ".",
                        "Check that the certificate comes from a CA that the server trusts, and that the file holds its whole chain.",
                        text);
    }

    private Optional<ServerFailure> ofTls(List<Throwable> causes, String text) {
        if (!route.hasAnswered() && route.wasAskedForCertificate()) {
            return Optional.of(clientCertificateRefused(text));
        }
        boolean cut = anyIs(causes, EOFException.class) || anyIs(causes, SocketException.class);
        // After the server has answered once, only a broken handshake points to the IP access list. A reset can have
        // any cause.
        if (cut && settings.isCloud() && (!route.hasAnswered() || anyIs(causes, SSLHandshakeException.class))) {
            return Optional.of(new ServerFailure(
                    Kind.UNREACHABLE,
                    settings.address()
                            + " closed the connection during the TLS handshake. ClickHouse Cloud does that when an address is not on the service's IP access list.",
                    "Add " + (settings.ssh() == null ? "this machine's" : "the SSH server's")
                            + " public address to the list, in the service's settings in the Cloud console.",
                    text));
        }
        if (route.hasAnswered() || !(cut || anyIs(causes, SSLException.class))) {
            return Optional.empty();
        }
        return Optional.of(new ServerFailure(
                Kind.TLS,
                "No TLS connection could be made to " + settings.address() + "." + nativePortHint(),
                "Check whether this port uses TLS"
                        + (cut ? ", and whether a firewall or an IP access list admits this machine" : "") + ". "
                        + USUAL_PORTS,
                text));
    }

    private String nativePortHint() {
        return PastedConnection.httpPortFor(settings.port()) != settings.port()
                ? " Port " + settings.port() + " is usually ClickHouse's native port."
                : "";
    }

    private static boolean anyIs(List<Throwable> causes, Class<? extends Throwable> type) {
        return causes.stream().anyMatch(type::isInstance);
    }
}
