package dev.steward.restore.step.replace;

import dev.steward.clickhouse.QueryLog;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.DescribedStep;
import dev.steward.restore.step.RunningInserts;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks in the query log for an insert that began in the instant of a swap. The server may store the rows of such an insert
 * without passing them to the table's materialized views, and nothing that Steward can send prevents that.
 */
final class CheckViews extends DescribedStep {

    private final TableName table;
    private final Supplier<Instant> swappedAt;
    private volatile @Nullable Effect result;

    CheckViews(TableName table, Supplier<Instant> swappedAt) {
        super(
                "Check that the views of " + table + " have missed no insert",
                query(table, Sql.of("system.query_log"), Sql.of("now()")),
                new PreparationFacts.CheckViews());
        this.table = table;
        this.swappedAt = swappedAt;
    }

    @Override
    public void check(Session session) {}

    @Override
    public void apply(Session session) {
        Optional<List<String>> found = ServerFailure.unlessDeniedOrAbsent(() -> {
            session.patiently().execute(Sql.of("SYSTEM FLUSH LOGS?", session.cloudNodes()));
            return session.strings(query(table, session.systemTable("query_log"), Sql.of("?", swappedAt.get())));
        });
        result = found.map(this::effectGiven)
                .orElseGet(
                        () -> Effect.asPlanned()
                                .remarking(
                                        "It is not known whether the views of " + table
                                                + " missed an insert that began in the instant of the swap. Finding out takes the query log and SYSTEM FLUSH LOGS."));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.ofNullable(result);
    }

    private Effect effectGiven(List<String> missed) {
        String problem = table + " is restored and has all its rows, but its materialized views missed "
                + Amounts.count(missed.size(), "insert") + " that began in the instant of the swap.";
        String advice = "Add those rows to the views' tables. The query IDs are: " + Amounts.some(missed) + ".";
        return Effect.lacking(missed.isEmpty() ? null : new Failure(problem, advice));
    }

    /** The views of an asynchronous insert are logged with its flush. */
    private static Sql query(TableName table, Sql log, Sql swap) {
        // A client may escape a quote in the name in several ways.
        String start = table.table().split("[`\"\\\\]", 2)[0];
        return Sql.of("""
                SELECT query_id FROM ?
                WHERE event_date >= toDate(?) AND event_time_microseconds >= ? AND query_start_time_microseconds <= ? + INTERVAL 5 SECOND
                    AND type = 'QueryFinish' AND query_kind IN ('Insert', 'AsyncInsertFlush') AND ProfileEvents['AsyncInsertQuery'] = 0
                    AND ? AND position(extract(query, ?), ?) > 0 AND written_rows > 0 AND empty(views)""", log, swap, swap, swap, QueryLog.uses(table), RunningInserts.TARGET, start);
    }
}
