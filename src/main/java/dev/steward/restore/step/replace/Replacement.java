package dev.steward.restore.step.replace;

import static java.util.Objects.requireNonNullElse;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.step.KeepRestoredRows;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.LiveRowsSnapshot;
import dev.steward.restore.step.SyncReplicas;
import dev.steward.restore.step.TakeSnapshot;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.aside.DetachAside;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.Replicas;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Puts the rows of a staged table in the place of a live table's, while writers go on. It swaps the two tables, or moves
 * partitions in and out of the live one. Rows that were inserted during the work leave with the old ones, and are then carried
 * back. An undo is a replacement too, in the other direction. Each step finds out on the server what is left for it to do.
 *
 * @param names the object that the user knows, and where the staged table lies
 * @param holder the table that has the rows: that object, or its inner table
 * @param partitions null for a swap; none for all that the table has
 * @param baseline together they have the rows that are to leave. The first is there until the later rows are back.
 * @param acceptsLoss whether later rows may stay aside where they cannot be told from the old ones
 */
public record Replacement(
        WorkTables work,
        SwapNames names,
        TableName holder,
        DeactivationState outgoing,
        DeactivationState incoming,
        @Nullable List<String> partitions,
        ReplacementFacts.LiveRows liveRows,
        List<TableName> baseline,
        boolean acceptsLoss) {

    static final Remedy FINISH_OR_UNDO = Remedy.of("Finish the restore, or undo it.", Action.RECOVER);

    /** A replacement that recognises the old rows by a snapshot of its own. */
    public static Replacement of(
            WorkTables work,
            SwapNames names,
            FoundTable live,
            DeactivationState incoming,
            @Nullable List<String> partitions,
            ReplacementFacts.LiveRows liveRows,
            boolean acceptsLoss) {
        DeactivationState outgoing = DeactivationState.of(live.definition());
        List<TableName> baseline = liveRows == ReplacementFacts.LiveRows.NONE ? List.of() : List.of(work.snapshot());
        return new Replacement(
                work, names, live.name(), outgoing, incoming, partitions, liveRows, baseline, acceptsLoss);
    }

    public static Replacement recordedIn(RowFacts.Replacing step) {
        ReplacementFacts facts = step.replacement();
        return new Replacement(
                new WorkTables(facts.work()),
                facts.names(),
                new TableName(facts.names().database(), facts.holder()),
                facts.outgoing(),
                facts.incoming(),
                step instanceof RowFacts.ReplacePartitions moves ? moves.partitions() : null,
                facts.liveRows(),
                facts.baseline().stream()
                        .map(name -> new TableName(AsideNames.DATABASE, name))
                        .toList(),
                facts.acceptsLoss());
    }

    /** The signature is that of the restored rows, once it is known. */
    ReplacementFacts facts(DeactivationState entering, LiveRowsSnapshot.@Nullable Signature restored) {
        return new ReplacementFacts(
                names,
                work.id(),
                holder.table(),
                outgoing,
                entering,
                liveRows,
                baseline.stream().map(TableName::table).toList(),
                acceptsLoss,
                restored == null ? "" : restored.inserts(),
                restored == null ? null : restored.mutation());
    }

    public Replacement withBaseline(List<TableName> other) {
        return new Replacement(work, names, holder, outgoing, incoming, partitions, liveRows, other, acceptsLoss);
    }

    public Replacement stagedAt(TableName other, UUID uuid) {
        DeactivationState built = DeactivationState.known(uuid);
        return new Replacement(
                work, names.at(other), holder, outgoing, built, partitions, liveRows, baseline, acceptsLoss);
    }

    public boolean isSwap() {
        return partitions == null;
    }

    /** Where the old rows go. */
    public TableName old() {
        return isSwap() ? names.aside() : work.replaced();
    }

    /** The state of the table that has the old rows, once they have left. */
    public DeactivationState oldState() {
        return isSwap() ? outgoing : DeactivationState.known(work.id());
    }

    /** The state of the table that is live then. */
    public DeactivationState liveState() {
        return isSwap() ? incoming : outgoing;
    }

    /** The partitions that it concerns; none for all. */
    public List<String> scope() {
        return requireNonNullElse(partitions, List.of());
    }

    LiveRowsSnapshot snapshot() {
        return new LiveRowsSnapshot(work, holder, scope());
    }

    public boolean hasSnapshot() {
        return baseline.contains(work.snapshot());
    }

    /** Whether old rows have left the live table. Without UUIDs that cannot be told. */
    public boolean hasBegun(Session session) {
        return isSwap()
                ? outgoing.uuid() != null && outgoing.is(FoundTable.at(old(), session))
                : WorkTables.exists(old(), session);
    }

    /** Whether rows that belong in the live table may lie elsewhere. */
    boolean isHalfway(Session session) {
        return !baseline.isEmpty() && hasBegun(session) && WorkTables.exists(baseline.get(0), session);
    }

    /** The step that takes the snapshot. The guard pauses the table's merges until then. */
    public List<Step> takingSnapshot(Definition live, LiveGuard guard, Session session) {
        return takingSnapshot(live, null, guard, session);
    }

    /** The same, but it takes over the snapshot of an earlier attempt if there is one. */
    public List<Step> takingSnapshot(Definition live, @Nullable TableName earlier, LiveGuard guard, Session session) {
        if (!isSwap()) {
            Replicas.requireMovable(holder, live, session);
        }
        if (!hasSnapshot()) {
            return List.of();
        }
        boolean inParts = live.isMergeTree();
        boolean leave = liveRows == ReplacementFacts.LiveRows.LEAVE;
        if (inParts && (leave || !Rows.keepTheirValues(live))) {
            guard.pauseAtOnce(holder, session);
        }
        LiveRowsSnapshot.AtPlanning planned = !leave
                ? null
                : inParts
                        ? new LiveRowsSnapshot.AtPlanning(PartList.of(holder, scope(), session), 0)
                        : new LiveRowsSnapshot.AtPlanning(PartList.NONE, Rows.countIn(holder, live, session));
        return List.of(new TakeSnapshot(snapshot(), live, planned, earlier, acceptsLoss, guard.pause()));
    }

    /** Fills the staged table with the live rows, where those are kept. */
    public Step carrying(Definition live, Definition staged) {
        List<String> columns = Rows.sharedColumns(live, staged);
        return new CarryRows(names.name(), work.snapshot(), names.aside(), columns, Rows.areKeptAsInserted(staged));
    }

    /** The steps that follow once the staged table is complete. */
    public List<Step> publishing(ReplacementPreconditions expected, LiveGuard guard) {
        List<Step> steps = steps(expected.live(), expected, expected.dictionaries(), guard);
        if (!baseline.isEmpty()) {
            steps.add(0, new KeepRestoredRows(work, names, expected.staged().isMergeTree()));
        }
        return steps;
    }

    /** The steps that are left once it has begun. */
    public List<Step> finishing(Definition live, List<TableName> dictionaries, LiveGuard guard) {
        return steps(live, null, dictionaries, guard);
    }

    private List<Step> steps(
            Definition live,
            @Nullable ReplacementPreconditions expected,
            List<TableName> dictionaries,
            LiveGuard guard) {
        guard.lock(holder);
        var steps = new ArrayList<Step>();
        var swap = new ExchangeTables(this, expected, guard.pause());
        if (!isSwap() && expected != null && live.isReplicated()) {
            // A part that this replica has yet to fetch would stay in the table.
            steps.add(new SyncReplicas(holder, OnCluster.NONE));
        }
        steps.add(isSwap() ? swap : new ReplacePartitions(this, live, expected, guard.pause()));
        if (!baseline.isEmpty()) {
            steps.add(new CarryLateRows(this));
        }
        if (!dictionaries.isEmpty()) {
            steps.add(new ReloadDictionaries(names, dictionaries));
        }
        steps.add(detachStep());
        swap.checkingViews().filter(any -> isSwap()).ifPresent(steps::add);
        return steps;
    }

    DetachAside detachStep() {
        return isSwap()
                ? new DetachAside(names, outgoing, work)
                : DetachAside.ofWorkTable(names.name(), old(), work.id(), work);
    }
}
