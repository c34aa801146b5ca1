package dev.steward.clickhouse;

import static java.util.Objects.requireNonNullElse;

import dev.steward.clickhouse.ServerFailure.Kind;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Turns an exception or an error reply into a failure that names the cause and the remedy. */
final class ServerErrors {
    private static final Pattern GRANT = Pattern.compile("necessary to have (?:the )?grant (.+?)\\.(?: \\(| *$)");
    private static final Pattern HTTP_PORT = Pattern.compile("must use port (\\d+) for HTTP");
    private static final Pattern ERROR_NAME = Pattern.compile("\\(([A-Z][A-Z_]+)\\)(?: \\(version .*)?\\s*$");
    private static final int LONGEST_DETAIL = 2000;

    private final ConnectionSettings settings;

    private final NetworkErrors network;

    ServerErrors(Route route) {
        settings = route.settings();
        network = new NetworkErrors(route);
    }

    Failure translate(Throwable thrown, Sql statement) {
        List<Throwable> causes = ExceptionUtils.getThrowableList(thrown);
        for (Throwable cause : causes) {
            if (cause instanceof OutOfMemoryError) {
                return Failure.from(cause);
            }
            if (cause instanceof Failure failure) {
                return settings.secure() && causes.stream().anyMatch(CertificateException.class::isInstance)
                        ? NetworkErrors.as(Kind.TLS, failure)
                        : failure;
            }
        }
        return network.translate(causes, forDisplay(messageOf(causes.get(causes.size() - 1)), statement));
    }

    /** The code is ClickHouse's, and 0 if the reply has none. */
    ServerFailure fromReply(int code, int status, String message, Sql statement) {
        if (code == 0) {
            return fromOtherSoftware(status, forDisplay(message, statement));
        }
        // A part of the result may come before the message.
        String error = message.substring(Math.max(0, message.indexOf("Code: " + code + ".")));
        return fromClickHouse(code, forDisplay(error, statement).replaceAll("\\s+", " "), statement);
    }

    private ServerFailure fromClickHouse(int code, String text, Sql statement) {
        String user = "User " + settings.user();
        String name = find(ERROR_NAME, text).map(found -> " (" + found + ")").orElse("");
        return switch (code) {
            case 192 ->
                statement.publicText().contains("DEFINER")
                        ? new ServerFailure(
                                Kind.REJECTED,
                                "The server does not have the user that is named as DEFINER.",
                                Remedy.of("Create that user, or choose another definer.", Action.OTHER_DEFINER),
                                text)
                        : loginRefused(text);
            case 193, 194, 195, 516 ->
                text.contains("Received from ")
                        ? new ServerFailure(
                                Kind.REJECTED,
                                "Another server refused the login that this server uses for it.",
                                "The server's message names the other server. Check the user and password in the cluster's configuration, or in the definition of the table or dictionary.",
                                text)
                        : loginRefused(text);
            case 497 ->
                new ServerFailure(Kind.MISSING_GRANT, user + " lacks a grant for this.", grantWanted(text), text);
            case 164 ->
                new ServerFailure(
                        Kind.READ_ONLY,
                        user + " is read-only on this server.",
                        "Connect as a user who may write.",
                        text);
            case 81 -> missing(Kind.UNKNOWN_DATABASE, "database", text);
            case 60, 390 -> missing(Kind.UNKNOWN_TABLE, "table", text);
            case 16, 47 -> missing(Kind.UNKNOWN_COLUMN, "column", text);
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
                        "The statement may come from a newer version of ClickHouse.",
                        text);
            case 241 ->
                new ServerFailure(
                        Kind.REJECTED,
                        "The server ran out of memory.",
                        "Try again when the server is less busy, or raise max_memory_usage.",
                        text);
            case 243 ->
                new ServerFailure(
                        Kind.REJECTED,
                        "The server's disk is full.",
                        "Free some disk space on the server, and try again.",
                        text);
            case 372 -> otherServer(settings, text);
            default ->
                new ServerFailure(
                        Kind.REJECTED,
                        "The server reported error " + code + name + ".",
                        "The server's message gives the cause. Correct it, and try again.",
                        text);
        };
    }

    private static ServerFailure missing(Kind kind, String noun, String text) {
        String advice = "The server's message gives the name. Check that it is correct.";
        return new ServerFailure(kind, "A " + noun + " that is needed does not exist.", advice, text);
    }

    private String grantWanted(String text) {
        return find(GRANT, text)
                .map(grant -> askFor(grant.replace(" for at least one column on ", " ON "), settings.user()))
                .orElse("Ask an administrator for the grant that the server names.");
    }

    static ServerFailure otherServer(ConnectionSettings settings, String text) {
        return new ServerFailure(
                Kind.OTHER_SERVER,
                "Requests to " + settings.address() + " do not all reach the same server, or the server has restarted.",
                "If this address is a load balancer, connect directly to one node.",
                text);
    }

    /** The remedy for a missing grant. */
    static String askFor(String grant, String user) {
        return "Ask an administrator to run: GRANT " + grant + " TO " + Quote.name(user);
    }

    private ServerFailure fromOtherSoftware(int status, String text) {
        if (text.contains("is for clickhouse-client")) {
            String remedy = find(HTTP_PORT, text)
                    .map(port -> "Connect to the HTTP port, " + port + ", instead.")
                    .orElse(NetworkErrors.USUAL_PORTS);
            return new ServerFailure(
                    Kind.NOT_HTTP_INTERFACE,
                    "Port " + settings.port() + " is ClickHouse's native port, not its HTTP interface.",
                    remedy,
                    "");
        }
        // These are nginx's error messages.
        if (status >= 400
                && status < 500
                && text.matches("(?s).*(No required SSL certificate|SSL certificate error).*")) {
            return network.clientCertificateRefused("");
        }
        if (status == 401 || status == 403) {
            return loginRefused(text);
        }
        if (status >= 500 || status == 429) {
            return new ServerFailure(
                    Kind.CONNECTION_LOST,
                    "A proxy at " + settings.address() + " answered with HTTP " + status + ".",
                    status == 429
                            ? "The proxy limits the number of requests. Wait, and try again."
                            : "Check that ClickHouse is running behind the proxy, and try again.",
                    text);
        }
        return notClickHouse(("HTTP " + status + " " + text).strip());
    }

    ServerFailure notClickHouse(String text) {
        return network.notClickHouse(text);
    }

    private ServerFailure loginRefused(String text) {
        boolean noPassword = settings.password().isEmpty() && !settings.tls().login();
        return new ServerFailure(
                Kind.LOGIN,
                settings.address() + " refused the login of user " + settings.user()
                        + (noPassword ? " without a password." : "."),
                noPassword
                        ? Remedy.of("Give the password of this user, and connect again.", Action.GIVE_PASSWORD)
                        : Remedy.of(
                                "Check the user name and the password, and that the user may connect from this machine."),
                text.lines().findFirst().orElse(""));
    }

    private static String messageOf(Throwable error) {
        return requireNonNullElse(error.getMessage(), error.getClass().getSimpleName());
    }

    private static String forDisplay(String message, Sql statement) {
        String text = statement.scrub(message).strip();
        return text.length() > LONGEST_DETAIL ? text.substring(0, LONGEST_DETAIL) + "…" : text;
    }

    private static Optional<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).findFirst();
    }
}
