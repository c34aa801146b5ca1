package dev.steward.clickhouse;

import dev.steward.failure.Failure;
import java.util.List;

/** A request failed, at the server or on the way. */
public final class ServerFailure extends Failure {
    public enum Kind {
        UNREACHABLE,
        NOT_HTTP_INTERFACE,
        TLS,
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

    ServerFailure(Kind kind, String problem, String remedy, String detail) {
        super(problem, remedy, detail);
        this.kind = kind;
    }

    public static boolean is(Failure failure, Kind... kinds) {
        return failure instanceof ServerFailure server && List.of(kinds).contains(server.kind);
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the server may have carried the request out, although no success was reported. */
    public boolean leavesOutcomeOpen() {
        return kind == Kind.NO_ANSWER || kind == Kind.CONNECTION_LOST;
    }
}
