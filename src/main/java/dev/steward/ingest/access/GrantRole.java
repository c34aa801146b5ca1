package dev.steward.ingest.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.sql.Sql;
import java.util.Map;
import java.util.Optional;

/** Gives a new user its new role. */
record GrantRole(Grantee role, Grantee user) implements Step {

    static final String KIND = "grant-new-role";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Grant " + role + " to " + user;
    }

    @Override
    public Sql sql() {
        return Sql.of("GRANT ? TO ?", role.sql(), user.sql());
    }

    @Override
    public ObjectNode undoFacts() {
        return user.toJson();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ROLE ADMIN ON *.*"));
        session.requireGrant(Sql.of("SELECT ON system.role_grants"));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return new InheritedAccess(user, session).roles(true).contains(role)
                ? Optional.of(new Effect(Map.of("mark", user.mark(session)), null))
                : Optional.empty();
    }
}
