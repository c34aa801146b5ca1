package dev.steward.serverside;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.ServerRestoredTable;
import dev.steward.restore.step.load.ReleaseTtl;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.Ttls;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Has the server restore the definition of one table, holds its TTL, and then starts the restore of the rows. Otherwise the server
 * would remove the expired rows before anyone had seen them.
 *
 * @param statement the RESTORE, without its settings
 */
record RestoreTable(String description, String id, Sql statement, ServerRestoredTable table) implements Step {

    private static final Pattern KIND_IN_BACKUP =
            Pattern.compile("in the backup: CREATE (MATERIALIZED VIEW|WINDOW VIEW)");

    @Override
    public Sql sql() {
        return Sql.join(";\n", List.of(ofDefinition(), ofRows()));
    }

    @Override
    public StepFacts facts() {
        return new ServerSideFacts.Restore(id, table.names().cluster(), table.facts(), "", List.of(), false);
    }

    @Override
    public boolean onlyStarts() {
        return true;
    }

    @Override
    public void check(Session session) {
        Operation.requireVisible(session);
        session.requireGrant(Sql.of("CREATE TABLE, INSERT ON ?", table.names().aside()));
    }

    @Override
    public void apply(Session session) {
        requireNoViewThatActs(session);
        session.patiently().execute(ofDefinition());
        SwapNames names = table.names();
        new LiveSchema(session)
                .object(names.aside())
                .map(LiveObject::definition)
                .ifPresent(definition -> {
                    if (definition.kind() != ObjectKind.TABLE) {
                        session.execute(Sql.of("DROP TABLE ?? SYNC", names.aside(), names.cluster()));
                        throw ServerSide.notATable(names.name(), definition.kind());
                    }
                    if (Ttls.anyIn(definition)) {
                        session.execute(ReleaseTtl.holding(names.aside(), names.cluster()));
                    }
                });
        session.execute(ofRows());
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (new LiveSchema(session).object(table.names().aside()).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Effect.lacking(
                Operation.hasStarted(id, session)
                        ? null
                        : new Failure(
                                "The server has restored the definition, and has not begun with the rows.",
                                "Purge " + table.names().aside() + ", and restore again.")));
    }

    /**
     * Such a view would write into live tables from the moment of its creation. Asked to restore into a table of another shape, the
     * server creates nothing, and quotes the backup's definition in its error.
     */
    private void requireNoViewThatActs(Session session) {
        OnCluster cluster = table.names().cluster();
        session.execute(Sql.of(
                "CREATE TABLE ?? (steward_probe UInt8) ENGINE = MergeTree ORDER BY steward_probe",
                table.names().aside(),
                cluster));
        try {
            // The other nodes cannot parse this setting, and the statement would wait for them for ever.
            Sql uncreated = Sql.of(cluster.isNone() ? ", create_table = 0" : "");
            String probe = "? SETTINGS id = ?, structure_only = 1?";
            session.patiently().execute(Sql.of(probe, statement, id + Operation.PROBE, uncreated));
        } catch (ServerFailure expected) {
            if (KIND_IN_BACKUP.matcher(expected.detail()).find()) {
                throw ServerSide.notATable(table.names().name(), ObjectKind.MATERIALIZED_VIEW);
            }
        } finally {
            session.uncancellable()
                    .execute(Sql.of("DROP TABLE ?? SYNC", table.names().aside(), cluster));
        }
    }

    private Sql ofDefinition() {
        return Sql.of("? SETTINGS id = ?, structure_only = 1", statement, id + Operation.DEFINITIONS);
    }

    private Sql ofRows() {
        return Sql.of("? SETTINGS id = ? ASYNC", statement, id);
    }
}
