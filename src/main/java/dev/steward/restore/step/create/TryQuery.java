package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Optional;

/** Has the server analyse a view's query, before the live view makes way for it. */
public final class TryQuery implements Step {

    private final TableName view;
    private final Sql sql;
    private volatile boolean passed;

    public TryQuery(TableName view, String query) {
        this.view = view;
        this.sql = Sql.of("DESCRIBE (?)", Sql.foreign(query));
    }

    @Override
    public String description() {
        return "Check the query of " + view;
    }

    @Override
    public Sql sql() {
        return sql;
    }

    @Override
    public boolean isPreparation() {
        return true;
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.TryQuery();
    }

    /** What it reads may be restored by an earlier step, so the check is the step itself. */
    @Override
    public void check(Session session) {}

    @Override
    public void apply(Session session) {
        session.list(sql, row -> true);
        passed = true;
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return passed ? Optional.of(Effect.asPlanned()) : Optional.empty();
    }
}
