package dev.steward.table;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Map;
import java.util.Optional;

/** Whether a row policy hides rows of a table from this user. A policy that filters only other users, or lets every row pass, hides none. */
public final class HiddenRows {
    private static final int ATTEMPTS = 3;

    private final TableName table;
    private final Session session;

    private HiddenRows(TableName table, Session session) {
        this.table = table;
        // The server's own counts include the rows that a lightweight delete has masked.
        this.session = session.preferring(Map.of("apply_deleted_mask", "0"));
    }

    /** Also true where a policy filters this user, and it cannot be shown that every row passes. */
    public static boolean mayBeIn(TableName table, boolean inParts, Session session) {
        var hidden = new HiddenRows(table, session);
        return hidden.isFiltered()
                && (inParts ? hidden.byParts() : Optional.<Boolean>empty()).orElseGet(hidden::byTotal);
    }

    private boolean isFiltered() {
        return session.strings(Sql.of("EXPLAIN actions = 1 SELECT 1 FROM ?", table)).stream()
                .anyMatch(line -> line.matches("(?is).*row.level (security )?filter.*"));
    }

    /** A part never changes, so this holds while writers go on. Empty where the user may not see the parts. */
    private Optional<Boolean> byParts() {
        return ServerFailure.unlessDenied(() -> {
            Map<String, Long> before = stored(Sql.of("active"));
            Map<String, Long> visible = counts(Sql.of(
                    "SELECT _part AS steward_part, toInt64(count()) AS steward_rows FROM ? GROUP BY _part", table));
            Map<String, Long> after = stored(Sql.of("active"));
            return stored(Sql.of("1")).entrySet().stream()
                    .filter(part -> visible.containsKey(part.getKey())
                            || (before.containsKey(part.getKey()) && after.containsKey(part.getKey())))
                    .anyMatch(part -> visible.getOrDefault(part.getKey(), 0L) < part.getValue());
        });
    }

    private boolean byTotal() {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<Long> before = Rows.storedIn(table, session);
            long visible = Rows.count(table, session);
            if (before.isPresent() && before.equals(Rows.storedIn(table, session))) {
                return visible < before.orElseThrow();
            }
        }
        return true;
    }

    private Map<String, Long> stored(Sql condition) {
        return counts(Sql.of(
                "SELECT name AS steward_part, toInt64(rows) AS steward_rows FROM system.parts WHERE database = ? AND table = ? AND NOT startsWith(name, 'patch-') AND ?",
                table.database(),
                table.table(),
                condition));
    }

    private Map<String, Long> counts(Sql query) {
        return session.map(query, row -> row.string("steward_part"), row -> row.number("steward_rows"));
    }
}
