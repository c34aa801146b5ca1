package dev.steward.restore;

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
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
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

/** Restores and undos that a crash or a failure left halfway. */
public final class UnfinishedWork {
    private static final List<String> KINDS = List.of(
            CreateObject.KIND,
            ExchangeTables.KIND,
            ReplacePartitions.KIND,
            SetAside.KIND,
            LoadRows.KIND,
            MoveRows.KIND,
            ReinstateObject.KIND);

    private final JournalEntry entry;
    private final Journal journal;
    private final Session session;
    private final LiveGuard guard = new LiveGuard();
    private final HalfwayChanges leftovers;
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();

    private UnfinishedWork(JournalEntry entry, Journal journal, Session session) {
        this.entry = entry;
        this.journal = journal;
        this.session = session;
        leftovers = new HalfwayChanges(journal.read(), guard, session);
    }

    /** Those of this server that have been neither finished, repeated nor undone, newest first. */
    public static List<JournalEntry> entries(Journal journal, String serverId) {
        return entries(journal.outline(), serverId);
    }

    /** One whose undo is itself halfway is left out: that undo is what has to be finished. */
    public static List<JournalEntry> entries(Journal.Contents journal, String serverId) {
        var settled = new HashSet<String>();
        var open = new ArrayList<JournalEntry>();
        for (JournalEntry entry : journal.entries()) {
            if (entry.status() == JournalEntry.Status.DONE) {
                settled.addAll(entry.settles());
            } else if (entry.origin().serverId().equals(serverId)
                    && entry.status() != JournalEntry.Status.RUNNING
                    && !journal.isUndone(entry)
                    && entry.mayHaveChanged()
                    && !settled.contains(entry.id())
                    && entry.steps().stream().anyMatch(step -> KINDS.contains(step.kind()))) {
                open.add(entry);
                Optional.ofNullable(entry.undoes()).ifPresent(settled::add);
            }
        }
        return open;
    }

    /** Completes each change whose rows are on the server. What is not there needs the backup again, and keeps the entry open. */
    public static Plan finish(JournalEntry entry, Journal journal, Server server, Job job) {
        job.begin("Looking at what was done");
        Session session = server.pinnedSession(job);
        Journal.Contents contents = journal.read();
        return contents.entries().stream()
                .filter(undone -> undone.id().equals(entry.undoes()))
                .findFirst()
                .map(undone -> RestoreUndo.plan(undone, contents, session).undoing(undone))
                .orElseGet(() -> new UnfinishedWork(entry, journal, session).plan());
    }

    /** The objects whose steps an entry has not all done. */
    static Set<ObjectId> openIn(JournalEntry entry) {
        return entry.steps().stream()
                .filter(step -> step.status() != StepRecord.Status.DONE)
                .map(StepRecord::undoFacts)
                .filter(facts -> (facts.has("table") && !facts.path("staging").asBoolean()) || facts.has("object"))
                .map(facts -> facts.has("object")
                        ? ObjectId.global(
                                ObjectKind.valueOf(facts.path("object").asText())
                                        .group(),
                                facts.path("name").asText())
                        : ObjectId.of(SwapNames.nameIn(facts)))
                .filter(id -> !AsideNames.matches(id.name()))
                .collect(toSet());
    }

    private Plan plan() {
        List<HalfwayChanges.Begun> begun = leftovers.begunBy(entry, any -> true);
        begun.forEach(change -> steps.addAll(change.finishing()));
        Set<TableName> finished = begun.stream().map(HalfwayChanges.Begun::name).collect(toSet());
        Map<TableName, RecordedLoad> loads = RecordedLoad.allOf(entry).stream()
                .collect(toMap(staging -> staging.site().aside(), staging -> staging));
        var undone = new TreeSet<ObjectId>(uncreated());
        for (StepRecord step : entry.steps()) {
            SwapNames site = SwapNames.fromJson(step.undoFacts());
            if (step.status() != StepRecord.Status.DONE
                    && !finished.contains(site.name())
                    && !goOnWith(step, loads.get(site.aside()))) {
                undone.add(ObjectId.of(site.name()));
            }
        }
        var left = new ArrayList<>(strandedByFormat1(entry, session));
        if (!undone.isEmpty()) {
            String problem = "That restore did not get to " + Amounts.some(List.copyOf(undone))
                    + ", for which it needs the backup.";
            if (steps.isEmpty()) {
                throw new Refusal(
                        problem, Remedy.of("Run the restore again, or undo it.", Action.UNDO_ENTRY, entry.id()));
            }
            left.add(new Failure(problem, "Run the restore again."));
        }
        left.forEach(work -> notes.add(Note.warning(work)));
        var plan = new Plan(
                        (undone.isEmpty() ? "Finish: " : "Go on with: ") + entry.title(),
                        session.serverId(),
                        steps,
                        notes,
                        List.of(),
                        guard,
                        null)
                .settling(undone.isEmpty() ? List.of(entry.id()) : List.of());
        return Failure.together(left).map(plan::leaving).orElse(plan);
    }

