package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.AcknowledgedStep;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;

/** Has the server analyse a view's query, before the live view makes way for it. */
public final class TryQuery extends AcknowledgedStep {

    public TryQuery(TableName view, String query) {
        super(
                "Check the query of " + view,
                Sql.of("DESCRIBE (?)", Sql.foreign(query)),
                new PreparationFacts.TryQuery());
    }

    @Override
    public boolean isPreparation() {
        return true;
    }

    /** What it reads may be restored by an earlier step, so the check is the step itself. */
    @Override
    public void check(Session session) {}

    @Override
    protected void run(Session session) {
        session.list(sql(), row -> true);
    }
}
