package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Attaches the tables that hold the rows of something that is set aside, so that they can be read. A view stays detached. */
record OpenAside(SwapNames site, List<FoundTable> holders, DeactivationState inert) implements Statements {
    static final String KIND = "open-aside";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Open " + site.aside();
    }

    @Override
    public List<Sql> statements() {
        return holders.stream().map(holder -> holder.attaching(site.cluster())).toList();
    }

    @Override
    public ObjectNode undoFacts() {
        return site.toJson().set("outgoing", inert.toJson());
    }

    @Override
    public void check(Session session) {
        for (FoundTable holder : holders) {
            session.requireGrant(Sql.of("CREATE TABLE ON ?", holder.name()));
            if (!FoundTable.at(holder.name(), session).equals(Optional.of(holder))) {
                throw Statements.stale(holder.name());
            }
        }
    }

    @Override
    public void apply(Session session) {
        holders.forEach(holder -> holder.attach(site.cluster(), session));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.of(Effect.asPlanned())
                .filter(done -> holders.stream()
                        .allMatch(holder ->
                                FoundTable.required(holder.name(), session).attached()));
    }
}
