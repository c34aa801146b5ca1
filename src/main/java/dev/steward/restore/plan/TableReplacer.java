package dev.steward.restore.plan;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.facts.LoadMode;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.restore.compare.IncomingRows;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.ServerRestoredRows;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.aside.SetAside;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.restore.step.replace.ReplacementPreconditions;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans the replacement of a live table, view or dictionary by a swap, or of some of its rows in place. */
final class TableReplacer {
    private final PlanContext context;
    private final Session session;
    private final ObjectIdentities identities;
    private final ReplacementChecks checks;

    TableReplacer(PlanContext context) {
        this.context = context;
        session = context.session();
        identities = new ObjectIdentities(context);
        checks = new ReplacementChecks(context);
    }

    /** With no rows from the backup. */
    ObjectSteps withoutRows(RestoreItem object) {
        FoundTable live = object.liveObject();
        long liveRows = live.rows(session);
        Noted<Boolean> kept = liveRows > 0 ? checks.keepsRows(object, live) : Noted.of(false);
        ObjectSteps steps = ObjectSteps.noting(kept.notes());
        if (object.owner() != null || (object.isEmptiedInPlace() && !kept.value())) {
            return steps.and(emptying(object, live));
        }
        CreateObject creation = identities.staged(object, object.definition(), true, null);
        return steps.then(creation).and(swapping(object, identities.builtBy(creation, object), kept.value(), liveRows));
    }

    /** With rows that are in a staged table by then. */
    ObjectSteps withRows(RestoreItem object, IncomingRows rows, StagingTable staged) {
        checks.requireReplaceable(object, rows);
        List<String> partitions = rows.mode() == LoadMode.PARTITIONS ? rows.partitions() : List.of();
        return object.isFilledInPlace()
                ? inPlace(object, staged, partitions, rows.liveRows())
                : swapping(object, staged, false, rows.liveRows());
    }

    /** Replaces these partitions, or else all, in the live table or in the view's inner table. */
    ObjectSteps inPlace(RestoreItem object, StagingTable staged, List<String> partitions, long liveRows) {
        FoundTable holder = object.liveObject().holder(session);
        Replacement moves = replacing(holder, staged, partitions, ReplacementFacts.LiveRows.LEAVE);
        Definition table = holder.definition();
        var expected = ReplacementPreconditions.of(object.table(), table, table, List.of(), context.dependents());
        return ObjectSteps.noting(checks.ofOtherServersInPlace(object, holder, partitions))
                .and(snapshotting(object, moves, holder, liveRows))
                .then(moves.publishing(expected, context.guard()));
    }

    /** Takes all rows out of an inner table, or a replicated one. */
    ObjectSteps emptying(RestoreItem object, FoundTable holder) {
        CreateObject creation = identities.staged(object, holder.definition(), false, null);
        return ObjectSteps.NONE
                .then(creation)
                .and(inPlace(object, identities.builtBy(creation, object), List.of(), holder.rows(session)));
    }

    private ObjectSteps swapping(RestoreItem object, StagingTable staged, boolean keepsRows, long liveRows) {
        FoundTable live = object.liveObject();
        TableName name = live.name();
        if (context.databaseEngineOf(object).equals("Memory")) {
            throw SetAside.inMemoryDatabase(name);
        }
        checks.requireAllReplicas(object);
        var notes = new ArrayList<>(Losses.notes(RowPolicyExposure.of(staged.names(), live.definition(), session)));
        ReplacementFacts.LiveRows fate =
                ReplacementFacts.LiveRows.between(live.definition(), object.definition(), keepsRows);
        if (Rows.areIn(live.definition())) {
            notes.addAll(checks.ofOtherServers(object, live));
            if (fate == ReplacementFacts.LiveRows.NONE) {
                notes.add(Losses.note("Rows that are inserted into " + name
                        + " during the work cannot be copied into the restored table, and would be set aside."));
            }
        }
        notes.add(Note.info("The live " + name + " is kept as " + staged.names().aside() + " until you purge it."
                + (live.definition().uuid() == null
                        ? " Its database has no UUIDs, so Steward cannot undo this; you would rename the tables yourself."
                        : "")));
        notes.addAll(checks.ofDependents(object));
        Replacement swap = replacing(live, staged, null, fate);
        List<LiveObject> readers =
                swap.acceptsLoss() ? List.of() : context.dependents().untouched(object.target());
        var expected = ReplacementPreconditions.of(
                name, live.definition(), object.definition(), readers, context.dependents());
        return ObjectSteps.noting(notes)
                .and(snapshotting(object, swap, live, liveRows))
                .then(keepsRows ? List.of(swap.carrying(live.definition(), object.definition())) : List.of())
                .then(swap.publishing(expected, context.guard()));
    }

    private Replacement replacing(
            FoundTable live, StagingTable staged, @Nullable List<String> partitions, ReplacementFacts.LiveRows fate) {
        boolean acceptsLoss = context.options().acceptsLoss();
        return Replacement.of(staged.work(), staged.names(), live, staged.asIncoming(), partitions, fate, acceptsLoss);
    }

    /** With a note on what becomes of the live rows. */
    private ObjectSteps snapshotting(RestoreItem object, Replacement replacement, FoundTable live, long liveRows) {
        Optional<TableName> earlier = context.earlierSnapshot().apply(replacement, live.definition());
        ObjectSteps steps = ObjectSteps.snapshotting(
                replacement.takingSnapshot(live.definition(), earlier.orElse(null), context.guard(), session));
        List<String> scope = replacement.scope();
        String partitions = (scope.size() == 1 ? "partition " : "the partitions ") + Amounts.some(scope) + " of ";
        String place = (scope.isEmpty() ? "" : partitions) + replacement.names().name();
        String rows = Amounts.count(liveRows, "live row") + " of " + place;
        if (replacement.liveRows() == ReplacementFacts.LiveRows.KEPT) {
            return steps.noted(
                    Note.info("The " + rows + " will be kept, and so will any that are inserted during the work."));
        }
        boolean sinceServerBegan = object.rows() instanceof ServerRestoredRows restored && restored.hasSnapshot();
        if (earlier.isPresent() || sinceServerBegan) {
            return steps.noted(Note.warning("Of the " + rows + ", those that were there "
                    + (sinceServerBegan ? "when the server began to restore it" : "at the earlier attempt")
                    + " will leave the table, including any that are newer than the backup. Rows that have been inserted since then stay."
                    + (sinceServerBegan ? "" : " To replace those too, undo that attempt first.")));
        }
        if (!Rows.areIn(live.definition())) {
            return steps;
        }
        String later = " Rows that are inserted after you confirm stay in the table.";
        return steps.noted(
                liveRows == 0
                        ? Note.info("There are no rows in " + place + " now." + later)
                        : Note.warning("The " + rows
                                + " will leave the table, including any that are newer than the backup. They are set aside until you purge them."
                                + later));
    }
}
