package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.LiveRowsSnapshot;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.SyncReplicas;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves partitions out of a live table and the staged ones in. The server moves whatever a partition has at that moment, so no
 * insert is lost, and each staged partition leaves its table as it goes, so none arrives twice. A replicated table needs a {@link PartwiseMove} for that.
 */
public final class ReplacePartitions implements Step {

    private final Replacement replacement;
    private final TableName live;
    private final TableName staged;
    private final @Nullable ReplacementPreconditions expected;
    private final MergePause pause;
    private final PartwiseMove partwise;
    private volatile LiveRowsSnapshot.@Nullable Signature restoredRows;
    private volatile String remark = "";

    /** There are no preconditions where the moves have begun already. */
    public ReplacePartitions(Replacement replacement, @Nullable ReplacementPreconditions expected, MergePause pause) {
        this.replacement = replacement;
        this.live = replacement.holder();
        this.staged = replacement.names().aside();
        this.expected = expected;
        this.pause = pause;
        partwise = new PartwiseMove(replacement, pause, expected == null);
    }

    @Override
    public String description() {
        return "Replace "
                + (replacement.scope().isEmpty()
                        ? "all partitions"
                        : (replacement.scope().size() == 1 ? "partition " : "partitions ")
                                + Amounts.some(replacement.scope()))
                + " of " + replacement.names().name();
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
        return Sql.join(
                ";\n",
                (replacement.scope().isEmpty() ? List.of("<each partition>") : replacement.scope())
                        .stream()
                                .flatMap(partition -> Stream.concat(
                                        expected != null && PartwiseMove.isFor(expected.live())
                                                ? partwise.statements(partition).stream()
                                                : Stream.of(movingOut(List.of(partition))),
                                        Stream.of(movingIn(partition))))
                                .toList());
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
            if (PartwiseMove.isFor(expected.live())) {
                partwise.awaitMerges(session);
            }
            remark = expected.requireLateRowsSeparable(replacement, pause, session);
            WorkTables.create(
                    replacement.old(),
                    replacement.work().id(),
                    WorkTables.movableShapeFor(expected.live(), session),
                    uninterruptible);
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
        return Optional.of(new Effect(
                facts(),
                remark,
                WorkTables.exists(staged, session)
                        ? new Failure(
                                "Not all partitions of " + replacement.names().name() + " have been replaced.",
                                Remedy.of("Finish the restore, or undo it.", Action.RECOVER))
                        : null));
    }

    private void moveAll(Session session) {
        Definition table = FoundTable.required(live, session).definition();
        boolean replicated = PartwiseMove.isFor(table);
        if (replicated) {
            partwise.begin(table, session);
        }
        List<String> restored =
                PartList.of(replacement.work().restored(), List.of(), session).partitions();
        // An earlier run may have dropped all parts of a partition, and stopped before it had cleared a quorum's
        // record.
        List<String> emptied = Stream.of(live, replacement.old())
                .flatMap(holder -> PartList.of(holder, replacement.scope(), session).partitions().stream())
                .distinct()
                .filter(partition -> !restored.contains(partition))
                .toList();
        if (replicated) {
            emptied.forEach(partition -> partwise.takeOut(partition, session));
        } else if (!emptied.isEmpty()) {
            session.execute(movingOut(emptied));
        }
        boolean pausing = Rows.areReplaced(table) && MergePause.isPossible(live, session);
        List<String> open = PartList.of(staged, List.of(), session).partitions();
        for (String partition : restored) {
            if (open.contains(partition)) {
                if (replicated) {
                    partwise.takeOut(partition, session);
                }
                pause.start(pausing ? Set.of(live) : Set.of(), session);
                if (!replicated) {
                    session.execute(movingOut(List.of(partition)));
                }
                session.execute(movingIn(partition));
            }
            if (Rows.areReplaced(table)) {
                takeOutRowsBetweenMoves(partition, table, session);
            }
        }
        if (replicated) {
            partwise.end(session);
        }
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
        if (PartwiseMove.isFor(table)) {
            new SyncReplicas(live, OnCluster.NONE).apply(session);
        }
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
            LosslessSettings.writing(LosslessSettings.readingInOrder(session))
                    .execute(Sql.of(
                            "? WHERE _part IN ?",
                            WorkTables.inserting(live, replacement.old(), Rows.storedColumns(table)),
                            overtaken));
            overtaken.forEach(part -> PartwiseMove.drop(live, part, session));
        }
    }

    private Sql movingOut(List<String> partitions) {
        return WorkTables.moving(live, partitions, replacement.old());
    }

    private Sql movingIn(String partition) {
        return WorkTables.moving(staged, List.of(partition), live);
    }
}
