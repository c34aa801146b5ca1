package dev.steward.restore.step.create;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.TableGrants;
import dev.steward.journal.Batch;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.rows.ManyTables;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Checks and reads back any number of tables that are put in place, in a few queries. */
public final class PublishBatch implements Batch {
    /** By staged table. They are taken before the rename, because a writer may insert as soon as a table has its name. */
    private final Map<TableName, String> signatures = new ConcurrentHashMap<>();

    @Override
    public void check(List<Step> steps, Session session) {
        var grants = new TableGrants(session);
        for (PublishTable table : tablesAmong(steps)) {
            grants.require("SELECT, DROP TABLE", table.names().aside());
            grants.require("CREATE TABLE, INSERT", table.names().name());
        }
        definitionsOf(tablesAmong(steps).stream().map(table -> table.names().name()), session).keySet().stream()
                .findFirst()
                .ifPresent(taken -> StatementsStep.stale(taken).raise());
    }

    @Override
    public void prepare(List<Step> steps, Session session) {
        List<TableName> inParts =
                definitionsOf(
                                tablesAmong(steps).stream()
                                        .map(table -> table.names().aside()),
                                session)
                        .entrySet()
                        .stream()
                        .filter(staged -> TableEngine.of(staged.getValue()).isMergeTree())
                        .map(Map.Entry::getKey)
                        .toList();
        ServerFailure.unlessRejected(() -> ManyTables.signatures(inParts, session))
                .ifPresent(signatures::putAll);
    }

    @Override
    public List<Optional<Effect>> readBack(List<Step> steps, Session session) {
        List<PublishTable> tables = tablesAmong(steps);
        Map<TableName, Definition> found = definitionsOf(
                tables.stream()
                        .flatMap(table ->
                                Stream.of(table.names().name(), table.names().aside())),
                session);
        return tables.stream()
                .map(table -> Optional.ofNullable(found.get(table.names().name()))
                        .filter(live -> (table.uuid() == null || live.uuid() == null)
                                ? !found.containsKey(table.names().aside())
                                : table.uuid().equals(live.uuid()))
                        .map(live -> Effect.of(new RowFacts.Publish(
                                table.names(),
                                live.uuid(),
                                signatures.getOrDefault(table.names().aside(), "")))))
                .toList();
    }

    /** Takes the signature of a staged table, unless {@link #prepare} has. */
    void sign(TableName staged, Session session) {
        if (!signatures.containsKey(staged)) {
            new LiveSchema(session)
                    .object(staged)
                    .ifPresent(table -> signatures.put(staged, Rows.signature(staged, table.definition(), session)));
        }
    }

    private static Map<TableName, Definition> definitionsOf(Stream<TableName> tables, Session session) {
        var found = new TreeMap<TableName, Definition>();
        new LiveSchema(session)
                .definitions(tables.map(ObjectId::of).toList())
                .forEach((id, definition) -> found.put(id.table(), definition));
        return found;
    }

    private static List<PublishTable> tablesAmong(List<Step> steps) {
        return steps.stream().map(PublishTable.class::cast).toList();
    }
}
