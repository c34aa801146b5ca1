package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.Optional;

/** A step that runs a {@link CreateObject} by itself, and has a check of its own. */
public interface WrappedCreation extends Step {
    CreateObject creation();

    @Override
    default String description() {
        return creation().description();
    }

    @Override
    default Sql sql() {
        return creation().sql();
    }

    @Override
    default StepFacts facts() {
        return creation().facts();
    }

    @Override
    default void apply(Session session) {
        creation().apply(session);
    }

    @Override
    default Optional<Effect> readBack(Session session) {
        return creation().readBack(session);
    }
}
