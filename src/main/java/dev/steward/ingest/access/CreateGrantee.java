package dev.steward.ingest.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.ingest.table.CdcErrors;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.sql.Sql;
import java.util.Map;
import java.util.Optional;

/** Creates a user or a role. It never touches one that exists, whose password or grants others may rely on. */
record CreateGrantee(Grantee grantee, Sql sql) implements Step {

    static final String KIND = "create-grantee";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Create " + grantee;
    }

    @Override
    public ObjectNode undoFacts() {
        return grantee.toJson();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("CREATE " + grantee.kind() + " ON *.*"));
        if (grantee.find(session).isPresent()) {
            throw new Refusal(
                    "The " + grantee + " already exists.",
                    "Choose another name, or have Steward check what the existing user lacks.");
        }
    }

    @Override
    public void apply(Session session) {
        CdcErrors.explaining(() -> session.execute(sql));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return grantee.find(session)
                .map(stored -> new Effect(Map.of("id", stored.id(), "mark", grantee.mark(session)), null));
    }
}
