package dev.steward.ingest.access;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.AccountFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.Optional;

/** Gives a new user its new role. */
record GrantRole(Grantee role, Grantee user) implements Step {

    @Override
    public String description() {
        return "Grant " + role + " to " + user;
    }

    @Override
    public Sql sql() {
        return Sql.of("GRANT ? TO ?", role.sql(), user.sql());
    }

    @Override
    public StepFacts facts() {
        return new AccountFacts.GrantRole(user.name(), "");
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ROLE ADMIN ON *.*"));
        session.requireGrant(Sql.of("SELECT ON system.role_grants"));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return new InheritedAccess(user, session).roles(true).contains(role)
                ? Optional.of(Effect.of(new AccountFacts.GrantRole(user.name(), user.digest(session))))
                : Optional.empty();
    }
}
