package dev.steward.restore.recovery;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.AccessFacts;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.RestoreFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.account.AccountReversal;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.restore.step.CheckCluster;
import dev.steward.restore.step.DropCopies;
import dev.steward.restore.step.JoinReplicas;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.WorkDatabase;
import dev.steward.restore.step.WorkTableStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.aside.DetachAside;
import dev.steward.restore.step.aside.SetAside;
import dev.steward.restore.step.create.DropEmptyColumn;
import dev.steward.restore.step.load.MoveRows;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.rows.Rows;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes back a restore, or the undoing of one. It goes by what the server holds now, and drops nothing that was ever live. */
public final class RestoreUndo {
    private final JournalEntry entry;
    private final Session session;
    private final LiveGuard guard = new LiveGuard();
    private final HalfwayChanges halfway;
    private final List<JournalEntry> attempts;
    private final ObjectUndo objects;
    private final RowUndo rows;
    private final boolean isRepair;
    private final boolean isFinishedLater;

    /** The tables that an earlier attempt at this undo has begun to take back. */
    private final Set<TableName> begun = new HashSet<>();

    private final List<Refusal> impossible = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private boolean accountsReverted;

    private RestoreUndo(JournalEntry entry, Journal.Contents journal, Session session) {
        this.entry = entry;
        this.session = session;
        Set<ObjectId> reverted = entry.factsOf(RestoreFacts.class)
                .flatMap(facts -> facts.subject().stream())
                .collect(toSet());
        var dependents = new Dependents(session, reverted);
        halfway = new HalfwayChanges(journal, guard, session);
        attempts = UnfinishedEntries.in(journal, session.serverId()).stream()
                .filter(attempt -> entry.id().equals(attempt.undoes()))
                .toList();
        objects = new ObjectUndo(entry, !attempts.isEmpty(), dependents, session);
        isRepair = UnfinishedRepairs.isOrFinishesRepair(entry, journal);
        isFinishedLater = journal.isFinishedLater(entry);
        rows = new RowUndo(journal, session, guard, dependents);
    }

    /** A plain undo passes over an entry that only opens or closes what is set aside, or starts the TTLs at the end of a restore. */
    public static Reversal reversal(Journal journal) {
        return new Reversal(
                RestoreFacts.class::isInstance,
                (entry, session, job) -> plan(entry, journal.read(), session),
                entry -> AsideTable.isOpeningOrClosing(entry)
                        || entry.hasOnly(PreparationFacts.ReleaseTtl.class::isInstance));
    }

    static Plan plan(JournalEntry entry, Journal.Contents journal, Session session) {
        return new RestoreUndo(entry, journal, session).plan();
    }

    private Plan plan() {
        // The remark of such a step says that the column has stayed.
        if (entry.steps().stream()
                .anyMatch(step -> step.facts() instanceof PreparationFacts.DropColumn
                        && step.isDone()
                        && step.remark().isEmpty())) {
            throw new Refusal(
                    "This undo has dropped a column, so it cannot be taken back.",
                    "To get the column back, repair it again.");
        }
        attempts.forEach(this::continueWith);
        attempts.forEach(attempt -> steps.addAll(halfway.discarding(attempt, any -> true)));
        for (int index = entry.steps().size() - 1; index >= 0; index--) {
            StepRecord step = entry.steps().get(index);
            if (step.mayHaveRun()) {
                ((RestoreFacts) step.facts()).undo(new StepUndo(step));
            }
        }
        if (steps.isEmpty() && !impossible.isEmpty()) {
            throw impossible.get(0);
        }
        steps.addAll(halfway.discarding(entry, any -> true));
        steps.addAll(followingOtherReplicas());
        impossible.forEach(refusal -> notes.add(Note.risk(refusal.problem())));
        notes.add(Note.info(summary()));
        steps.stream()
                .filter(step -> step instanceof SetAside || step instanceof WorkTableStep)
                .findFirst()
                .map(first -> first instanceof SetAside aside ? aside.names().cluster() : OnCluster.NONE)
                .ifPresent(cluster -> steps.add(0, new WorkDatabase(cluster)));
        List<Note> shown = notes.stream().distinct().toList();
        Plan plan = new Plan(entry.title(), session.serverId(), CheckCluster.after(steps), shown)
                .guardedBy(guard)
                .settling(attempts.stream().map(JournalEntry::id).toList());
        return impossible.isEmpty() ? plan : plan.leaving(impossible.get(0));
    }

    private String summary() {
        if (steps.isEmpty()) {
            return "Nothing is left to undo of entry " + entry.id() + " (" + entry.title() + ").";
        }
        if (isRepair) {
            return "The repaired partitions are set aside as they are now, until you purge them.";
        }
        return entry.hasOnly(AccessFacts.class::isInstance)
                ? "Accounts that the restore has created are dropped. The others get their earlier grants and settings back."
                : "No table that was ever live is dropped: what was restored is set aside.";
    }

    /** Another replica takes these rows back. The undo is done only when this one has followed. */
    private List<JoinReplicas> followingOtherReplicas() {
        return entry.factsOf(PreparationFacts.JoinReplicas.class)
                .filter(any -> !isFinishedLater)
                .flatMap(joined -> Stream.ofNullable(joined.uuid()))
                .flatMap(uuid -> FoundTable.by(uuid, session).stream())
                .filter(table -> !objects.isLeaving(table.name()))
                .map(table -> new JoinReplicas(table.name(), null))
                .toList();
    }

