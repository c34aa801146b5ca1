package dev.steward.clickhouse;

import dev.steward.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the server reported about itself when the connection was made.
 *
 * @param id its {@code serverUUID()}; the embedded engine has none, so its display name is used
 * @param timeZone in which the queries of this user show times
 */
public record ServerInfo(String id, String version, String hostName, String user, String displayName, String timeZone) {
    /** The oldest version that Steward's statements were checked against. */
    private static final int OLDEST_YEAR = 23;

    private static final int OLDEST_MONTH = 8;
    private static final String OLDEST = OLDEST_YEAR + "." + OLDEST_MONTH;

    /** An unknown column, function, table, setting or statement. */
    private static final Pattern NEWER =
            Pattern.compile("UNKNOWN_(IDENTIFIER|FUNCTION|SETTING)|SYNTAX_ERROR|\\bsystem\\.\\w+ does");

    static final Sql QUERY = Sql.of("""
            SELECT if(empty(serverUUID()), displayName(), toString(serverUUID())) AS id,
                   version() AS version, hostName() AS host, currentUser() AS user, displayName() AS display, timezone() AS zone""");

    static ServerInfo from(Row row) {
        return new ServerInfo(
                row.string("id"),
                row.string("version"),
                row.string("host"),
                row.string("user"),
                row.string("display"),
                row.string("zone"));
    }

    /** "26.7" */
    public String release() {
        return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
    }

    public boolean isAtLeast(int year, int month) {
        String[] parts = release().split("\\.", -1);
        return Integer.parseInt(parts[0]) * 100 + Integer.parseInt(parts[1]) >= year * 100 + month;
    }

    public boolean isExpected() {
        return isAtLeast(OLDEST_YEAR, OLDEST_MONTH);
    }

    /** If a server that is too old does not know a name, the failure blames its version. */
    ServerFailure explain(ServerFailure failure) {
        return isExpected() || !NEWER.matcher(failure.detail()).find()
                ? failure
                : new ServerFailure(
                        failure.kind(),
                        "ClickHouse " + release() + " lacks something that this operation needs.",
                        "Steward expects " + OLDEST + " or newer. The server's message names what is missing.",
                        failure.detail());
    }

    /** What Steward cannot do on this version. */
    public List<String> limits() {
        if (!isExpected()) {
            return List.of(
                    "ClickHouse " + release() + " is older than " + OLDEST
                            + ", the oldest version that Steward expects. Operations that need a newer version will fail with an error.");
        }
        var limits = new ArrayList<String>();
        if (!isAtLeast(25, 4)) {
            limits.add("Before 25.4, named collections cannot be backed up.");
        }
        if (!isAtLeast(24, 12)) {
            limits.add("Before 24.12, a missing grant may show only when a step runs.");
        }
        if (!isAtLeast(24, 2)) {
            limits.add("Before 24.2, a server-side backup or restore cannot be cancelled.");
        }
        return limits;
    }
}
