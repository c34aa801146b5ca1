package dev.steward.restore.recovery;

import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.history.RecordedExchanges;
import dev.steward.restore.history.RecordedLoad;
import dev.steward.restore.history.RecordedMove;
import dev.steward.restore.step.DropCopies;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.aside.DetachAside;
import dev.steward.restore.step.aside.DropAside;
import dev.steward.restore.step.load.MoveRows;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/** What recorded restores and undos have left halfway. How far each change came is found on the server, by UUID. */
final class HalfwayChanges {
    private final Journal.Contents journal;
    private final Session session;
    private final LiveGuard guard;
    private final Dependents dependents;

    /** The staged tables and the work tables that a begun change, or the plan that is being made, still needs. */
    private final Set<Object> needed = new HashSet<>();

    /**
     * A change to a live object that has begun.
     *
     * @param source the identity of the backup's rows that it brings, if any
     * @param finishing the steps that are left
     */
    record Begun(TableName name, String source, List<Step> finishing) {}

    HalfwayChanges(Journal.Contents journal, LiveGuard guard, Session session) {
        this.journal = journal;
        this.session = session;
        this.guard = guard;
        dependents = new Dependents(session, Set.of());
    }

    /** The changes to these objects that the entry has begun and not ended. */
    List<Begun> begunBy(JournalEntry entry, Predicate<TableName> concerned) {
        Map<TableName, String> sources = RecordedLoad.allOf(entry).stream()
                .collect(toMap(recorded -> recorded.names().aside(), RecordedLoad::identity));
        var begun = new ArrayList<Begun>();
        for (StepRecord step : entry.steps()) {
            SwapNames names = step.facts().swapNames().orElse(null);
            if (names != null && concerned.test(names.name())) {
                finishing(entry, step, names).ifPresent(steps -> {
                    keep(names.aside());
                    step.facts().workId().map(WorkTables::new).ifPresent(this::keep);
                    begun.add(new Begun(names.name(), sources.getOrDefault(names.aside(), ""), steps));
                });
            }
        }
        return begun;
    }

    void keep(TableName staged) {
        needed.add(staged);
    }

    void keep(WorkTables work) {
        needed.add(work);
    }

    /** Drops what an entry has prepared for these objects and never made live. Asked once {@link #begunBy} has been. */
    List<Step> discarding(JournalEntry entry, Predicate<TableName> concerned) {
        var steps = new ArrayList<Step>();
        Map<TableName, UUID> staged = new HashMap<>(RecordedLoad.createdBy(entry));
        RecordedLoad.allOf(entry)
                .forEach(recorded -> staged.put(recorded.names().aside(), recorded.uuid()));
        for (StepRecord step : entry.steps()) {
            if (!(step.facts() instanceof RowFacts publishing)
                    || step.isDone()
                    || !concerned.test(publishing.names().name())
                    || isResumedLater(publishing.names().aside(), entry)) {
                continue;
            }
            SwapNames names = publishing.names();
            Optional<WorkTables> work = publishing.workId().map(WorkTables::new);
            if (!hasHappened(entry, step) && work.filter(needed::add).isPresent()) {
                DropCopies.left(work.orElseThrow(), session).ifPresent(steps::add);
            }
            UUID built = staged.get(names.aside());
            FoundTable.at(names.aside(), built, session)
                    .filter(found -> built != null && needed.add(names.aside()))
                    .ifPresent(found -> steps.add(
                            RecordedExchanges.mayHaveBegun(names.aside(), journal)
                                    ? new DetachAside(names, DeactivationState.of(found.definition()), null)
                                    : DropAside.discarding(found, names.cluster())));
        }
        return steps;
    }

    /** What completes a move that has begun. Empty if no row has left the staged table, or its target is gone. */
    Optional<List<Step>> finishingMove(JournalEntry entry, StepRecord step, RowFacts.MoveRows facts) {
        SwapNames names = facts.names();

        var work = new WorkTables(facts.work());
        Optional<FoundTable> staged = FoundTable.at(names.aside(), session);
        Optional<FoundTable> target = FoundTable.at(names.name(), facts.uuid(), session);
        if (target.isEmpty() || !hasHappened(entry, step)) {
            return Optional.empty();
        }
        Definition live = target.orElseThrow().definition();
        TableName holder = Rows.holderOf(names.name(), live);
        guard.lock(holder);
        Definition storage =
                staged.orElseGet(() -> FoundTable.required(holder, session)).definition();
        List<String> partitions = PartList.of(names.aside(), List.of(), session).partitions();
        var move = new MoveRows(names, storage, live, partitions, facts.appending(), work);
        var steps = new ArrayList<Step>();
        if (staged.isPresent() || WorkTables.exists(work.snapshot(), session)) {
            steps.add(move);
        }
        if (facts.appending() && move.detachStep().isDue(session)) {
            steps.add(move.detachStep());
        }
        return Optional.of(steps);
    }

    private Optional<List<Step>> finishing(JournalEntry entry, StepRecord step, SwapNames names) {
        if (step.facts() instanceof RowFacts.Replacing recorded) {
            Replacement replacement = Replacement.recordedIn(recorded);
            Optional<FoundTable> live = FoundTable.at(replacement.holder(), session);
            if (isDetached(entry, replacement.old(), step)
                    || !replacement.liveState().is(live)
                    || !replacement.hasBegun(session)) {
                return Optional.empty();
            }
            List<TableName> dictionaries = dependents.dictionariesOn(ObjectId.of(names.name()));
            return Optional.of(replacement.finishing(live.orElseThrow().definition(), dictionaries, guard));
        }
        if (step.facts() instanceof RowFacts.MoveRows move) {
            return isDetached(entry, new WorkTables(move.work()).restored(), step)
                    ? Optional.empty()
                    : finishingMove(entry, step, move);
        }
        if (step.facts() instanceof ObjectFacts.SetAside renamed) {
            return Optional.of(new DetachAside(names, renamed.outgoing(), null))
                    .filter(detach -> !isDetached(entry, names.aside(), step) && detach.isDue(session))
                    .map(List::of);
        }
        return Optional.empty();
    }

    /** Whether a change has come to its end. That is its hiding of what it has set aside, where the entry has such a step. */
    private static boolean isDetached(JournalEntry entry, TableName aside, StepRecord change) {
        return entry.steps().stream()
                .filter(step -> step.facts() instanceof PreparationFacts.DetachAside
                        && step.facts().usesAside(aside))
                .findFirst()
                .orElse(change)
                .isDone();
    }

    private boolean hasHappened(JournalEntry entry, StepRecord step) {
        if (!(step.facts() instanceof RowFacts.MoveRows move)) {
            return step.facts() instanceof RowFacts.Replacing recorded
                    && Replacement.recordedIn(recorded).hasBegun(session);
        }
        // A new object is created only once its rows are all staged, and then waits for them.
        return new RecordedMove(entry, step, move).hasMovedRows(session)
                || (!move.appending()
                        && move.uuid() != null
                        && FoundTable.at(move.names().name(), move.uuid(), session)
                                .isPresent());
    }

    /** A repeat goes on with the staged table under the same name, and may have begun to move its rows. */
    private boolean isResumedLater(TableName staged, JournalEntry entry) {
        return journal.entries().stream()
                .filter(later -> later.startedAt().isAfter(entry.startedAt())
                        && !journal.isUndone(later)
                        && later.status() != JournalEntry.Status.DONE)
                .flatMap(later -> later.steps().stream())
                .anyMatch(step -> step.hasBegun() && step.facts().usesAside(staged));
    }
}