    private void continueWith(JournalEntry attempt) {
        // The attempt may first have completed the entry's own replacement, which takes nothing back.
        Set<Optional<UUID>> own =
                entry.factsOf(RowFacts.Replacing.class).map(RowFacts::workId).collect(toSet());
        attempt.factsOf(RowFacts.Replacing.class)
                .filter(recorded -> !own.contains(recorded.workId()))
                .filter(recorded -> Replacement.recordedIn(recorded).hasBegun(session))
                .forEach(recorded -> begun.add(recorded.names().name()));
        halfway.begunBy(attempt, any -> true).forEach(change -> steps.addAll(change.finishing()));
    }

    private void add(Noted<List<Step>> planned) {
        steps.addAll(planned.addingTo(notes));
    }

    private final class StepUndo implements RestoreFacts.Undoer {
        private final StepRecord step;

        StepUndo(StepRecord step) {
            this.step = step;
        }

        @Override
        public void revertAccounts() {
            if (!accountsReverted) {
                accountsReverted = true;
                add(AccountReversal.of(entry, objects::isLeaving, session));
            }
        }

        @Override
        public void keepDatabase() {
            notes.add(Note.info("Databases that were created stay."));
        }

        @Override
        public void setAside(TableName name, @Nullable UUID uuid, OnCluster cluster) {
            add(objects.setAside(name, known(uuid), cluster));
        }

        @Override
        public void bringBack(ObjectFacts.SetAside facts) {
            known(facts.outgoing().uuid());
            steps.addAll(objects.bringBack(facts.names(), facts.outgoing()));
        }

        @Override
        public void close(ObjectFacts.OpenAside facts) {
            Optional.of(new DetachAside(facts.names(), facts.outgoing(), null))
                    .filter(detach -> detach.isDue(session))
                    .ifPresent(steps::add);
        }

        @Override
        public void revertQuery(ObjectFacts.ModifyView facts) {
            add(objects.revertQuery(known(facts.uuid()), facts));
        }

        @Override
        public void dropColumn(ObjectFacts.AddColumn facts) {
            FoundTable.by(known(facts.uuid()), session)
                    .filter(table -> Rows.storedColumns(table.definition()).contains(facts.column()))
                    .ifPresent(table -> {
                        steps.add(new DropEmptyColumn(table, facts.column()));
                        notes.add(Note.info("The column " + facts.column() + " is dropped from " + table.name()
                                + " again, unless newer rows have values in it."));
                    });
        }

        @Override
        public void revertGlobal(ObjectKind kind, String name, String before, String digest, OnCluster cluster) {
            add(objects.revertGlobal(kind, name, before, digest, cluster));
        }

        @Override
        public void revertReplacement(RowFacts.Replacing facts) {
            Replacement done = Replacement.recordedIn(facts);
            SwapNames names = done.names();
            if (begun.contains(names.name())) {
                halfway.keep(names.aside());
                halfway.keep(done.work());
                steps.add(new DropCopies(done.work(), false));
                return;
            }
            known(done.outgoing().uuid());
            Optional<FoundTable> live = FoundTable.at(done.holder(), session);
            if (done.isSwap() && (live.isEmpty() || done.outgoing().is(live))) {
                steps.addAll(objects.bringBack(names, done.outgoing()));
                return;
            }
            if (!done.isSwap() && !done.hasBegun(session) && step.status() == StepRecord.Status.UNKNOWN) {
                return;
            }
            known(done.liveState().uuid());
            if (!done.liveState().is(live)) {
                throw new Refusal(
                        names.name() + " has been replaced again since this entry.",
                        "Undo that replacement first. The earlier rows are in " + done.old() + ".");
            }
            objects.requireAside(names.at(done.old()), done.oldState());
            halfway.keep(names.aside());
            add(rows.reverse(facts));
        }

        /** An append that was cut off is completed first, so that all its rows can be subtracted. */
        @Override
        public void revertAppend(RowFacts.MoveRows facts) {
            var work = new WorkTables(facts.work());
            if (begun.contains(facts.names().name())) {
                halfway.keep(work);
                steps.add(new DropCopies(work, false));
                return;
            }
            Optional<List<Step>> finishing =
                    step.isDone() ? Optional.of(List.of()) : halfway.finishingMove(entry, step, facts);
            try {
                finishing.ifPresent(rest -> {
                    halfway.keep(facts.names().aside());
                    halfway.keep(work);
                    Noted<List<Step>> subtracting = rows.reverseAppend(facts);
                    rest.stream().filter(MoveRows.class::isInstance).forEach(steps::add);
                    add(subtracting);
                });
            } catch (Refusal refusal) {
                impossible.add(refusal);
            }
        }

        private UUID known(@Nullable UUID uuid) {
            if (uuid == null) {
                throw new Refusal(
                        "The journal has no UUID for the step \"" + step.description()
                                + "\", so Steward cannot tell its object from a later one of the same name.",
                        "Rename or drop the object by hand.");
            }
            return uuid;
        }
    }
}
