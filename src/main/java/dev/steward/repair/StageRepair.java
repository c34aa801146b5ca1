package dev.steward.repair;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.WorkTableStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PartList;
import dev.steward.rows.RowCheck;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.RowDifference;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Builds the staged table of a repair on the server.
 *
 * @param partitions those that the repair touches; none for a table that has no partitions
 * @param withLiveRows whether it is to take the place of those partitions, and so needs their other rows too
 */
record StageRepair(
        RowDiff diff,
        RepairChoice choice,
        List<String> partitions,
        boolean withLiveRows,
        WorkTables work,
        SwapNames names,
        UUID uuid)
        implements WorkTableStep {
    @Override
    public TableName builds() {
        return names.aside();
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.RepairRows(names, uuid, choice.missingRows(), diff.mutation());
    }

    @Override
    public String description() {
        return withLiveRows
                ? "Stage the repaired rows of " + names.name() + ", with the other rows of their partitions"
                : "Stage the missing rows of " + names.name();
    }

    /** The plan shows this simpler equivalent. The rows come from the comparison on this machine. */
    @Override
    public Sql sql() {
        List<String> columns =
                choice.missing().isEmpty() ? changedColumns() : table().match().common();
        Sql inserting = Sql.of("INSERT INTO ? (?) FORMAT Native", builds(), Sql.names(columns));
        Sql except = Sql.of(choice.changed().isEmpty() ? "" : " /* except the changed rows */");
        return withLiveRows
                ? Sql.of("INSERT INTO ? SELECT * FROM ??;\n?", builds(), work.snapshot(), except, inserting)
                : inserting;
    }

    @Override
    public void apply(Session session) {
        Definition shape = table().isInParts()
                ? WorkTables.movableShapeFor(table().definition(), session)
                : BareTable.withDefaults(table().definition());
        work.build(builds(), uuid, shape, staged -> fill(staged, session), session);
    }

    @Override
    public boolean discard(Session session) {
        WorkTables.drop(List.of(work.putBack()), session);
        return WorkTableStep.super.discard(session);
    }

    /** Of two rows with one key and version the later one wins. So a missing row comes before the live ones, and a changed row after them. */
    private void fill(TableName staged, Session session) {
        Session local = diff.local(session.job());
        if (!choice.missing().isEmpty()) {
            RowCopy.between(local, missingRows(), table().match().common(), session, staged);
            requireStillMissing(staged, local, session);
            if (table().isFolding()) {
                keepForUndo(staged, session);
            }
        }
        if (!choice.changed().isEmpty()) {
            copyUnchangedRows(staged, local, session);
            RowCopy.between(local, repairedRows(), changedColumns(), session, staged);
        } else if (withLiveRows) {
            WorkTables.copyAll(work.snapshot(), table().definition(), staged, session);
        }
        if (table().isInParts()
                && !partitions.containsAll(
                        PartList.of(staged, List.of(), session).partitions())) {
            throw new Refusal(
                    "On the server, the repaired rows fall into other partitions of " + names.name()
                            + " than Steward expected.",
                    Remedy.of(
                            "No row was changed. Restore the table under another name, and copy what you need from there.",
                            Action.OTHER_NAME));
        }
    }

    /** Merges will change the other rows of these partitions, so undo needs the missing rows by themselves. No query may read the copy. */
    private void keepForUndo(TableName missingRows, Session session) {
        WorkTables.create(work.putBack(), null, WorkTables.shapeFor(table().definition(), session), session);
        WorkTables.copyAll(missingRows, table().definition(), work.putBack(), session);
        session.patiently().execute(FoundTable.required(work.putBack(), session).detaching(OnCluster.NONE));
    }

    private ComparedTable table() {
        return diff.table();
    }

    /** Somebody may have put them back since the comparison. In a ReplacingMergeTree that does no harm. */
    private void requireStillMissing(TableName staged, Session local, Session session) {
        if (table().isReplacing()) {
            return;
        }
        Sql twins = Sql.of("SELECT any(steward_now) AS steward_twins FROM ? GROUP BY steward_hash", missingRows());
        long seen =
                LosslessSettings.reading(local).number(Sql.of("SELECT toInt64(sum(steward_twins)) FROM (?)", twins));
        Predicate<Sql> isAsSeen =
                identity -> seen == countShared(Sql.of("?", work.snapshot()), identity, staged, session);
        // The quick hash can only find too many rows, and it nearly always finds none.
        boolean isAbsent = seen == 0
                && !table().key().isEmpty()
                && isAsSeen.test(table().quickKeyHash(table().isKeyWithinPartitions()));
        if (isAbsent || isAsSeen.test(table().keyHash())) {
            return;
        }
        boolean keyDecides = table().isFolding()
                || (choice.missing().equals(List.of(Verdict.MISSING))
                        && !diff.request().isUndelete()
                        && diff.differing().isUnique());
        if (keyDecides || !isAsSeen.test(table().rowHash())) {
            throw stale();
        }
    }

    /** Copies the snapshot, less the changed rows as the comparison saw them. Each of those must still be there, and still count. */
    private void copyUnchangedRows(TableName staged, Session local, Session session) {
        Definition definition = table().definition();
        TableName outgoing = work.newDraft();
        WorkTables.create(outgoing, null, WorkTables.shapeFor(definition, session), session);
        long rows = RowCopy.between(
                local,
                diff.differing().rows(false, choice.changed()),
                Rows.storedColumns(table().holder().definition()),
                session,
                outgoing);
        // A default such as now() gives another value at each read of a part that lacks its column.
        List<String> computed = Rows.computedOnReading(work.snapshot(), definition, session);
        var rest = new RowDifference(work.snapshot(), definition, List.of(), List.of(outgoing), computed, session);
        Sql hash = RowDifference.hashOf(definition, computed);
        Sql winning = Sql.of("? FINAL", work.snapshot());
        if (!rest.hasAllOfTheOthers()
                || computed.stream().anyMatch(column -> hasOtherStoredValue(column, hash, outgoing, session))
                || (table().isReplacing()
                        && countShared(winning, hash, outgoing, table().readingFinal(session)) != rows)) {
            throw stale();
        }
        long before = Rows.count(staged, session);
        rest.copyInto(staged, table().columns());
        RowCheck.requireWritten(staged, rest.surplus(), Rows.count(staged, session) - before);
        WorkTables.drop(List.of(outgoing), session);
    }

    /** The hash leaves this column out, but a value that a part does store must still be the one that the comparison saw. */
    private boolean hasOtherStoredValue(String column, Sql hash, TableName outgoing, Session session) {
        TableName snapshot = work.snapshot();
        Optional<List<String>> parts = ServerFailure.unlessDenied(() -> session.strings(Sql.of(
                "SELECT name FROM system.parts_columns WHERE database = ? AND table = ? AND column = ? AND active",
                snapshot.database(),
                snapshot.table(),
                column)));
        if (parts.filter(List::isEmpty).isPresent()) {
            return false;
        }
        Sql isStored = parts.map(names -> Sql.of("_part IN ?", names)).orElse(Sql.of("1"));
        String type = requireNonNull(Rows.storedTypes(table().definition()).get(column));
        Sql withValue = Sql.of("sipHash128(?, ?)", hash, RowChecksum.identityOf(column, type));
        // In a WHERE clause, the condition on the parts would hide rows from FINAL.
        Sql query = Sql.of(
                "SELECT toInt64(countIf(? AND ? IN (SELECT ? FROM ?) AND ? NOT IN (SELECT ? FROM ?))) FROM ??",
                isStored,
                hash,
                hash,
                outgoing,
                withValue,
                withValue,
                outgoing,
                snapshot,
                table().finalIfMerged());
        return LosslessSettings.reading(table().readingFinal(session)).number(query) > 0;
    }

    private Sql missingRows() {
        return diff.differing().rows(true, choice.missing());
    }

    /** Each live row, with its earlier values in the compared columns. */
    private Sql repairedRows() {
        List<Sql> values = changedColumns().stream()
                .map(column -> Sql.of(
                        table().compared().contains(column) ? "steward_then.? AS ?" : "steward_live.? AS ?",
                        Sql.name(column),
                        Sql.name(column)))
                .toList();
        return Sql.of(
                "(SELECT ? FROM ?)", Sql.join(", ", values), diff.differing().pairs(choice.changed()));
    }

    private List<String> changedColumns() {
        List<String> computed = table().materializedFromCompared();
        return table().columns().stream()
                .filter(column -> !computed.contains(column))
                .toList();
    }

    private Refusal stale() {
        return new Refusal(
                "Some of the rows to repair in " + names.name() + " have been written since the comparison.",
                "No row was changed. Compare and repair again.");
    }

    /** How many of the rows have the identity of a row in the other table. */
    private static long countShared(Sql rows, Sql identity, TableName other, Session session) {
        String query = "SELECT toInt64(count()) FROM ? WHERE ? IN (SELECT ? FROM ?)";
        return LosslessSettings.reading(session).number(Sql.of(query, rows, identity, identity, other));
    }
}
