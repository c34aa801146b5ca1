package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.Optional;

/** A creation under a name that an earlier step of the plan makes free. */
public record CreateInPlace(CreateObject creation) implements Step {
    @Override
    public String description() {
        return creation.description();
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(creation.id().name());
    }

    @Override
    public Sql sql() {
        return creation.sql();
    }

    @Override
    public StepFacts facts() {
        return creation.facts();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of(
                creation.definition().kind().createGrant() + " ON ?",
                creation.id().sql()));
    }

    @Override
    public void apply(Session session) {
        creation.apply(session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return creation.readBack(session);
    }
}
