package dev.steward.ingest.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Grants privileges to a role that the same plan has created. */
record GrantPrivileges(RequiredGrant need, Grantee role) implements Step {

    static final String KIND = "grant-to-new-role";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Grant " + need;
    }

    @Override
    public Sql sql() {
        return need.grantTo(role);
    }

    @Override
    public ObjectNode undoFacts() {
        return role.toJson();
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
                : Optional.of(new Effect(Map.of("mark", role.mark(session)), null));
    }
}
