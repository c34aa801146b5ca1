package dev.steward.clickhouse;

import dev.steward.sql.Sql;

/**
 * What a server said of itself when the connection was made.
 *
 * @param id its {@code serverUUID()}; the embedded engine has none and goes by its display name
 */
public record ServerInfo(String id, String version, String hostName, String user) {
    static final Sql QUERY = Sql.of("""
            SELECT if(empty(serverUUID()), displayName(), toString(serverUUID())) AS id,
                   version() AS version, hostName() AS host, currentUser() AS user""");

    static ServerInfo from(Row row) {
        return new ServerInfo(row.string("id"), row.string("version"), row.string("host"), row.string("user"));
    }

    /** "26.7" */
    public String release() {
        return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
    }

    public boolean isAtLeast(int year, int month) {
        String[] parts = release().split("\\.", -1);
        return Integer.parseInt(parts[0]) * 100 + Integer.parseInt(parts[1]) >= year * 100 + month;
    }
}
