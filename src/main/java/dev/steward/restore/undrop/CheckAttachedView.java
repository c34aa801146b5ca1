package dev.steward.restore.undrop;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.AcknowledgedStep;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;

/** Has the server check a materialized view that was attached before its source. A view that fails stays, because it may hold rows. */
final class CheckAttachedView extends AcknowledgedStep {
    private final CreateObject view;

    CheckAttachedView(CreateObject view) {
        super(
                "Check the query of " + view.id(),
                // The server checks the whole statement before it finds that the view exists.
                view.definition().create(Sql.of("IF NOT EXISTS ?", view.id().sql()), null),
                new PreparationFacts.CheckViews());
        this.view = view;
    }

    @Override
    public void check(Session session) {}

    @Override
    public String afterInterruption() {
        return "If " + view.id()
                + " no longer fits its tables, inserts into its source fail until you alter or drop the view.";
    }

    @Override
    protected void run(Session session) {
        ReplaySettings.create(view.definition(), sql(), session);
    }
}
