package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Renames an object out of the way, and keeps it from acting.
 *
 * @param shown its definition when the plan was made
 * @param hadRows if not, it must still have none
 */
record SetAside(Site site, Inert inert, Definition shown, boolean hadRows) implements Statements {
    static final String KIND = "set-aside";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Set " + site.name() + " aside";
    }

    @Override
    public List<Sql> statements() {
        return Stream.concat(
                        Stream.of(Sql.of("RENAME TABLE ? TO ??", site.name(), site.aside(), site.onCluster())),
                        inert.quieting(site.aside(), site.onCluster()).stream())
                .toList();
    }

    @Override
    public ObjectNode undoFacts() {
        return site.toJson().set("outgoing", inert.toJson());
    }

    @Override
    public void check(Session session) {
        site.requireGrants(session);
        if (Located.at(site.name(), session)
                .filter(found -> found.definition().equals(shown) && (hadRows || found.rows(session) == 0))
                .isEmpty()) {
            throw Statements.stale(site.name());
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Located.at(site.aside(), session)
                .filter(found -> inert.is(Optional.of(found)))
                .map(found -> new Effect(Map.of(), inert.isQuiet(found) ? null : Statements.stillActive(site.aside())));
    }
}
