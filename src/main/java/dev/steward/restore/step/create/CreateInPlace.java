package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import java.util.Optional;

/** A creation under a name that an earlier step of the plan makes free. */
public record CreateInPlace(CreateObject creation) implements WrappedCreation {

    @Override
    public Optional<String> displaces() {
        return Optional.of(creation.id().name());
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of(
                creation.definition().kind().createGrant() + " ON ?",
                creation.id().sql()));
    }
}
