package dev.steward.restore.pipeline;

import static java.util.stream.Collectors.toMap;

import dev.steward.archive.Backup;
import dev.steward.archive.TableData;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.journal.Change;
import dev.steward.journal.Plan;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.Ttls;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that have got rows from a backup.
 *
 * @param whole those that were created or replaced, and so have lost what was loaded after the backup
 * @param mended those that got only some rows, beside the rows that they had
 * @param backup null if the server has restored it, and Steward cannot read it
 */
public record RestoredTables(
        List<TableName> whole,
        List<TableName> mended,
        @Nullable Backup backup) {
    public static final RestoredTables NONE = new RestoredTables(List.of(), List.of(), null);

    /** A copy under another name leaves the pipeline's table as it is. */
    static RestoredTables by(RestoreRequest request, Plan plan) {
        Backup backup = request.backup();
        if (request.options().schemaOnly() || backup.info().traits().schemaOnly()) {
            return NONE;
        }
        Map<String, Change.Kind> changes = plan.changes().stream()
                .filter(change -> change.kind() != Change.Kind.UNCHANGED)
                .collect(toMap(Change::subject, Change::kind, (first, second) -> first));
        boolean inPlace = request.options().appends() || !request.partitions().isEmpty();
        var whole = new ArrayList<TableName>();
        var mended = new ArrayList<TableName>();
        for (ObjectId id : backup.objects()) {
            Change.Kind kind = changes.get(id.toString());
            if (kind != null
                    && id.isTable()
                    && request.renaming().apply(id).equals(id)
                    && !(backup.dataOf(id.table()) instanceof TableData.NoRows)) {
                (inPlace && kind != Change.Kind.NEW ? mended : whole).add(id.table());
            }
        }
        return new RestoredTables(whole, mended, backup);
    }

    /** A table that was empty before its repair has gone back to the backup. With a TTL it has fewer rows than the backup, so its rows are counted against those that were put back. */
    static RestoredTables byRepair(TableName table, Backup backup, Plan plan, Session session) {
        long putBack = plan.steps().stream()
                .mapToLong(step -> step.facts() instanceof PreparationFacts.RepairRows repair ? repair.rows() : 0)
                .sum();
        boolean wasEmpty = new LiveSchema(session)
                .object(table)
                .filter(live -> Ttls.anyIn(live.definition())
                        && Rows.count(Rows.holderOf(table, live.definition()), session) <= putBack)
                .isPresent();
        return wasEmpty
                ? new RestoredTables(List.of(table), List.of(), backup)
                : new RestoredTables(List.of(), List.of(table), backup);
    }

    List<TableName> all() {
        return Stream.concat(whole.stream(), mended.stream()).toList();
    }

    RestoredTables without(List<TableName> others) {
        Predicate<TableName> stays = table -> !others.contains(table);
        return new RestoredTables(
                whole.stream().filter(stays).toList(),
                mended.stream().filter(stays).toList(),
                backup);
    }

    /** The tables that are now as they were at the backup. A mended table is among them if it has no newer rows, as after a TRUNCATE. */
    List<TableName> wentBack(ScratchSpace space, Session session) {
        if (backup == null || mended.isEmpty()) {
            return whole;
        }
        try (ScratchEngine scratch = space.engine()) {
            return Stream.concat(
                            whole.stream(),
                            mended.stream().filter(table -> hasOnlySavedRows(table, backup, scratch, session)))
                    .toList();
        }
    }

    /** It goes by the counts. Merges may have lowered the live count of a table whose engine removes duplicates. */
    private static boolean hasOnlySavedRows(TableName table, Backup backup, ScratchEngine scratch, Session session) {
        var schema = new LiveSchema(session);
        Optional<LiveObject> found = schema.object(table);
        TableName savedAs = found.map(
                        live -> backup.nameOf(table, live.definition().uuid()))
                .orElse(table);
        long saved = SavedPartition.rowsIn(
                RowSource.required(backup, savedAs, scratch).describedSlices(session.job()));
        return found.flatMap(live -> schema.object(Rows.holderOf(table, live.definition())))
                .filter(holder -> {
                    long rows = Rows.countIn(holder.name(), holder.definition(), session);
                    return rows == saved || (rows < saved && Rows.areReplaced(holder.definition()));
                })
                .isPresent();
    }
}
