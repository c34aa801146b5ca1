package dev.steward.restore.recovery;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.plan.ReplacementLosses;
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
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.Replicas;
import dev.steward.table.SerialQuorum;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** Plans the taking back of replacements, appends and repairs. Rows that have been inserted since stay in the live table wherever they can. */
record RowUndo(Journal.Contents journal, Session session, LiveGuard guard, Dependents dependents) {

    /** The replacement has begun, and its result is live. */
    Noted<List<Step>> reverse(RowFacts.Replacing facts) {
        var notes = new ArrayList<Note>();
        Replacement done = Replacement.recordedIn(facts);
        FoundTable live = FoundTable.required(done.holder(), session);
        Replicas.requireCurrent(live, session);
        FoundTable old = FoundTable.required(done.old(), session);
        TableName name = done.names().name();
        String change = nameOf(facts, "restore");
        var steps = new ArrayList<Step>();
        if (!done.isSwap()) {
            requireSameStructure(live, old, change);
            SerialQuorum.whyUnsafe(live, done.scope(), session).map(Note::risk).ifPresent(notes::add);
            if (WorkTables.exists(done.names().aside(), session)) {
                steps.add(new ReplacePartitions(done, live.definition(), null, guard.pause()));
            }
        }
        Replicas.whyOthersAreUnchecked(live, done.names().cluster(), session)
                .filter(any -> done.isSwap())
                .map(Note::risk)
                .ifPresent(notes::add);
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
        if (written
                && Rows.areMerged(live.definition())
                && WorkTables.exists(done.work().putBack(), session)) {
            return reverseRepairOfKeys(done, live);
        }
        String since = name + " has been written to since the " + change + ". ";
        if (written && !keepsLater) {
            notes.add(Note.risk(since
                    + (mutated
                            ? "A mutation has run since then"
                            : "Its merges or its TTL change rows, or it has been altered")
                    + ", so Steward cannot tell the newer rows from the rows that the " + change
                    + " has put in. Undo would take the newer rows out of the table too, and set them aside."));
        } else if (written
                && !Rows.storedColumns(old.definition()).containsAll(Rows.storedColumns(live.definition()))) {
            notes.add(
                    Note.risk(
                            since
                                    + "Undo would keep the newer rows, but lose their values in the columns that the earlier table lacks."));
        } else if (written) {
            notes.add(Note.info(
                    "The rows that have been inserted into " + name + " since the " + change + " stay in the table."));
        }
        if (done.isSwap()) {
            notes.addAll(onDependents(name, live.definition(), old.definition()));
        }
        if (written && keepsLater && Rows.areReplaced(live.definition())) {
            notes.addAll(onCasts(live, old.definition()));
        }
        SwapNames names = done.isSwap() ? done.names() : new SwapNames(name, done.old(), OnCluster.NONE);
        boolean acceptsLoss = keepsLater ? Rows.areReplaced(live.definition()) : written;
        var back =
                Replacement.of(WorkTables.fresh(), names, live, done.oldState(), done.partitions(), rows, acceptsLoss);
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

    /** A view that was made for the restored table may not fit the earlier one. */
    private List<Note> onDependents(TableName name, Definition live, Definition returning) {
        return dependents.untouched(ObjectId.of(name)).stream()
                .flatMap(reader -> ReplacementLosses.ofDependent(reader, "earlier", name, live, returning).stream())
                .map(loss -> Note.risk(loss.text()))
                .toList();
    }

    /** The later rows of a ReplacingMergeTree are carried back even where a cast changes them, so that is asked here. */
    private List<Note> onCasts(FoundTable live, Definition returning) {
        Map<String, String> now = Rows.storedTypes(live.definition());
        Map<String, String> then = Rows.storedTypes(returning);
        return Rows.sharedColumns(live.definition(), returning).stream()
                .filter(column -> !Objects.equals(now.get(column), then.get(column))
                        && Rows.castChangesAny(
                                Sql.of("?", live.name()),
                                column,
                                requireNonNull(now.get(column)),
                                requireNonNull(then.get(column)),
                                session))
                .map(column -> Note.risk("The earlier table has " + column + " as " + then.get(column)
                        + ". Undo would keep the newer rows, but may change their values in that column."))
                .toList();
    }

    /** Rebuilds the partitions that got rows, less one row for each that was appended. */
    Noted<List<Step>> reverseAppend(RowFacts.MoveRows facts) {
        var notes = new ArrayList<Note>();
        TableName name = facts.names().name();
        String change = nameOf(facts, "append");
        String added = isRepair(facts) ? "The rows that were put back" : "The appended rows";
        String cannot = added + " cannot be taken out of " + name;
        Optional<FoundTable> owner = FoundTable.at(name, facts.uuid(), session);
        if (owner.isEmpty()) {
            throw new Refusal(
                    name + " has been dropped, renamed or replaced since the " + change + ".",
                    "Undo that later change first.");
        }
        FoundTable live =
                FoundTable.required(Rows.holderOf(name, owner.orElseThrow().definition()), session);
        if (!Rows.keepTheirValues(live.definition())) {
            throw new Refusal(
                    cannot + ": its merges or its TTL change rows, so they cannot be found again.",
                    "Replace the table, or its partitions, from a backup.");
        }
        var earlier = new WorkTables(facts.work());
        FoundTable appended = FoundTable.at(earlier.restored(), session)
                .orElseThrow(() -> new Refusal(
                        cannot + ": the server has no copy by which to tell them from the others.",
                        isRepair(facts)
                                ? "It has been purged."
                                : "It has been purged, or the append was made by Steward 0.1.0."));
        requireSameStructure(live, appended, change);
        boolean inParts = live.definition().isMergeTree();
        if (!facts.signature().isEmpty()
                && Rows.mutationIn(Rows.signature(live.name(), live.definition(), session))
                        > Rows.mutationIn(facts.signature())) {
            notes.add(Note.risk("Rows of " + name + " have been changed or deleted since the " + change + ". " + added
                    + " stay if their values were changed."));
        }
        List<String> partitions =
                facts.partitions().stream().filter(id -> !id.isEmpty()).toList();
        if (!inParts && (live.definition().uuid() == null || !live.name().equals(name))) {
            throw new Refusal(cannot + ", because it cannot be swapped.", "Replace it from a backup.");
        }
        SerialQuorum.whyUnsafe(live, partitions, session).map(Note::risk).ifPresent(notes::add);
        notes.add(Note.info(added + " are taken out of " + name
                + ". All other rows stay, including those that have been inserted since the " + change + "."));
        return new Noted<>(subtracting(name, live, partitions, earlier, appended.name(), isRepair(facts)), notes);
    }

    /** A repair has added whole keys to a table whose merges combine rows. If it was cut off, it is completed first. */
    private Noted<List<Step>> reverseRepairOfKeys(Replacement done, FoundTable live) {
        TableName name = done.names().name();

        var steps = new ArrayList<Step>();
        if (WorkTables.exists(done.work().snapshot(), session)
                || FoundTable.required(done.old(), session).attached()) {
            steps.addAll(done.finishing(live.definition(), List.of(), guard));
        }
        steps.addAll(
                subtracting(name, live, done.scope(), done.work(), done.work().putBack(), true));
        var notes = new ArrayList<Note>();
        SerialQuorum.whyUnsafe(live, done.scope(), session).map(Note::risk).ifPresent(notes::add);
        String risk = name
                + " has been written to since the repair. If a newer row of a repaired key has changed none of that key's values, Steward cannot see it, and undo would take it out too.";
        String outcome = "The rows that were put back are taken out of " + name
                + ". All that has been inserted since the repair stays.";
        notes.add(canHideAnInsert(live.definition()) ? Note.risk(risk) : Note.info(outcome));
        return new Noted<>(steps, notes);
    }

    /** An aggregate such as max may stay the same when a row is merged into it. A count never does. */
    private static boolean canHideAnInsert(Definition table) {
        Collection<String> types = Rows.storedTypes(table).values();
        return types.stream().noneMatch(type -> type.matches("AggregateFunction\\((count|avg)[,)].*"))
                && (TableEngine.of(table).plainName().startsWith("Coalescing")
                        || types.stream().anyMatch(type -> type.matches("(Simple)?AggregateFunction\\((?!sum,).*")));
    }

    /** Rebuilds these partitions without the rows of the copy, and then drops the copies of the earlier work. */
    private List<Step> subtracting(
            TableName name,
            FoundTable live,
            List<String> partitions,
            WorkTables earlier,
            TableName copy,
            boolean ofRepair) {
        boolean inParts = live.definition().isMergeTree();
        UUID uuid = UUID.randomUUID();
        var names = new SwapNames(name, AsideNames.in(AsideNames.DATABASE, uuid), OnCluster.NONE);
        DeactivationState built = DeactivationState.known(uuid);
        var kept = ReplacementFacts.LiveRows.KEPT;
        var back = Replacement.of(WorkTables.fresh(), names, live, built, inParts ? partitions : null, kept, false);
        var steps = new ArrayList<>(back.takingSnapshot(live.definition(), guard, session));
        Definition shape = inParts ? WorkTables.movableShapeFor(live.definition(), session) : live.definition();
        steps.add(new SubtractRows(back, live.definition(), shape, copy, ofRepair));
        steps.addAll(back.publishing(
                ReplacementPreconditions.of(name, live.definition(), live.definition(), List.of(), dependents), guard));
        steps.add(new DropCopies(earlier, false));
        return steps;
    }

    private boolean isRepair(RowFacts step) {
        return UnfinishedRepairs.hasStaged(step.names().aside(), journal);
    }

    private String nameOf(RowFacts step, String unlessRepair) {
        return isRepair(step) ? "repair" : unlessRepair;
    }

    private boolean canKeepLaterRows(Replacement done, FoundTable live, Definition returning) {
        return (Rows.keepTheirValues(live.definition())
                        || (Rows.areReplaced(live.definition()) && !Ttls.changeValuesOf(live.definition())))
                && (returning.isMergeTree()
                        || !dependents.anyFiresOn(ObjectId.of(done.names().name())))
                && FoundTable.at(done.work().restored(), session)
                        .filter(copy -> Rows.storedTypes(copy.definition()).equals(Rows.storedTypes(live.definition())))
                        .isPresent();
    }

    private static void requireSameStructure(FoundTable live, FoundTable aside, String change) {
        if (!Rows.storedTypes(live.definition()).equals(Rows.storedTypes(aside.definition()))
                || (live.definition().isMergeTree()
                        && !indicesOf(live.definition()).equals(indicesOf(aside.definition())))) {
            throw new Refusal(
                    "The columns or indices of " + live.name() + " have been altered since the " + change
                            + ", so the earlier rows no longer fit the table.",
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
