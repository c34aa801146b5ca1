package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Creates a table, view or dictionary that the server does not have.
 *
 * @param uuid chosen beforehand, so that the journal knows the object; null where the database chooses it
 */
record CreateObject(
        TableName name, Definition definition, @Nullable UUID uuid) implements Step {
    static final String KIND = "create-object";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Create " + definition.kind().noun() + " " + name;
    }

    @Override
    public Sql sql() {
        return definition.create(Sql.of("?", name), uuid);
    }

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object()
                .put("database", name.database())
                .put("table", name.table())
                .put("uuid", Objects.toString(uuid, null));
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of(definition.kind().createGrant() + " ON ?", name));
        if (new LiveSchema(session).object(name).isPresent()) {
            throw new Refusal(
                    name + " was created after the plan was made.", "Nothing was changed. Plan the restore again.");
        }
    }

    @Override
    public void apply(Session session) {
        ReplaySettings.applyTo(session).execute(sql());
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        var schema = new LiveSchema(session);
        return schema.object(name)
                .filter(live -> uuid == null || uuid.equals(live.uuid()))
                .map(live -> new Effect(
                        live.uuid() == null ? Map.of() : Map.of("uuid", String.valueOf(live.uuid())),
                        schema.matches(live.definition(), definition) ? null : changedByServer()));
    }

    private Failure changedByServer() {
        return new Failure(
                "The server created " + name + " with a different definition than the backup's.",
                "Compare SHOW CREATE " + name + " with the plan before you use it.");
    }
}
