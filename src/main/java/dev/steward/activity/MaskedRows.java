package dev.steward.activity;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.repair.DeletedRows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table in which a lightweight DELETE has only hidden rows. They can be read until their parts are merged.
 *
 * @param table for an inner table, its materialized view
 * @param holder the table as the server names it
 * @param changedAt when the latest of these parts was written
 */
public record MaskedRows(TableName table, TableName holder, long parts, Instant changedAt) {
    /** The latest change first. */
    static List<MaskedRows> all(@Nullable TableName table, Session session) {
        Sql query = Sql.of("""
                SELECT database, table, toInt64(count()) AS parts, max(modification_time) AS changed FROM system.parts
                WHERE ? AND active AND has_lightweight_delete AND rows > 0 GROUP BY database, table ORDER BY changed DESC, database, table""", SystemTables.about(table));
        var views = new ViewNames(session);
        Function<Row, MaskedRows> read = row ->
                new MaskedRows(row.table("table"), row.table("table"), row.number("parts"), row.instant("changed"));
        return session.list(query, read).stream()
                .map(masked -> new MaskedRows(views.of(masked.holder), masked.holder, masked.parts, masked.changedAt))
                .toList();
    }

    /** Empty if the table has no such rows, or if this user may not read {@code system.parts}. */
    public static Optional<MaskedRows> in(TableName table, Session session) {
        return Activity.holderOf(table, session)
                .flatMap(holder -> ServerFailure.unlessDenied(() -> all(holder.name(), session)))
                .flatMap(found -> found.stream().findFirst());
    }

    /** Whether a repair or an undelete has brought back all of them. Their masked copies stay on disk all the same. */
    public boolean areBack(Session session) {
        return DeletedRows.notBackIn(holder, session).filter(rows -> rows == 0).isPresent();
    }

    /** Those that are not back, as far as that is cheap to tell. Empty if this user may not read the rows, or may not look under the mask. */
    public Optional<Long> count(Session session) {
        return DeletedRows.notBackIn(holder, session).or(() -> countAll(session));
    }

    /** The rows that queries see. Empty if this user may not count them, or if that takes more than a second. */
    Optional<Long> visibleRows(Session session) {
        try {
            return Optional.of(session.preferring(Map.of("max_execution_time", "1", "timeout_overflow_mode", "throw"))
                    .number(Sql.of("SELECT toInt64(count()) FROM ?", holder)));
        } catch (ServerFailure uncounted) {
            return Optional.empty();
        }
    }

    private Optional<Long> countAll(Session session) {
        Map<String, String> unmasked = Map.of("apply_deleted_mask", "0");
        Sql query = Sql.of("SELECT toInt64(countIf(NOT _row_exists)) AS steward_rows FROM ?", holder);
        Session reading = session.preferring(unmasked).patiently();
        return session.canHave(unmasked) ? ServerFailure.unlessDenied(() -> reading.number(query)) : Optional.empty();
    }

    /** The latest lightweight DELETE that the server remembers. It does not read the query log, so it is quick. */
    public Optional<Statement> latestDelete(Session session) {
        return ServerFailure.unlessDenied(() -> TableMutation.latest(holder, session)).stream()
                .flatMap(List::stream)
                .map(Statement::of)
                .filter(Statement::masksRows)
                .findFirst();
    }
}
