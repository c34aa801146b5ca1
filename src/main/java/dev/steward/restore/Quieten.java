package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Stops a table that was set aside just before Steward died. */
record Quieten(Site site, Inert remaining) implements Statements {
    static final String KIND = "quieten";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Stop the TTL and the activity of " + site.aside();
    }

    @Override
    public List<Sql> statements() {
        return remaining.quieting(site.aside(), site.onCluster());
    }

    @Override
    public ObjectNode undoFacts() {
        return site.toJson();
    }

    @Override
    public void check(Session session) {
        if (!remaining.is(Located.at(site.aside(), session))) {
            throw Statements.stale(site.aside());
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Located.at(site.aside(), session).filter(remaining::isQuiet).map(quiet -> Effect.asPlanned());
    }
}
