package dev.steward.restore.recovery;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.step.DropCopies;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.LiveRowsSnapshot;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.replace.AttachAside;
import dev.steward.restore.step.replace.ReplacePartitions;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.restore.step.replace.ReplacementPreconditions;
import dev.steward.restore.step.replace.SubtractRows;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Constraints;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Plans the taking back of replacements and appends. Rows that have been inserted since stay in the live table wherever they can. */
final class RowUndo {
    private final Session session;
    private final LiveGuard guard;
    private final Dependents dependents;

    RowUndo(Session session, LiveGuard guard, Dependents dependents) {
        this.session = session;
        this.guard = guard;
        this.dependents = dependents;
    }

    /** The replacement has begun, and its result is live. */
    Noted<List<Step>> reverse(RowFacts.Replacing facts) {
        var notes = new ArrayList<Note>();
        Replacement done = Replacement.recordedIn(facts);
        FoundTable live = FoundTable.required(done.holder(), session);
        FoundTable old = FoundTable.required(done.old(), session);
        TableName name = done.names().name();
        var steps = new ArrayList<Step>();
        if (!done.isSwap()) {
            requireSameStructure(live, old);
            if (WorkTables.exists(done.names().aside(), session)) {
                steps.add(new ReplacePartitions(done, null, guard.pause()));
            }
        }
        steps.add(new AttachAside(done));
        ReplacementFacts.LiveRows rows = ReplacementFacts.LiveRows.between(live.definition(), old.definition(), false);
        Optional<LiveRowsSnapshot.Signature> then = LiveRowsSnapshot.Signature.recordedIn(facts.replacement());
        LiveRowsSnapshot.Signature now = LiveRowsSnapshot.Signature.of(live, done.scope(), session);
        boolean mutated =
                then.filter(recorded -> now.mutation() > recorded.mutation()).isPresent();
        boolean written =
                (facts instanceof RowFacts.Swap swap && !swap.signature().isEmpty())
                        ? !swap.signature().equals(Rows.signature(live.name(), live.definition(), session))
                        : then.map(recorded -> mutated || !now.inserts().equals(recorded.inserts()))
                                .orElseGet(() -> live.rows(session) > 0);
        boolean keepsLater =
                rows != ReplacementFacts.LiveRows.NONE && !mutated && canKeepLaterRows(done, live, old.definition());
        if (written && !keepsLater) {
            notes.add(
                    Note.risk(
                            name + " has been written to since the restore. "
                                    + (mutated
                                            ? "A mutation has run since then"
                                            : "Its merges or its TTL change rows, or it has been altered")
                                    + ", so Steward cannot tell the newer rows from the restored rows. Undo would take the newer rows out of the table too, and set them aside."));
        } else if (written
                && !Rows.storedColumns(old.definition()).containsAll(Rows.storedColumns(live.definition()))) {
            notes.add(
                    Note.risk(
                            name
                                    + " has been written to since the restore. Undo would keep the newer rows, but lose their values in the columns that the earlier table lacks."));
        } else if (written) {
            notes.add(Note.info(
                    "The rows that have been inserted into " + name + " since the restore stay in the table."));
        }
        Replacement back = Replacement.of(
                WorkTables.fresh(),
                done.isSwap() ? done.names() : new SwapNames(name, done.old(), ""),
                live,
                done.isSwap()
                        ? done.outgoing()
                        : DeactivationState.known(done.work().id()),
                done.partitions(),
                rows,
                keepsLater ? Rows.areReplaced(live.definition()) : written);
        if (keepsLater) {
            back = back.withBaseline(List.of(done.work().restored(), done.work().carried()));
        }
        steps.addAll(back.takingSnapshot(live.definition(), guard, session));
        steps.addAll(back.publishing(
                ReplacementPreconditions.of(name, live.definition(), old.definition(), List.of(), dependents), guard));
        if (!keepsLater && !done.baseline().isEmpty()) {
            steps.add(new DropCopies(done.work(), false));
        }
        return new Noted<>(steps, notes);
    }

