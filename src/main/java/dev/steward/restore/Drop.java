package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Drops a table that lies aside, known by its UUID.
 *
 * @param purged the name that it had, if the user asked for this; otherwise Steward built it, and never made it live
 */
record Drop(Located found, String cluster, @Nullable TableName purged) implements Step {
    static final String DISCARD = "discard-staging";

    @Override
    public String kind() {
        return purged != null ? "purge" : DISCARD;
    }

    @Override
    public String description() {
        return (purged != null ? "Purge " : "Drop the unfinished ") + found.name();
    }

    @Override
    public Optional<String> displaces() {
        return Optional.ofNullable(purged).map(TableName::table);
    }

    @Override
    public boolean canBeUndone() {
        return purged == null;
    }

    @Override
    public Sql sql() {
        return Sql.join(";\n", statements());
    }

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object()
                .put("database", found.name().database())
                .put("table", found.name().table())
                .put("uuid", String.valueOf(found.definition().uuid()));
    }

    @Override
    public void check(Session session) {
        session.requireGrant(
                Sql.of(found.definition().kind().createGrant().replace("CREATE", "DROP") + " ON ?", found.name()));
        if (!isThere(session)) {
            throw Statements.stale(found.name());
        }
    }

    @Override
    public void apply(Session session) {
        statements().forEach(session.uncancellable().patiently()::execute);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return isThere(session) ? Optional.empty() : Optional.of(Effect.asPlanned());
    }

    private List<Sql> statements() {
        Inert inert = Inert.of(found.name(), found.definition());
        Sql drop = Sql.of("DROP " + inert.keyword() + " ?? SYNC", found.name(), Sql.onCluster(cluster));
        return found.attached() ? List.of(drop) : List.of(inert.attaching(found.name(), Sql.onCluster(cluster)), drop);
    }

    private boolean isThere(Session session) {
        return Located.at(found.name(), session)
                .filter(now -> Objects.equals(
                        now.definition().uuid(), found.definition().uuid()))
                .isPresent();
    }
}
