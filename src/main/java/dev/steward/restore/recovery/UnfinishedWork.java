package dev.steward.restore.recovery;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.AccessFacts;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.journal.facts.RestoreFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.restore.history.RecordedExchanges;
import dev.steward.restore.history.RecordedLoad;
import dev.steward.restore.step.CheckCluster;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.aside.DropAside;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.create.PublishTable;
import dev.steward.restore.step.create.ReconnectView;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.restore.step.replace.ReplacementPreconditions;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.Replication;
import dev.steward.table.SwapNames;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Plans the finishing of a restore or an undo that was left halfway. */
public final class UnfinishedWork {

    private final JournalEntry entry;
    private final Journal journal;
    private final Session session;
    private final LiveGuard guard = new LiveGuard();
    private final HalfwayChanges halfway;
    private final Dependents dependents;
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();

    private UnfinishedWork(JournalEntry entry, Journal journal, Session session) {
        this.entry = entry;
        this.journal = journal;
        this.session = session;
        halfway = new HalfwayChanges(journal.read(), guard, session);
        dependents = new Dependents(session, Set.of());
    }

    /** Completes each change whose rows are on the server. What is not there needs the backup again, and keeps the entry open. */
    public static Plan finish(JournalEntry entry, Journal journal, Server server, Job job) {
        job.begin("Looking at what was done");
        Session session = server.pinnedSession(job);
        return entry.nodes().isEmpty()
                ? finish(entry, journal, session)
                : new UnfinishedCluster(entry, journal.read(), session)
                        .finish((part, node) -> finish(part, journal, node));
    }

    private static Plan finish(JournalEntry entry, Journal journal, Session session) {
        if (entry.factsOf(ServerSideFacts.Restore.class).anyMatch(restore -> restore.staged() == null)) {
            throw new Refusal(
                    "The server was restoring that database alone, so Steward cannot finish the work. Its tables may lack the backup's rows.",
                    Remedy.of("Undo that restore, and then restore again.", Action.UNDO_ENTRY, entry.id()));
        }
        if (entry.undoes() == null && entry.hasUnfinished(AccessFacts.class)) {
            throw new Refusal(
                    "That restore stopped before it had restored all accounts, which needs the backup.",
                    Remedy.of("Run the restore again, or undo it.", Action.UNDO_ENTRY, entry.id()));
        }
        Journal.Contents contents = journal.read();
        return contents.entries().stream()
                .filter(undone -> undone.id().equals(entry.undoes()))
                .findFirst()
                .map(undone -> RestoreUndo.plan(undone, contents, session).undoing(undone))
                .orElseGet(() -> UnfinishedRepairs.isRepair(entry)
                        ? UnfinishedRepairs.finish(entry, contents, session)
                        : new UnfinishedWork(entry, journal, session).plan());
    }

    /** The objects whose steps an entry has not all done. */
    static Set<ObjectId> openIn(JournalEntry entry) {
        return entry.unfinished(RestoreFacts.class)
                .flatMap(facts -> facts.subject().stream())
                .filter(id -> !AsideNames.matches(id.name()))
                .collect(toSet());
    }

    private Plan plan() {
        List<HalfwayChanges.Begun> begun = halfway.begunBy(entry, any -> true);
        begun.forEach(change -> steps.addAll(change.finishing()));
        Set<TableName> finished = begun.stream().map(HalfwayChanges.Begun::name).collect(toSet());
        Map<TableName, RecordedLoad> loads = RecordedLoad.allOf(entry).stream()
                .collect(toMap(recorded -> recorded.names().aside(), recorded -> recorded));
        var undone = new TreeSet<ObjectId>(uncreated());
        for (RestoreFacts facts : entry.unfinished(RestoreFacts.class).toList()) {
            RecordedLoad load =
                    facts.swapNames().map(names -> loads.get(names.aside())).orElse(null);
            facts.subject()
                    .filter(id -> id.isTable() && !finished.contains(id.table()) && !continueWith(facts, load))
                    .ifPresent(undone::add);
        }

        var left = new ArrayList<>(strandedRows(entry, session));
        if (!undone.isEmpty()) {
            String work = entry.factsOf(ObjectFacts.Undrop.class).findAny().isPresent() ? "undrop" : "restore";
            String problem = "The " + work + " stopped before it had restored " + Amounts.some(List.copyOf(undone))
                    + ", and needs the backup to go on.";
            if (steps.isEmpty()) {
                throw new Refusal(
                        problem, Remedy.of("Run the " + work + " again, or undo it.", Action.UNDO_ENTRY, entry.id()));
            }
            left.add(new Failure(problem, "Run the " + work + " again."));
        }
        left.forEach(work -> notes.add(Note.warning(work)));
        if (undone.isEmpty()) {
            CheckCluster.of(entry.steps().stream().map(StepRecord::facts).toList())
                    .ifPresent(steps::add);
        }
        String title = (undone.isEmpty() ? "Finish: " : "Continue: ") + entry.title();
        var plan = new Plan(title, session.serverId(), steps, notes)
                .guardedBy(guard)
                .settling(undone.isEmpty() ? List.of(entry.id()) : List.of());
        return Failure.together(left).map(plan::leaving).orElse(plan);
    }

