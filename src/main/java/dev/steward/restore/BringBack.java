package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Gives a table that was set aside its name and its activity back.
 *
 * @param found as it lies aside
 */
record BringBack(Site site, Inert inert, Located found) implements Statements {
    static final String KIND = "bring-back";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Bring " + site.name() + " back";
    }

    @Override
    public List<Sql> statements() {
        var statements = new ArrayList<Sql>();
        if (!found.attached()) {
            statements.add(inert.attaching(site.aside(), site.onCluster()));
        }
        statements.add(Sql.of("RENAME TABLE ? TO ??", site.aside(), site.name(), site.onCluster()));
        statements.addAll(inert.returningTtls(site.name(), site.onCluster()));
        return statements;
    }

    @Override
    public ObjectNode undoFacts() {
        return site.toJson().put("uuid", Objects.toString(inert.uuid(), null));
    }

    @Override
    public void check(Session session) {
        site.requireGrants(session);
        if (!Located.at(site.aside(), session).equals(Optional.of(found))) {
            throw Statements.stale(site.aside());
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Located.at(site.name(), session)
                .filter(back -> back.attached() && inert.is(Optional.of(back)))
                .map(back -> new Effect(Map.of(), Swap.lacksTtls(back, inert)));
    }
}
