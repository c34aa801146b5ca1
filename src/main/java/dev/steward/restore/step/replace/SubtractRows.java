package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.WorkTableStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.PartList;
import dev.steward.rows.RowDifference;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.util.List;

/**
 * Builds a live table's rows without those that an append or a repair has added, from its snapshot.
 *
 * @param successor the shape of the table that gets them
 * @param appended the copy that was kept of those rows
 * @param ofRepair then it refuses if a merge has combined one of them with newer rows
 */
public record SubtractRows(
        Replacement replacement, Definition live, Definition successor, TableName appended, boolean ofRepair)
        implements WorkTableStep {

    @Override
    public WorkTables work() {
        return replacement.work();
    }

    @Override
    public TableName builds() {
        return replacement.names().aside();
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.SubtractRows(
                work().id(),
                builds().database(),
                builds().table(),
                replacement.incoming().uuid());
    }

    @Override
    public String description() {
        String without = ofRepair ? "those that the repair has put back" : "the appended rows";
        return "Copy the rows of " + name() + ", without " + without + ", into a staged table";
    }

    /** The plan shows this simpler equivalent. What really runs does the same partition by partition, and in bounded memory. */
    @Override
    public Sql sql() {
        return Sql.of(
                "INSERT INTO ?\nSELECT * FROM ? EXCEPT ALL SELECT * FROM ?", builds(), work().snapshot(), appended);
    }

    @Override
    public void apply(Session session) {
        FoundTable copy = FoundTable.required(appended, session);
        copy.attach(OnCluster.NONE, session);
        if (!ofRepair || !Rows.areMerged(live)) {
            build(session);
            return;
        }
        try {
            requireAllAsTheyWere(session);
            build(session);
        } finally {
            StatementsStep.uninterruptible(session).execute(copy.detaching(OnCluster.NONE));
        }
    }

    private void build(Session session) {
        List<String> scope = replacement.scope();
        if (!scope.isEmpty()
                && !scope.containsAll(PartList.of(appended, List.of(), session).partitions())) {
            throw new Refusal(
                    "The appended rows of " + name() + " lie in other partitions than the backup named.",
                    Remedy.of("Finish the append first, and then undo it.", Action.RECOVER));
        }
        work().build(builds(), replacement.incoming().uuid(), successor, rest -> fill(rest, session), session);
    }

    private void fill(TableName rest, Session session) {
        var difference = new RowDifference(work().snapshot(), live, List.of(), List.of(appended), session);
        difference.copyInto(rest, Rows.storedColumns(live));
        if (Rows.count(rest, session) < difference.surplus()) {
            throw new Failure("Not all rows that are to stay in " + name() + " could be copied.", "Undo again.");
        }
    }

    private void requireAllAsTheyWere(Session session) {
        long rows = new RowDifference(appended, live, List.of(), List.of(work().snapshot()), session).count();
        if (rows > 0) {
            throw new Refusal(
                    "The repair of " + name() + " cannot be undone exactly. Since then, " + Amounts.count(rows, "row")
                            + " that it has put back " + (rows == 1 ? "has" : "have")
                            + " been merged with newer rows, changed or deleted.",
                    "No row was changed. Correct or delete those keys yourself. The partitions as they were before the repair are still set aside.");
        }
    }

    private TableName name() {
        return replacement.names().name();
    }
}
