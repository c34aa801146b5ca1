package dev.steward.ingest.access;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.AccountFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Grants privileges to a role that the same plan has created. */
record GrantPrivileges(RequiredGrant need, Grantee role) implements Step {

    @Override
    public String description() {
        return "Grant " + need;
    }

    @Override
    public Sql sql() {
        return need.grantTo(role);
    }

    @Override
    public StepFacts facts() {
        return new AccountFacts.GrantPrivileges(role.name(), "");
    }

    /** A server cannot be asked whether a grant may be passed on. This is for the read-back. */
    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT ON system.grants"));
    }

    @Override
    public String afterInterruption() {
        return "Undo removes what was created.";
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return EffectiveGrants.of(List.of(role), session).lacking(need).isPresent()
                ? Optional.empty()
                : Optional.of(Effect.of(new AccountFacts.GrantPrivileges(role.name(), role.digest(session))));
    }
}
