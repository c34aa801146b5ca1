package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.LiveRowsSnapshot;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.PartList;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes partitions out of a live table, and moves the staged ones in. Each staged partition leaves its table as it goes, so none
 * arrives twice.
 */
public final class ReplacePartitions implements Step {

    private final Replacement replacement;
    private final TableName live;
    private final TableName staged;
    private final @Nullable ReplacementPreconditions expected;
    private final MergePause pause;
    private final PartitionRemoval removal;
    private volatile LiveRowsSnapshot.@Nullable Signature restoredRows;
    private volatile String remark = "";

    /** There are no preconditions where the moves have begun already. */
    public ReplacePartitions(
            Replacement replacement, Definition table, @Nullable ReplacementPreconditions expected, MergePause pause) {
        this.replacement = replacement;
        this.live = replacement.holder();
        this.staged = replacement.names().aside();
        this.expected = expected;
        this.pause = pause;
        removal = table.isReplicated()
                ? new PartwiseMove(replacement, pause, expected == null)
                : new PartitionRemoval.Moving(replacement);
    }

    @Override
    public String description() {
        List<String> scope = replacement.scope();

        return "Replace " + (scope.isEmpty() ? "all partitions" : Partition.inWords(scope)) + " of "
                + replacement.names().name();
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(replacement.names().name().table());
    }

    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public Sql sql() {
        var statements = new ArrayList<Sql>();
        for (String partition : replacement.scope().isEmpty() ? List.of("<each partition>") : replacement.scope()) {
            statements.addAll(removal.statements(partition));
            statements.add(movingIn(partition));
        }
        return Sql.join(";\n", statements);
    }

    @Override
    public StepFacts facts() {
        return new RowFacts.ReplacePartitions(
                replacement.facts(replacement.incoming(), restoredRows), replacement.scope());
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT, INSERT, ALTER DELETE, ALTER MOVE PARTITION ON ?", live));
        if (expected != null) {
            expected.check(replacement, session);
        } else if (!replacement.outgoing().is(FoundTable.at(live, session))) {
            throw StatementsStep.stale(live);
        }
    }

    @Override
    public void apply(Session session) {
        Session uninterruptible = session.uncancellable()
                .patiently()
                .preferring(WorkTables.NO_DROP_LIMITS)
                .preferring(Map.of("alter_sync", "1"));
        if (expected != null) {
            removal.awaitMerges(session);
            remark = expected.requireLateRowsSeparable(replacement, pause, session);
            Definition shape = WorkTables.movableShapeFor(expected.live(), session);
            WorkTables.create(replacement.old(), replacement.work().id(), shape, uninterruptible);
        }
        if (WorkTables.exists(staged, uninterruptible)) {
            moveAll(uninterruptible);
            PartList parts = PartList.of(live, replacement.scope(), uninterruptible);
            // It is to show later whether the partitions have had any rows but the restored ones.
            boolean asRestored = parts.minus(PartList.of(replacement.work().restored(), List.of(), uninterruptible))
                    .isEmpty();
            restoredRows =
                    new LiveRowsSnapshot.Signature(asRestored ? parts.insertsSignature() : "-", parts.lastMutation());
        }
        pause.release(live, uninterruptible);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (!replacement.hasBegun(session)) {
            return Optional.empty();
        }
        var rest = new Failure(
                "Not all partitions of " + replacement.names().name() + " have been replaced.",
                Replacement.FINISH_OR_UNDO);
        return Optional.of(new Effect(facts(), remark, WorkTables.exists(staged, session) ? rest : null));
    }

    private void moveAll(Session session) {
        Definition table = FoundTable.required(live, session).definition();
        removal.begin(table, session);
        List<String> restored =
                PartList.of(replacement.work().restored(), List.of(), session).partitions();
        // An earlier run may have dropped all parts of a partition, and stopped before it had cleared a quorum's
        // record.
        List<String> emptied = Stream.of(live, replacement.old())
                .flatMap(holder -> PartList.of(holder, replacement.scope(), session).partitions().stream())
                .distinct()
                .filter(partition -> !restored.contains(partition))
                .toList();
        removal.takeOut(emptied, session);
        boolean pausing = Rows.areReplaced(table) && MergePause.isPossible(live, session);
        List<String> open = PartList.of(staged, List.of(), session).partitions();
        for (String partition : restored) {
            if (open.contains(partition)) {
                removal.makeRoom(partition, () -> pause.start(pausing ? Set.of(live) : Set.of(), session), session);
                session.execute(movingIn(partition));
            }
            if (Rows.areReplaced(table)) {
                removal.catchUp(session);
                takeOutRowsBetweenMoves(partition, table, session);
            }
        }
        removal.end(session);
        if (PartList.of(staged, List.of(), session).isEmpty()) {
            session.execute(
                    Sql.of("DROP TABLE ?? SYNC", staged, replacement.names().cluster()));
        }
    }

    /**
     * A row that is inserted between the two moves counts as older than the restored ones, and would lose to them. So it joins
     * the old rows, and is carried back like any later row. Such a table takes no harm if a crash, or a merge that holds its part, leaves the row there twice.
     */
    private void takeOutRowsBetweenMoves(String partition, Definition table, Session session) {

        PartList parts = PartList.of(live, List.of(partition), session).withoutPatches();
        PartList later = parts.minus(PartList.of(replacement.work().restored(), List.of(partition), session));
        long lastRestored = parts.parts().stream()
                .filter(part -> !later.parts().contains(part))
                .mapToLong(PartList.Part::lastBlock)
                .max()
                .orElse(-1);
        List<String> overtaken =
                later.where(part -> part.lastBlock() < lastRestored).names();
        if (!overtaken.isEmpty()) {
            Sql insert = WorkTables.inserting(live, replacement.old(), Rows.storedColumns(table));
            WorkTables.copying(session).execute(Sql.of("? WHERE _part IN ?", insert, overtaken));
            overtaken.forEach(part -> PartwiseMove.drop(live, part, session));
        }
    }

    private Sql movingIn(String partition) {
        return WorkTables.moving(staged, List.of(partition), live);
    }
}
