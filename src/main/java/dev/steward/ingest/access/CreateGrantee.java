package dev.steward.ingest.access;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.ingest.table.CdcErrors;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.AccountFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.Optional;

/** Creates a user or a role. It never changes an existing one, because others may rely on its password or grants. */
record CreateGrantee(Grantee grantee, Sql sql) implements Step {

    @Override
    public String description() {
        return "Create " + grantee;
    }

    @Override
    public StepFacts facts() {
        return factsWith("", "");
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("CREATE " + grantee.kind() + " ON *.*"));
        if (grantee.find(session).isPresent()) {
            throw new Refusal(
                    "The " + grantee + " already exists.",
                    "Choose another name, or check the grants of the existing user.");
        }
    }

    @Override
    public void apply(Session session) {
        CdcErrors.explaining(() -> session.execute(sql));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return grantee.find(session).map(stored -> Effect.of(factsWith(stored.id(), grantee.digest(session))));
    }

    private StepFacts factsWith(String id, String digest) {
        return new AccountFacts.Create(
                grantee.nameAs(Grantee.Kind.USER), grantee.nameAs(Grantee.Kind.ROLE), id, digest);
    }
}
