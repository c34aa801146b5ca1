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
record GrantPrivileges(RequiredGrant required, Grantee role) implements Step {

    @Override
    public String description() {
        return "Grant " + required;
    }

    @Override
    public Sql sql() {
        return required.grantTo(role);
    }

    @Override
    public StepFacts facts() {
        return new AccountFacts.GrantPrivileges(role.name(), "");
    }

    /**
     * The read-back needs this grant. The grant option cannot be checked in advance, because the server has no query
     * for it.
     */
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
        return new EffectiveGrants(List.of(role), session).lacking(required).isPresent()
                ? Optional.empty()
                : Optional.of(Effect.of(new AccountFacts.GrantPrivileges(role.name(), role.digest(session))));
    }
}
