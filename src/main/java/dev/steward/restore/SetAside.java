package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Renames an object out of the way. A materialized view is detached too, or it would go on firing. */
record SetAside(UUID uuid, TableName name, TableName aside, boolean fires, long rows) implements Step {
    static Optional<SetAside> find(UUID uuid, String entryId, Session session) {
        Sql query = Sql.of(
                "SELECT database, name, engine, toInt64(ifNull(total_rows, 0)) AS rows FROM system.tables WHERE uuid = ?",
                uuid);
        return session.first(query, row -> {
            var name = new TableName(row.string("database"), row.string("name"));
            var aside = new TableName(name.database(), "_aside_" + entryId.replace('-', '_') + "_" + name.table());
            return new SetAside(uuid, name, aside, row.string("engine").equals("MaterializedView"), row.number("rows"));
        });
    }

    @Override
    public String kind() {
        return "set-aside";
    }

    @Override
    public String description() {
        return "Set " + name + " aside";
    }

    @Override
    public Sql sql() {
        return Sql.join(";\n", statements());
    }

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object()
                .put("database", name.database())
                .put("table", name.table())
                .put("uuid", uuid.toString());
    }

    @Override
    public void check(Session session) {
        if (nameNow(session).filter(name::equals).isEmpty()) {
            throw new Refusal(
                    name + " was renamed or dropped after the plan was made.",
                    "Nothing was changed. Plan the undo again.");
        }
    }

    @Override
    public void apply(Session session) {
        statements().forEach(session::execute);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return nameNow(session).equals(fires ? Optional.empty() : Optional.of(aside))
                ? Optional.of(Effect.asPlanned())
                : Optional.empty();
    }

    private List<Sql> statements() {
        Sql rename = Sql.of("RENAME TABLE ? TO ?", name, aside);
        return fires ? List.of(rename, Sql.of("DETACH TABLE ? PERMANENTLY", aside)) : List.of(rename);
    }

    private Optional<TableName> nameNow(Session session) {
        return find(uuid, "", session).map(SetAside::name);
    }
}
