package dev.steward.serverside;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.restore.ReleaseTtl;
import dev.steward.restore.ServerMade;
import dev.steward.restore.Staged;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Has the server restore the definition of one table, holds its TTL, and then starts the restore of the rows. Otherwise the server
 * would remove the expired rows before anyone had seen them.
 *
 * @param statement the RESTORE, without its settings
 */
record RestoreTable(String description, String id, Sql statement, Staged staged) implements Step {
    /** How the ID of the first of the two operations ends. */
    static final String DEFINITIONS = "-definitions";

    @Override
    public String kind() {
        return ServerMade.RESTORE;
    }

    @Override
    public Sql sql() {
        return Sql.join(";\n", List.of(ofDefinition(), ofRows()));
    }

    @Override
    public ObjectNode undoFacts() {
        return staged.toJson().put("operation", id);
    }

    @Override
    public boolean onlyStarts() {
        return true;
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT ON system.backups"));
        session.requireGrant(Sql.of("CREATE TABLE, INSERT ON ?", staged.aside()));
    }

    @Override
    public void apply(Session session) {
        session.patiently().execute(ofDefinition());
        new LiveSchema(session).object(staged.aside()).ifPresent(object -> {
            if (object.definition().kind() != ObjectKind.TABLE) {
                session.execute(Sql.of("DROP TABLE ?? SYNC", object.name(), Sql.onCluster(staged.cluster())));
                throw ServerSide.notATable(staged.name(), object.definition());
            }
            if (Ttls.anyIn(object.definition())) {
                session.execute(ReleaseTtl.holding(object.name(), staged.cluster()));
            }
        });
        session.execute(ofRows());
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (new LiveSchema(session).object(staged.aside()).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Effect(
                Map.of(),
                Operation.hasStarted(id, session)
                        ? null
                        : new Failure(
                                "The server has restored the definition, and has not begun with the rows.",
                                "Purge " + staged.aside() + ", and restore again.")));
    }

    private Sql ofDefinition() {
        return Sql.of("? SETTINGS id = ?, structure_only = 1", statement, id + DEFINITIONS);
    }

    private Sql ofRows() {
        return Sql.of("? SETTINGS id = ? ASYNC", statement, id);
    }
}
