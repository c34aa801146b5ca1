package dev.steward.clickhouse;

import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.ServerException;
import dev.steward.clickhouse.ServerFailure.Kind;
import dev.steward.failure.Failure;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.ConnectTimeoutException;

/** Turns whatever the driver throws into a failure that names the cause and the remedy. */
final class ServerErrors {
    private static final Pattern GRANT = Pattern.compile("necessary to have (?:the )?grant (.+?)\\.(?: \\(| *$)");
    private static final Pattern HTTP_PORT = Pattern.compile("must use port (\\d+) for HTTP");
    private static final Pattern ERROR_NAME = Pattern.compile("\\(([A-Z][A-Z_]+)\\)(?: \\(version .*)?\\s*$");
    private static final Pattern DRIVER_SUFFIX = Pattern.compile("\\s*\\(queryId= ?[^)]*\\)\\s*$");
    private static final String USUAL_PORTS =
            "Steward uses the HTTP interface, usually on port 8123, or 8443 with TLS.";
    private static final int LONGEST_DETAIL = 2000;

    private final ConnectionSettings settings;

    ServerErrors(ConnectionSettings settings) {
        this.settings = settings;
    }

    Failure translate(Throwable thrown, Sql statement) {
        var causes = new ArrayList<Throwable>();
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            causes.add(cause);
        }
        for (Throwable cause : causes) {
            if (cause instanceof Failure failure) {
                return failure;
            }
            if (cause instanceof ServerException reply) {
                return fromReply(reply.getCode(), reply.getTransportProtocolCode(), messageOf(reply), statement);
            }
        }
        return fromNetwork(causes, fitToShow(messageOf(causes.get(causes.size() - 1)), statement));
    }

    /** The code is ClickHouse's, and 0 if the reply has none. */
    ServerFailure fromReply(int code, int status, String message, Sql statement) {
        String text = fitToShow(message, statement);
        return code > 0 ? fromClickHouse(code, text) : fromOtherSoftware(status, text);
    }

    private ServerFailure fromClickHouse(int code, String text) {
        String user = "User " + settings.user();
        return switch (code) {
            case 192, 193, 194, 195, 516 -> loginRefused(text);
            case 497 ->
                new ServerFailure(
                        Kind.MISSING_GRANT,
                        user + " lacks a grant for this.",
                        find(GRANT, text)
                                .map(grant -> askFor(grant, settings.user()))
                                .orElse("Ask an administrator for the grant that the server names."),
                        text);
            case 164 ->
                new ServerFailure(
                        Kind.READ_ONLY,
                        user + " is read-only on this server.",
                        "Connect as a user that may write.",
                        text);
            case 81 ->
                new ServerFailure(
                        Kind.UNKNOWN_DATABASE,
                        "A database that is needed does not exist.",
                        "Check the name in the server's message.",
                        text);
            case 60, 390 ->
                new ServerFailure(
                        Kind.UNKNOWN_TABLE,
                        "A table that is needed does not exist.",
                        "Check the name in the server's message.",
                        text);
            case 16, 47 ->
                new ServerFailure(
                        Kind.UNKNOWN_COLUMN,
                        "A column that is needed does not exist.",
                        "Check the name in the server's message.",
                        text);
            case 57, 82, 487 ->
                new ServerFailure(
                        Kind.ALREADY_EXISTS,
                        "The name is already taken on the server, perhaps by a detached object.",
                        "Rename or attach that object first.",
                        text);
            case 62 ->
                new ServerFailure(
                        Kind.SYNTAX,
                        "The server cannot parse the statement.",
                        "It may have been written by a newer ClickHouse version.",
                        text);
            case 241 ->
                new ServerFailure(
                        Kind.REJECTED,
                        "The server ran out of memory.",
                        "Try again when it has less to do, or raise max_memory_usage.",
                        text);
            case 243 ->
                new ServerFailure(
                        Kind.REJECTED, "The server's disk is full.", "Free some space there, and try again.", text);
            case 372 ->
                new ServerFailure(
                        Kind.OTHER_SERVER,
                        "Requests to " + settings.address() + " do not all reach the same server, or it has restarted.",
                        "If this is a load balancer, connect to one node directly.",
                        text);
            default ->
                new ServerFailure(
                        Kind.REJECTED,
                        "The server reported error " + code
                                + find(ERROR_NAME, text)
                                        .map(name -> " (" + name + ")")
                                        .orElse("") + ".",
                        "Its message says why; mend that and try again.",
                        text);
        };
    }

    /** The remedy for a missing grant. */
    static String askFor(String grant, String user) {
        return "Ask an administrator to run: GRANT " + grant + " TO " + Quote.name(user);
    }

    private ServerFailure fromOtherSoftware(int status, String text) {
        if (text.contains("is for clickhouse-client")) {
            String remedy = find(HTTP_PORT, text)
                    .map(port -> "Connect to its HTTP port, " + port + ", instead.")
                    .orElse(USUAL_PORTS);
            return new ServerFailure(
                    Kind.NOT_HTTP_INTERFACE,
                    "Port " + settings.port() + " is ClickHouse's native port, not its HTTP interface.",
                    remedy,
                    "");
        }
        if (status == 401 || status == 403) {
            return loginRefused(text);
        }
        if (status >= 500) {
            return new ServerFailure(
                    Kind.CONNECTION_LOST,
                    "A proxy at " + settings.address() + " answered with HTTP " + status + ".",
                    "Check that ClickHouse is running behind it, and try again.",
                    text);
        }
        return notClickHouse(text);
    }

    private ServerFailure fromNetwork(List<Throwable> causes, String text) {
        String address = settings.address();
        if (anyIs(causes, UnknownHostException.class)) {
            return new ServerFailure(
                    Kind.UNREACHABLE,
                    "The host " + settings.host() + " is not known.",
                    "Check its spelling, and your VPN or DNS.",
                    "");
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
        if (anyIs(causes, CertificateException.class) || anyIs(causes, SSLPeerUnverifiedException.class)) {
            return new ServerFailure(
                    Kind.TLS,
                    "The TLS certificate of " + address + " is not trusted.",
                    "Check the host name, and that Java trusts the certificate's issuer.",
                    text);
        }
        if (anyIs(causes, SocketTimeoutException.class)) {
            return new ServerFailure(
                    Kind.NO_ANSWER,
                    address + " did not answer in time." + nativePortHint(),
                    "Check the server's load and the network, and try again.",
                    text);
        }
        if (anyIs(causes, SSLHandshakeException.class)
                || (anyIs(causes, SSLException.class) && !anyIs(causes, SocketException.class))) {
            return new ServerFailure(
                    Kind.TLS,
                    "No TLS connection could be made to " + address + "." + nativePortHint(),
                    "Check whether this port uses TLS. " + USUAL_PORTS,
                    text);
        }
        if (anyIs(causes, IOException.class)) {
            return new ServerFailure(
                    Kind.CONNECTION_LOST,
                    "The connection to " + address + " was lost." + nativePortHint(),
                    "Check that the server is running and whether this port needs TLS, and try again.",
                    text);
        }
        return notClickHouse(text);
    }

    ServerFailure notClickHouse(String text) {
        return new ServerFailure(
                Kind.NOT_HTTP_INTERFACE,
                "What answers at " + settings.address() + " is not ClickHouse's HTTP interface." + nativePortHint(),
                "Check the port, and whether it needs TLS. " + USUAL_PORTS,
                text);
    }

    private ServerFailure loginRefused(String text) {
        return new ServerFailure(
                Kind.LOGIN,
                settings.address() + " refused the login of user " + settings.user() + ".",
                "Check the user name and the password, and that the user may connect from this machine.",
                text.lines().findFirst().orElse(""));
    }

    private String nativePortHint() {
        return settings.port() == 9000 || settings.port() == 9440
                ? " Port " + settings.port() + " is usually ClickHouse's native port."
                : "";
    }

    private static String messageOf(Throwable error) {
        return requireNonNullElse(error.getMessage(), error.getClass().getSimpleName());
    }

    private static String fitToShow(String message, Sql statement) {
        String text =
                statement.scrub(DRIVER_SUFFIX.matcher(message).replaceFirst("")).strip();
        return text.length() > LONGEST_DETAIL ? text.substring(0, LONGEST_DETAIL) + "…" : text;
    }

    private static boolean anyIs(List<Throwable> causes, Class<? extends Throwable> type) {
        return causes.stream().anyMatch(type::isInstance);
    }

    private static Optional<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).findFirst();
    }
}
