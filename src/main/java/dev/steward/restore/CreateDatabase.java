package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Sql;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Creates the database that a restored object belongs in.
 *
 * @param uuid chosen beforehand, so that the journal knows the database; null where its engine takes none
 */
record CreateDatabase(
        String name, Definition definition, @Nullable UUID uuid) implements Step {
    static final String KIND = "create-database";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Create database " + name;
    }

    @Override
    public Sql sql() {
        return definition.create(Sql.name(name), uuid);
    }

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object().put("database", name).put("uuid", Objects.toString(uuid, null));
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("CREATE DATABASE ON ?.*", Sql.name(name)));
        if (new LiveSchema(session).database(name).isPresent()) {
            throw new Refusal(
                    "Database " + name + " was created after the plan was made.",
                    "Nothing was changed. Plan the restore again.");
        }
    }

    @Override
    public void apply(Session session) {
        ReplaySettings.applyTo(session).execute(sql());
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return new LiveSchema(session)
                .database(name)
                .filter(live -> uuid == null || uuid.equals(live.uuid()))
                .map(live -> Effect.asPlanned());
    }
}
