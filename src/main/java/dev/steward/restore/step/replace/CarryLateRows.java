package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.restore.step.DescribedStep;
import dev.steward.restore.step.LiveRowsSnapshot;
import dev.steward.restore.step.RowDelivery;
import dev.steward.restore.step.RunningInserts;
import dev.steward.restore.step.SyncReplicas;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.TableSettings;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import java.util.List;
import java.util.Optional;

/** Brings the rows that were inserted during a replacement, and left with the old ones, back into the live table. */
final class CarryLateRows extends DescribedStep {

    private final Replacement replacement;
    private final WorkTables work;
    private final TableName name;
    private volatile String remark = "";

    CarryLateRows(Replacement replacement) {
        super(
                "Move the rows that were inserted during the work back into "
                        + replacement.names().name(),
                shown(replacement),
                new PreparationFacts.CarryLateRows(replacement.work().id(), ""));
        this.replacement = replacement;
        work = replacement.work();
        name = replacement.names().name();
    }

    /** Whether merges of a ReplacingMergeTree do no harm. They remove only rows that have lost to another row, which is harmless where that row stays too. */
    static boolean findsWinners(Replacement replacement, Definition old) {
        return Rows.areReplaced(old)
                && (replacement.liveRows() == ReplacementFacts.LiveRows.KEPT || replacement.acceptsLoss());
    }

    /** Stops the old table's merges by a setting, because the table is about to be detached and attached, which would end a SYSTEM STOP MERGES. */
    static void holdMerges(FoundTable old, Replacement replacement, Session session) {
        if (old.definition().isMergeTree()
                && replacement.isSwap()
                && !replacement.baseline().isEmpty()
                && !DeactivationState.of(old.definition()).mergeLimit().equals("0")) {
            session.execute(
                    Sql.of("ALTER TABLE ? MODIFY SETTING ? = 0", old.name(), Sql.name(TableSettings.MERGE_LIMIT)));
        }
    }

    @Override
    public void check(Session session) {
        if (FoundTable.at(replacement.holder(), session)
                .filter(live -> live.definition().isMergeTree())
                .isPresent()) {
            session.requireGrant(Sql.of("SELECT ON system.parts"));
        }
    }

    @Override
    public void apply(Session session) {
        Definition live = FoundTable.required(replacement.holder(), session).definition();
        if (isOpen(session) && !WorkTables.exists(work.late(), session)) {
            collect(live, session);
        }
        complete(session.uncancellable());
        if (!Rows.keepTheirValues(live) && !Rows.areReplaced(live)) {
            // Merges will change these rows, so undo could not find them again.
            WorkTables.drop(List.of(work.restored(), work.carried()), session);
        }
    }

    @Override
    public String afterInterruption() {
        return "Rows that were inserted during the work may be missing from " + name
                + " until this change is finished or undone. None of them is lost.";
    }

    /** Goes on from where the later rows have been collected. If they have not been, they stay with the old ones. */
    void complete(Session session) {
        if (isOpen(session)) {
            if (WorkTables.exists(work.late(), session)) {
                new RowDelivery(work.late(), replacement.holder(), work, List.of(work.restored())).run(session);
            } else {
                WorkTables.drop(List.of(work.carried()), session);
            }
        }
        WorkTables.drop(replacement.baseline(), session);
        WorkTables.drop(List.of(work.late(), work.sent()), session);
        WorkTables.drop(work.drafts(session), session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (isOpen(session) || WorkTables.exists(work.late(), session)) {
            return Optional.of(Effect.lacking(new Failure(
                    "Rows that were inserted into " + name + " during the work may still be in " + replacement.old()
                            + ".",
                    Replacement.FINISH_OR_UNDO)));
        }
        Definition live = FoundTable.required(replacement.holder(), session).definition();
        return Optional.of(Effect.of(new PreparationFacts.CarryLateRows(
                        work.id(), Rows.signatureOf(replacement.holder(), live, session)))
                .remarking(remark));
    }

    /** The plan shows this simpler equivalent. What really runs reads only the parts that differ, and moves the result, so that no view fires again. */
    private static Sql shown(Replacement replacement) {
        String statement = "INSERT INTO ?\nSELECT * FROM ? EXCEPT ALL SELECT * FROM ?";
        return Sql.of(
                statement,
                replacement.work().late(),
                replacement.old(),
                replacement.baseline().get(0));
    }

    private boolean isOpen(Session session) {
        return WorkTables.exists(replacement.baseline().get(0), session);
    }

    private FoundTable oldTable(Session session) {
        return FoundTable.required(replacement.old(), session);
    }

    private void collect(Definition live, Session session) {
        if (replacement.isSwap()) {
            OnCluster cluster = replacement.names().cluster();
            oldTable(session).attach(cluster, session);
            holdMerges(oldTable(session), replacement, session);
            RunningInserts.awaitEnd(replacement.old(), cluster, session);
            if (oldTable(session).definition().isReplicated()) {
                // The old table's other replicas have taken inserts until they were swapped too.
                SyncReplicas.await(replacement.old(), session);
            }
            session.job().describe(description());
        }
        FoundTable old = oldTable(session);
        if (isUntouched(old, session)) {
            return;
        }
        var late = new LateRows(replacement, old, live, session);
        Optional<String> obstacle = late.collect();
        if (obstacle.isPresent()) {
            if (!replacement.acceptsLoss()) {
                throw new Failure(
                        obstacle.orElseThrow(),
                        "Every row is still in " + old.name()
                                + ". Undo this restore to make that table live again, and then restore again.");
            }
            remark = obstacle.orElseThrow() + " They are set aside in " + old.name() + ".";
        }
    }

    /** Parts get new names when they move, so only a table that was swapped out can show this by them. */
    private boolean isUntouched(FoundTable old, Session session) {
        if (!replacement.isSwap() || !replacement.hasSnapshot()) {
            return false;
        }
        LiveRowsSnapshot.Signature then = replacement.snapshot().signature(session);
        LiveRowsSnapshot.Signature now = LiveRowsSnapshot.Signature.of(old, List.of(), session);
        return now.inserts().equals(then.inserts())
                && (replacement.liveRows() == ReplacementFacts.LiveRows.LEAVE || now.mutation() <= then.mutation());
    }
}