    /** Rebuilds the partitions that got rows, less one row for each that was appended. */
    Noted<List<Step>> reverseAppend(RowFacts.MoveRows facts) {
        var notes = new ArrayList<Note>();
        TableName name = facts.names().name();
        Optional<FoundTable> owner = FoundTable.at(name, session)
                .filter(found -> DeactivationState.known(facts.uuid()).is(Optional.of(found)));
        if (owner.isEmpty()) {
            throw new Refusal(
                    name + " has been dropped, renamed or replaced since the rows were appended.",
                    "Undo that later change first.");
        }
        FoundTable live =
                FoundTable.required(Rows.holderOf(name, owner.orElseThrow().definition()), session);
        if (!Rows.keepTheirValues(live.definition())) {
            throw new Refusal(
                    "The appended rows cannot be taken out of " + name
                            + ": its merges or its TTL change rows, so they cannot be found again.",
                    "Replace the table, or its partitions, from a backup.");
        }
        var earlier = new WorkTables(facts.work());
        FoundTable appended = FoundTable.at(earlier.restored(), session)
                .orElseThrow(() -> new Refusal(
                        "The appended rows cannot be taken out of " + name
                                + ": the server has no copy by which to tell them from the others.",
                        "It has been purged, or the append was made by Steward 0.1.0."));
        requireSameStructure(live, appended);
        boolean inParts = TableEngine.of(live.definition()).isMergeTree();
        if (!facts.signature().isEmpty()
                && Rows.mutationIn(Rows.signature(live.name(), live.definition(), session))
                        > Rows.mutationIn(facts.signature())) {
            notes.add(
                    Note.risk(
                            "Rows of " + name
                                    + " have been changed or deleted since the append. An appended row whose values were changed stays."));
        }
        List<String> partitions =
                facts.partitions().stream().filter(id -> !id.isEmpty()).toList();
        if (!inParts && (live.definition().uuid() == null || !live.name().equals(name))) {
            throw new Refusal(
                    "The appended rows cannot be taken out of " + name + ", because it cannot be swapped.",
                    "Replace it from a backup.");
        }
        UUID uuid = UUID.randomUUID();
        Replacement back = Replacement.of(
                WorkTables.fresh(),
                new SwapNames(name, AsideNames.in(AsideNames.DATABASE, uuid), ""),
                live,
                DeactivationState.known(uuid),
                inParts ? partitions : null,
                ReplacementFacts.LiveRows.KEPT,
                false);
        var steps = new ArrayList<>(back.takingSnapshot(live.definition(), guard, session));
        steps.add(new SubtractRows(
                back,
                live.definition(),
                inParts ? WorkTables.movableShapeFor(live.definition(), session) : live.definition(),
                appended.name()));
        steps.addAll(back.publishing(
                ReplacementPreconditions.of(name, live.definition(), live.definition(), List.of(), dependents), guard));
        steps.add(new DropCopies(earlier, false));
        notes.add(Note.info("The appended rows are taken out of " + name
                + ". All other rows stay, including those that have been inserted since the append."));
        return new Noted<>(steps, notes);
    }

    private boolean canKeepLaterRows(Replacement done, FoundTable live, Definition returning) {
        return (Rows.keepTheirValues(live.definition())
                        || (Rows.areReplaced(live.definition()) && !Ttls.changeValuesOf(live.definition())))
                && (TableEngine.of(returning).isMergeTree()
                        || !dependents.anyFiresOn(ObjectId.of(done.names().name())))
                && FoundTable.at(done.work().restored(), session)
                        .filter(copy -> Rows.storedTypes(copy.definition()).equals(Rows.storedTypes(live.definition())))
                        .isPresent();
    }

    private static void requireSameStructure(FoundTable live, FoundTable aside) {
        if (!Rows.storedTypes(live.definition()).equals(Rows.storedTypes(aside.definition()))
                || (TableEngine.of(live.definition()).isMergeTree()
                        && !indicesOf(live.definition()).equals(indicesOf(aside.definition())))) {
            throw new Refusal(
                    "The columns or indices of " + live.name()
                            + " have been altered since the restore, so the earlier rows no longer fit the table.",
                    Remedy.of(
                            "Take that ALTER back first, or open " + aside.name() + " and copy what you need.",
                            Action.OPEN_ASIDE,
                            aside.name().toString()));
        }
    }

    private static Map<String, String> indicesOf(Definition table) {
        return ParsedDefinition.of(Constraints.without(table)).extras();
    }
}
