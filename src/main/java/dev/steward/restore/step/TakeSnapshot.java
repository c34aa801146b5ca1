package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import dev.steward.table.Replicas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a {@link LiveRowsSnapshot}.
 *
 * @param planned null if rows that are newer than the plan belong in the snapshot too
 * @param earlier the snapshot of an attempt that was cut off, to be used in place of a new one
 */
public record TakeSnapshot(
        LiveRowsSnapshot snapshot,
        Definition live,
        LiveRowsSnapshot.@Nullable AtPlanning planned,
        @Nullable TableName earlier,
        boolean acceptsLoss,
        MergePause pause)
        implements WorkTableStep {

    /** For a change that only adds rows. The snapshot has all that the partitions hold when the step runs. */
    public static TakeSnapshot beforeAppending(
            WorkTables work, FoundTable holder, List<String> partitions, MergePause pause) {
        var rows = new LiveRowsSnapshot(work, holder.name(), partitions);
        return new TakeSnapshot(rows, holder.definition(), null, null, false, pause);
    }

    @Override
    public WorkTables work() {
        return snapshot.work();
    }

    @Override
    public TableName builds() {
        return work().snapshot();
    }

    @Override
    public String description() {
        return "Record which rows " + snapshot.table() + (earlier == null ? " has now" : " had at the earlier attempt");
    }

    @Override
    public Sql sql() {
        if (earlier != null) {
            return Sql.of("RENAME TABLE ? TO ?", earlier, builds());
        }
        if (!live.isMergeTree()) {
            return WorkTables.inserting(snapshot.table(), builds(), Rows.storedColumns(live));
        }
        return snapshot.partitions().isEmpty()
                ? Sql.of("ALTER TABLE ? ATTACH PARTITION ALL FROM ?", builds(), snapshot.table())
                : WorkTables.linking(snapshot.table(), snapshot.partitions(), builds());
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT ON ?", snapshot.table()));
        var table = new FoundTable(snapshot.table(), live, true);
        Replicas.requireCurrent(table, session);
        if (planned != null
                && !planned.parts().isEmpty()
                && earlier == null
                && !acceptsLoss
                && !WorkTables.exists(builds(), session)) {
            RunningInserts.requireNoneHalfStored(table, session);
        }
    }

    /** Where a merge cannot change a row, the merges need not wait any longer. */
    @Override
    public void apply(Session session) {
        if (earlier != null) {
            session.execute(sql());
        }
        snapshot.take(planned, pause, session);
        if (Rows.keepTheirValues(live)) {
            pause.release(snapshot.table(), session);
        }
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.TakeSnapshot(work().id());
    }
}