    /** For a step that has had no effect so far, or all of it. False if it needs the backup. */
    private boolean goOnWith(StepRecord step, @Nullable RecordedLoad load) {
        SwapNames site = SwapNames.fromJson(step.undoFacts());
        if (Replacement.isRecordedIn(step)) {
            return step.undoFacts().has("work")
                    && (load == null || load.isReady(journal))
                    && restart(Replacement.fromJson(step.undoFacts()));
        }
        if (step.kind().equals(PublishTable.KIND)) {
            if (load != null
                    && load.isReady(journal)
                    && load.lying(session).isPresent()
                    && new LiveSchema(session).database(site.name().database()).isPresent()) {
                return steps.add(new PublishTable(site, load.uuid()));
            }
            return DeactivationState.fromJson(step.undoFacts()).is(FoundTable.at(site.name(), session));
        }
        if (step.kind().equals(ModifyQuery.KIND)) {
            return FoundTable.at(site.name(), session)
                    .filter(view -> !view.definition()
                            .body()
                            .equals(step.undoFacts().path("before").asText()))
                    .isPresent();
        }
        return !List.of(MoveRows.KIND, SetAside.KIND).contains(step.kind());
    }

    /** Where the live rows are kept, never in the table that is there: the insert that was cut off may still be running. */
    private boolean restart(Replacement recorded) {
        Optional<FoundTable> found = FoundTable.at(recorded.holder(), session);
        Optional<FoundTable> staged = FoundTable.at(recorded.site().aside(), session);
        if (recorded.outgoing().uuid() == null
                || recorded.incoming().uuid() == null
                || !recorded.outgoing().is(found)
                || !recorded.incoming().is(staged)) {
            return false;
        }
        Definition live = found.orElseThrow().definition();
        Definition wanted = staged.orElseThrow().definition();
        TableName name = recorded.site().name();
        Replacement replacement = recorded;
        steps.addAll(recorded.takingSnapshot(live, guard, session));
        if (recorded.liveRows() == Replacement.LiveRows.KEPT) {
            UUID uuid = UUID.randomUUID();
            replacement =
                    recorded.stagedAt(AsideNames.in(recorded.site().aside().database(), uuid), uuid);
            steps.add(CreateObject.of(
                    ObjectId.of(replacement.site().aside()),
                    Replication.fit(wanted, null, uuid, false),
                    uuid,
                    recorded.site().cluster(),
                    true,
                    null,
                    session));
            steps.add(replacement.carrying(live, wanted));
        } else if (recorded.liveRows() == Replacement.LiveRows.LEAVE) {
            notes.add(Note.warning(
                    "The rows that " + name + " had when that restore began leave the table, and are set aside."));
        }
        var dependents = new Dependents(session, Set.of());
        steps.addAll(replacement.publishing(
                ReplacementPreconditions.of(
                        name,
                        live,
                        wanted,
                        recorded.acceptsLoss() ? List.of() : dependents.of(ObjectId.of(name)),
                        dependents),
                guard));
        if (!replacement.equals(recorded)
                && !RecordedExchanges.mayHaveBegun(recorded.site().aside(), journal.read())) {
            steps.add(DropAside.discarding(staged.orElseThrow(), recorded.site().cluster()));
        }
        return true;
    }

    /** By name: whatever has it now, the restore has nothing more to create there. */
    private Set<ObjectId> uncreated() {
        Set<ObjectId> planned = entry.steps().stream()
                .filter(step -> step.kind().equals(CreateObject.KIND)
                        && step.status() != StepRecord.Status.DONE
                        && !step.undoFacts().path("staging").asBoolean())
                .map(step -> ObjectId.of(SwapNames.nameIn(step.undoFacts())))
                .collect(toCollection(HashSet::new));
        openIn(entry).stream().filter(ObjectId::isGlobal).forEach(planned::add);
        planned.removeAll(new LiveSchema(session).definitions(planned).keySet());
        return planned;
    }

    /** A swap of format 1 kept nothing by which the rows that came late could be told from the others. */
    static List<Failure> strandedByFormat1(JournalEntry entry, Session session) {
        return entry.steps().stream()
                .filter(step -> step.kind().equals(ExchangeTables.KIND)
                        && !step.undoFacts().has("work")
                        && !step.undoFacts().path("late_rows").asText().equals("none"))
                .map(step -> Replacement.fromJson(step.undoFacts()))
                .filter(swap -> swap.hasBegun(session))
                .map(swap -> new Failure(
                        "Rows that were inserted into " + swap.site().name() + " during an earlier restore may be in "
                                + swap.old() + ".",
                        "To make that table live again, undo entry " + entry.id() + "."))
                .toList();
    }
}
