package dev.steward.clickhouse;

import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A request failed, at the server or on the way. */
public final class ServerFailure extends Failure {
    public enum Kind {
        UNREACHABLE,
        NOT_HTTP_INTERFACE,
        TLS,
        /** The SSH server of a tunnel that once worked is no longer trusted, or no longer lets the user in. */
        TUNNEL_REFUSED,
        /** The request was sent, and the time for its reply ran out. */
        NO_ANSWER,
        CONNECTION_LOST,
        LOGIN,
        MISSING_GRANT,
        READ_ONLY,
        UNKNOWN_DATABASE,
        UNKNOWN_TABLE,
        UNKNOWN_COLUMN,
        ALREADY_EXISTS,
        SYNTAX,
        OTHER_SERVER,
        REJECTED
    }

    private final Kind kind;
    private final boolean ofSomeNodes;

    ServerFailure(Kind kind, String problem, String advice, String detail) {
        this(kind, problem, Remedy.of(advice), detail);
    }

    ServerFailure(Kind kind, String problem, Remedy remedy, String detail) {
        this(kind, problem, remedy, detail, false);
    }

    private ServerFailure(Kind kind, String problem, Remedy remedy, String detail, boolean ofSomeNodes) {
        super(problem, remedy, detail);
        this.kind = kind;
        this.ofSomeNodes = ofSomeNodes;
    }

    public static boolean is(Failure failure, Kind... kinds) {
        return failure instanceof ServerFailure server && List.of(kinds).contains(server.kind);
    }

    /** Empty if the user lacks a grant for the read. */
    public static <T> Optional<T> unlessDenied(Supplier<T> reading) {
        return unless(failure -> failure.kind == Kind.MISSING_GRANT, reading);
    }

    /** Also empty if the server does not have the table, as is the case for some system tables. */
    public static <T> Optional<T> unlessDeniedOrAbsent(Supplier<T> reading) {
        return unless(failure -> is(failure, Kind.MISSING_GRANT, Kind.UNKNOWN_TABLE), reading);
    }

    /** Empty if the server rejects the query for any reason. After one about many tables, the caller can ask about each alone. */
    public static <T> Optional<T> unlessRejected(Supplier<T> reading) {
        return unless(failure -> !failure.concernsAllRequests(), reading);
    }

    /** Empty if the read fails in the expected way. Any other failure is thrown. */
    public static <T> Optional<T> unless(Predicate<ServerFailure> expected, Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (ServerFailure failure) {
            if (!expected.test(failure)) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    /** Why the server has rejected the request. Empty if it has carried it out. */
    public static Optional<ServerFailure> rejectionOf(Runnable request) {
        try {
            request.run();
            return Optional.empty();
        } catch (ServerFailure failure) {
            if (failure.concernsAllRequests()) {
                throw failure;
            }
            return Optional.of(failure);
        }
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the server may have carried the request out, although no success was reported. */
    public boolean leavesOutcomeOpen() {
        return ofSomeNodes || kind == Kind.NO_ANSWER || kind == Kind.CONNECTION_LOST || kind == Kind.TUNNEL_REFUSED;
    }

    /** Whether the server ran out of memory or disk space, so that the same statement may succeed later. */
    public boolean isOfResources() {
        return detail().matches("(?s)Code: 24[13]\\b.*");
    }

    /** Whether a data part could not be dropped, because it is being merged, has been merged, or waits for its quorum. */
    public boolean isOfBusyPart() {
        return detail().matches("(?s)Code: (232|384)\\b.*") || detail().contains("is inserting with parallel quorum");
    }

    /** Whether a stream of rows has broken off, as it does when it stands still for 30 seconds. */
    public boolean isOfBrokenStream() {
        return kind == Kind.CONNECTION_LOST || detail().matches("(?s)Code: (209|210)\\b.*");
    }

    /** Whether the statement has named a table or a database that does not exist. */
    public boolean isOfAbsentObject() {
        return is(this, Kind.UNKNOWN_TABLE, Kind.UNKNOWN_DATABASE)
                || detail().contains("CANNOT_GET_CREATE_TABLE_QUERY");
    }

    /** Whether the server is out of reach for a reason that may pass by itself. */
    public boolean isOutage() {
        return kind == Kind.UNREACHABLE || kind == Kind.NO_ANSWER || kind == Kind.CONNECTION_LOST;
    }

    /** Whether it is the connection that failed, so that any other request would fail too. */
    public boolean isOfConnection() {
        return isOutage() || is(this, Kind.NOT_HTTP_INTERFACE, Kind.TLS, Kind.TUNNEL_REFUSED, Kind.LOGIN);
    }

    /** Also true if requests reach another server than before. */
    public boolean concernsAllRequests() {
        return isOfConnection() || kind == Kind.OTHER_SERVER;
    }

    /** Whether a statement for several nodes has not succeeded on all of them. Its effect on this node then proves nothing. */
    public boolean isOfSomeNodes() {
        return ofSomeNodes;
    }

    ServerFailure onSomeNodes() {
        return new ServerFailure(kind, problem(), remedy(), detail(), true);
    }
}