    /** Adds the steps that complete a step which has not begun or has fully happened. Returns false if that needs the backup. */
    private boolean continueWith(RestoreFacts step, @Nullable RecordedLoad load) {

        if (step instanceof RowFacts.Replacing recorded) {
            boolean carriesLateRows =
                    !(step instanceof RowFacts.Swap swap) || swap.lateRows() == RowFacts.LateRows.CARRIED;
            return carriesLateRows
                    && (load == null || load.isReady(journal))
                    && restart(Replacement.recordedIn(recorded));
        }
        if (step instanceof RowFacts.Publish publish) {
            SwapNames names = publish.names();
            if (load != null
                    && !awaitsView(names.name())
                    && load.isReady(journal)
                    && load.findStaged(session).isPresent()
                    && new LiveSchema(session).database(names.database()).isPresent()) {
                steps.addAll(ReconnectView.allFor(names.name(), dependents, names.cluster(), session));
                return steps.add(new PublishTable(names, load.uuid()));
            }
            return FoundTable.at(names.name(), publish.uuid(), session).isPresent();
        }
        if (step instanceof ObjectFacts.ModifyView modify) {
            return FoundTable.at(modify.name(), session)
                    .filter(view -> !view.definition().body().equals(modify.before()))
                    .isPresent();
        }
        return !(step instanceof RowFacts.MoveRows || step instanceof ObjectFacts.SetAside);
    }

    /** A table must not appear before its materialized views, which would miss the first inserts. */
    private boolean awaitsView(TableName table) {
        return entry.factsOf(PreparationFacts.CheckViewQuery.class)
                .anyMatch(check -> check.source().equals(table)
                        && FoundTable.at(check.view().table(), session).isEmpty());
    }

    /** Live rows that are kept are copied into a new staged table, because the insert into the old one may still be running. */
    private boolean restart(Replacement recorded) {
        Optional<FoundTable> found = FoundTable.at(recorded.holder(), session);
        Optional<FoundTable> staged = FoundTable.at(recorded.names().aside(), session);
        if (recorded.outgoing().uuid() == null
                || recorded.incoming().uuid() == null
                || !recorded.outgoing().is(found)
                || !recorded.incoming().is(staged)) {
            return false;
        }
        Definition live = found.orElseThrow().definition();
        Definition wanted = staged.orElseThrow().definition();
        TableName name = recorded.names().name();
        Replacement replacement = recorded;
        steps.addAll(recorded.takingSnapshot(live, guard, session));
        if (recorded.liveRows() == ReplacementFacts.LiveRows.KEPT) {
            UUID uuid = UUID.randomUUID();
            replacement =
                    recorded.stagedAt(AsideNames.in(recorded.names().aside().database(), uuid), uuid);
            ObjectId id = ObjectId.of(replacement.names().aside());
            Definition own = Replication.fit(wanted, null, uuid, false);
            steps.add(CreateObject.of(id, own, uuid, recorded.names().cluster(), true, null, session));
            steps.add(replacement.carrying(live, wanted));
        } else if (recorded.liveRows() == ReplacementFacts.LiveRows.LEAVE) {
            notes.add(Note.warning("The rows that "
                    + (recorded.scope().isEmpty() ? "" : "the partitions " + Amounts.some(recorded.scope()) + " of ")
                    + name + " had when that restore began leave the table, and are set aside."));
        }
        List<LiveObject> readers = recorded.acceptsLoss() ? List.of() : dependents.of(ObjectId.of(name));
        var expected = ReplacementPreconditions.of(name, live, wanted, readers, dependents);
        steps.addAll(replacement.publishing(expected, guard));
        if (!replacement.equals(recorded)
                && !RecordedExchanges.mayHaveBegun(recorded.names().aside(), journal.read())) {
            steps.add(
                    DropAside.discarding(staged.orElseThrow(), recorded.names().cluster()));
        }
        return true;
    }

    /** The objects that are still missing. This goes by name: if any object has the name now, there is nothing left to create. */
    private Set<ObjectId> uncreated() {
        Set<ObjectId> planned = entry.unfinished(ObjectFacts.CreateObject.class)
                .flatMap(creation -> creation.subject().stream())
                .collect(toCollection(HashSet::new));
        openIn(entry).stream().filter(ObjectId::isGlobal).forEach(planned::add);
        planned.removeAll(new LiveSchema(session).definitions(planned).keySet());
        return planned;
    }

    /** A swap by Steward 0.1.0 kept nothing by which the rows that came late could be told from the others. */
    static List<Failure> strandedRows(JournalEntry entry, Session session) {
        return entry.factsOf(RowFacts.Swap.class)
                .filter(swap -> swap.lateRows() == RowFacts.LateRows.STRANDED)
                .map(Replacement::recordedIn)
                .filter(swap -> swap.hasBegun(session))
                .map(swap -> new Failure(
                        "Rows that were inserted into " + swap.names().name() + " during an earlier restore may be in "
                                + swap.old() + ".",
                        "To make that table live again, undo entry " + entry.id() + "."))
                .toList();
    }
}
