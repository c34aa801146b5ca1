package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * For a materialized view that could only come after its source table. It fails if the source has got rows by the
 * time that the view is in place, because the view may not have processed them.
 *
 * @param rowsAtFirst how many rows the source had when it appeared
 */
public record FindMissedInserts(TableName view, TableName source, LongSupplier rowsAtFirst) implements Step {
    @Override
    public String description() {
        return "Check that " + view + " has missed no insert into " + source;
    }

    @Override
    public Sql sql() {
        return Sql.of("SELECT count() FROM ?", source);
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.CheckViews();
    }

    @Override
    public void check(Session session) {}

    @Override
    public void apply(Session session) {}

    @Override
    public Optional<Effect> readBack(Session session) {
        long inserted = FoundTable.required(source, session).rows(session) - rowsAtFirst.getAsLong();
        String problem = source + " got " + Amounts.count(inserted, "row") + " while " + view
                + " was being put in place. The view may have missed those inserts.";
        String advice = "Compare the view's rows with the newest rows of " + source + ", and add those that it lacks.";
        return Optional.of(Effect.lacking(inserted > 0 ? new Failure(problem, advice) : null));
    }
}
