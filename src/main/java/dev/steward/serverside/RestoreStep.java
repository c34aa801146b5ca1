package dev.steward.serverside;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.restore.ReleaseTtl;
import dev.steward.restore.Staged;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Has the server restore the definitions, holds their TTLs, and then starts the restore of the rows. Otherwise the server would
 * remove the expired rows before anyone had seen them.
 *
 * @param statement the RESTORE, without its settings
 * @param staged where it builds its one table; null for a whole database
 */
record RestoreStep(
        String description,
        String id,
        Sql statement,
        String database,
        String cluster,
        Sql grant,
        @Nullable Staged staged)
        implements Step {
    static final String KIND = "server-restore";

    /** The fact that names the database whose TTLs are held. */
    static final String HELD = "ttls_held_in";

    /** How the ID of the first of the two operations ends. */
    static final String DEFINITIONS = "-definitions";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public Sql sql() {
        return Sql.join(";\n", List.of(ofDefinitions(), ofRows()));
    }

    @Override
    public ObjectNode undoFacts() {
        return (staged == null ? JsonWriter.object().put("cluster", cluster) : staged.toJson()).put("operation", id);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT ON system.backups"));
        session.requireGrant(grant);
    }

    @Override
    public void apply(Session session) {
        session.patiently().execute(ofDefinitions());
        for (LiveObject object : restored(session)) {
            if (staged != null && object.definition().kind() != ObjectKind.TABLE) {
                session.execute(Sql.of("DROP TABLE ?? SYNC", object.name(), Sql.onCluster(cluster)));
                throw ServerSide.notATable(staged.name(), object.definition());
            }
            if (hasTtl(object)) {
                session.execute(ReleaseTtl.holding(object.name(), cluster));
            }
        }
        session.execute(ofRows());
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        List<LiveObject> restored = restored(session);
        if (Operation.find(id, session).isEmpty()) {
            return Optional.of(new Effect(
                            Map.of(),
                            new Failure(
                                    "The server has restored definitions, and has not begun with the rows.",
                                    "Remove those, and restore again.")))
                    .filter(any -> !restored.isEmpty());
        }
        return Optional.of(new Effect(
                staged == null && restored.stream().anyMatch(RestoreStep::hasTtl) ? Map.of(HELD, database) : Map.of(),
                null));
    }

    static boolean hasTtl(LiveObject object) {
        return object.definition().kind() == ObjectKind.TABLE && Ttls.anyIn(object.definition());
    }

    private List<LiveObject> restored(Session session) {
        var schema = new LiveSchema(session);
        return staged == null
                ? schema.objects(database)
                : schema.object(staged.aside()).stream().toList();
    }

    private Sql ofDefinitions() {
        return Sql.of("? SETTINGS id = ?, structure_only = 1", statement, id + DEFINITIONS);
    }

    private Sql ofRows() {
        return Sql.of("? SETTINGS id = ? ASYNC", statement, id);
    }
}
