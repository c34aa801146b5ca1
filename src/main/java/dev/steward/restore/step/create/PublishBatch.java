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
import dev.steward.sql.TableName;
import dev.steward.table.SwapNames;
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
        for (SwapNames names : namesIn(steps).toList()) {
            grants.require("SELECT, DROP TABLE", names.aside());
            grants.require("CREATE TABLE, INSERT", names.name());
        }
        definitionsOf(namesIn(steps).map(SwapNames::name), session).keySet().stream()
                .findFirst()
                .ifPresent(taken -> StatementsStep.stale(taken).raise());
    }

    @Override
    public void prepare(List<Step> steps, Session session) {
        Map<TableName, Definition> staged = definitionsOf(namesIn(steps).map(SwapNames::aside), session);
        staged.values().removeIf(table -> !table.isMergeTree());
        ServerFailure.unlessRejected(() -> ManyTables.signatures(staged.keySet(), session))
                .ifPresent(signatures::putAll);
    }

    @Override
    public List<Optional<Effect>> readBack(List<Step> steps, Session session) {
        Map<TableName, Definition> found =
                definitionsOf(namesIn(steps).flatMap(names -> Stream.of(names.name(), names.aside())), session);
        return steps.stream().map(step -> effectOf((PublishTable) step, found)).toList();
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

    private Optional<Effect> effectOf(PublishTable table, Map<TableName, Definition> found) {
        SwapNames names = table.names();
        String signature = signatures.getOrDefault(names.aside(), "");
        return Optional.ofNullable(found.get(names.name()))
                .filter(live -> (table.uuid() == null || live.uuid() == null)
                        ? !found.containsKey(names.aside())
                        : table.uuid().equals(live.uuid()))
                .map(live -> Effect.of(new RowFacts.Publish(names, live.uuid(), signature)));
    }

    private static Stream<SwapNames> namesIn(List<Step> steps) {
        return steps.stream().map(step -> ((PublishTable) step).names());
    }
}
