package dev.steward.restore.step;

import dev.steward.journal.Step;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;

/** A step whose words, SQL and facts are all known when it is planned. */
public abstract class DescribedStep implements Step {

    private final String description;
    private final Sql sql;
    private final StepFacts facts;

    protected DescribedStep(String description, Sql sql, StepFacts facts) {
        this.description = description;
        this.sql = sql;
        this.facts = facts;
    }

    @Override
    public final String description() {
        return description;
    }

    @Override
    public final Sql sql() {
        return sql;
    }

    @Override
    public final StepFacts facts() {
        return facts;
    }
}
