package dev.steward.restore.undrop;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.schema.AsideNames;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A table that was dropped minutes ago, and that the server can still bring back with all its rows. */
public record DroppedTable(TableName name, UUID uuid, String engine, Duration timeLeft) implements Step {

    /** The latest drop first. None where the server does not say. */
    public static List<DroppedTable> all(Session session) {
        return withInnerTables(session).stream()
                .filter(table -> !InnerTables.isInner(table.name.table()))
                .toList();
    }

    /** The same with the inner tables of views. Steward's own dropped tables are left out. */
    static List<DroppedTable> withInnerTables(Session session) {
        Sql query = Sql.of(
                "SELECT database, table, toString(uuid) AS id, engine, toInt64(table_dropped_time) - toInt64(now()) AS seconds FROM system.dropped_tables WHERE seconds > 0 ORDER BY seconds DESC, index DESC");
        return ServerFailure.unlessDeniedOrAbsent(() -> session.list(query, DroppedTable::from))
                .orElse(List.of())
                .stream()
                .filter(table -> !table.name.database().equals(AsideNames.DATABASE))
                .toList();
    }

    static Duration leastTimeLeft(List<DroppedTable> tables) {
        return tables.stream()
                .map(DroppedTable::timeLeft)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    private static DroppedTable from(Row row) {
        Duration left = Duration.ofSeconds(row.number("seconds"));
        return new DroppedTable(row.table("table"), UUID.fromString(row.string("id")), row.string("engine"), left);
    }

    @Override
    public String description() {
        return "Undrop " + name;
    }

    @Override
    public Sql sql() {
        return Sql.of("UNDROP TABLE ? UUID ?", name, uuid);
    }

    @Override
    public StepFacts facts() {
        return new ObjectFacts.Undrop(name.database(), name.table(), uuid);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("UNDROP TABLE ON ?", name));
        if (new LiveSchema(session).object(name).isPresent()) {
            throw new Refusal(
                    "There is another " + name + " now.",
                    "Rename the new table first. The server keeps the dropped table for another " + Times.span(timeLeft)
                            + ".");
        }
    }

    /** In 23.8 the statement is still experimental. */
    @Override
    public void apply(Session session) {
        session.preferring(Map.of("allow_experimental_undrop_table_query", "1")).execute(sql());
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return new LiveSchema(session)
                .object(name)
                .filter(live -> uuid.equals(live.uuid()))
                .map(live -> Effect.asPlanned());
    }
}
