package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Change;
import dev.steward.journal.Guard;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Plans a restore. What is missing is created; what differs is replaced only on request, and then set aside. */
public final class RestorePlanner {
    private final RestoreRequest request;
    private final Backup backup;
    private final Session session;
    private final LiveSchema schema;
    private final Graph graph;
    private final Job job;
    private final List<Note> notes = new ArrayList<>();

    private RestorePlanner(RestoreRequest request, Session session, Job job) {
        this.request = request;
        this.backup = request.backup();
        this.session = session;
        this.schema = new LiveSchema(session);
        this.graph = new Graph(backup);
        this.job = job;
    }

    public static Plan plan(RestoreRequest request, Journal journal, ScratchSpace space, Server server, Job job) {
        job.begin("Planning the restore");
        return new RestorePlanner(request, server.pinnedSession(job), job).plan(journal, space.engine());
    }

    private Plan plan(Journal journal, ScratchEngine scratch) {
        checkCompleteness();
        request.objects().forEach(id -> RestoreRequest.requireHeld(backup, id));
        Map<ObjectId, Wanted> wanted = compare(withNeeds());
        var rows = new RowPlanner(request, journal, scratch, session, notes);
        wanted.replaceAll((id, object) -> rows.withRows(object));
        var steps = new ArrayList<Step>(rows.finishing());
        steps.addAll(Unfinished.tidyingFor(wanted, journal, session, notes));
        List<Wanted> open = wanted.values().stream()
                .filter(object -> object.presence() != Presence.IDENTICAL)
                .toList();
        requireConsent(open);
        var losses = new Losses(request.allows(RestoreRequest.Consent.LOSS), notes);
        open.stream().filter(Wanted::isCopy).forEach(copy -> losses.ofCopy(copy, backup.definitionOf(copy.source())));

        var needs = new HashMap<ObjectId, Set<ObjectId>>();
        open.forEach(object -> needs.put(object.target(), needsOf(object)));
        List<List<ObjectId>> levels = Graph.levels(needs);
        Map<ObjectId, Definition> outside = schema.definitions(needs.values().stream()
                .flatMap(Set::stream)
                .filter(id -> !wanted.containsKey(id))
                .collect(toSet()));
        open.forEach(object -> requireAvailable(
                object,
                requireNonNull(needs.get(object.target())),
                id -> wanted.containsKey(id) || outside.containsKey(id)));

        var dependents = new Dependents(session, wanted.keySet());
        Set<ObjectId> held = request.allows(RestoreRequest.Consent.STREAMS)
                ? Set.of()
                : Streams.heldBack(levels, needs, wanted, outside, dependents);
        var factory = new StepFactory(request, session, wanted, dependents, journal, notes);
        levels.forEach(level -> steps.addAll(factory.stepsFor(level.stream()
                .filter(id -> !held.contains(id))
                .map(id -> requireNonNull(wanted.get(id)))
                .toList())));
        List<ObjectId> heldBack = held.stream().sorted().toList();
        notes.addAll(RestoreNotes.on(
                open.stream().filter(object -> !held.contains(object.target())).toList(),
                wanted.size() - open.size(),
                heldBack,
                request,
                session));

        List<Change> changes = wanted.values().stream()
                .filter(object -> !held.contains(object.target())
                        && (request.objects().contains(object.source()) || object.presence() != Presence.IDENTICAL))
                .map(Wanted::forReview)
                .sorted(Comparator.comparing(Change::kind))
                .toList();
        Guard endingScratch = (applying, work) -> scratch::close;
        // An earlier run may have done it all, and only not have heard so.
        boolean settles = steps.isEmpty()
                && heldBack.isEmpty()
                && Unfinished.entries(journal, session.serverId()).stream()
                        .map(JournalEntry::title)
                        .anyMatch(title()::equals);
        var plan = new Plan(
                (settles ? Plan.FINISHING : "") + title(),
                session.serverId(),
                steps,
                notes,
                changes,
                endingScratch,
                null);
        return heldBack.isEmpty()
                ? plan
                : plan.leaving(
                        new Failure(
                                "Held back, because they would start consuming or refreshing: " + Amounts.some(heldBack)
                                        + ".",
                                "The rest is restored. When these may start, repeat the restore and let them (--start-streams)."));
    }

    private String title() {
        ObjectId first = request.objects().iterator().next();
        ObjectId target = request.renaming().apply(first);
        return "Restore "
                + (request.objects().size() > 1
                        ? Amounts.count(request.objects().size(), "object")
                        : first + (target.equals(first) ? "" : " as " + target))
                + " from " + backup.name();
    }

    private void checkCompleteness() {
        if (backup.summary().isComplete()) {
            return;
        }
        String problem = "Backup " + backup.name() + " is not complete: its state is "
                + backup.summary().state() + ".";
        if (!request.allows(RestoreRequest.Consent.INCOMPLETE_BACKUP)) {
            throw new Refusal(problem, "Use a complete backup, or accept what this one has (--allow-incomplete).");
        }
        notes.add(Note.risk(problem));
    }

    private Set<ObjectId> withNeeds() {
        backup.fetch(request.objects(), job);
        SortedSet<ObjectId> lacking = graph.lacking(request.objects(), candidates -> {
            Set<ObjectId> present = schema.definitions(
                            candidates.stream().map(request.renaming()::apply).toList())
                    .keySet();
            return candidates.stream()
                    .filter(id -> !present.contains(request.renaming().apply(id)))
                    .collect(toSet());
        });
        if (!lacking.isEmpty() && !request.allows(RestoreRequest.Consent.DEPENDENCIES)) {
            throw new Refusal(
                    "What is chosen needs " + Amounts.some(List.copyOf(lacking))
                            + ", which the server does not have either.",
                    "This backup holds that. Choose it too, or all that is needed (--with-dependencies).");
        }
        if (!lacking.isEmpty()) {
            notes.add(Note.info("Also restored, because it is needed: " + Amounts.some(List.copyOf(lacking)) + "."));
        }
        lacking.addAll(request.objects());
        return lacking;
    }

    /** By target, with a database for each table. */
    private Map<ObjectId, Wanted> compare(Set<ObjectId> chosen) {
        var sources = new TreeMap<ObjectId, ObjectId>();
        for (ObjectId source : chosen) {
            ObjectId other = sources.put(request.renaming().apply(source), source);
            if (other != null && source.isTable()) {
                throw new BadInput(
                        other + " and " + source + " would get the same name.", "Restore them under different names.");
            }
        }
        List.copyOf(sources.entrySet()).stream()
                .filter(object -> object.getKey().isTable())
                .forEach(object -> sources.putIfAbsent(
                        ObjectId.ofDatabase(object.getKey().database()),
                        ObjectId.ofDatabase(object.getValue().database())));
        Map<ObjectId, Definition> live = schema.definitions(sources.keySet());
        var wanted = new TreeMap<ObjectId, Wanted>();
        sources.forEach((target, source) -> {
            job.throwIfCancelled();
            Definition present = live.get(target);
            if (present != null && present.kind() == ObjectKind.DATABASE) {
                wanted.put(target, Wanted.of(source, target, present, present, schema));
                return;
            }
            Definition renamed = request.renaming().equals(Renaming.NONE)
                    ? backup.definitionOf(source)
                    : graph.of(source).renamed(request.renaming()::apply);
            Definition definition =
                    request.engines() == null ? renamed : Replication.fit(renamed, request.engines(), null, false);
            wanted.put(target, Wanted.of(source, target, definition, present, schema));
        });
        return wanted;
    }

    private void requireConsent(List<Wanted> open) {
        for (Presence presence : request.allows(RestoreRequest.Consent.REPLACE)
                ? List.<Presence>of()
                : List.of(Presence.DIFFERENT, Presence.OTHER_ROWS)) {
            List<ObjectId> differing = open.stream()
                    .filter(object -> object.presence() == presence && !object.isAppended())
                    .map(Wanted::target)
                    .toList();
            boolean rows = presence == Presence.OTHER_ROWS;
            if (!differing.isEmpty()) {
                throw new Refusal(
                        Amounts.some(differing) + " already exists on the server, "
                                + (rows
                                        ? "and its rows are not known to be those in the backup."
                                        : "with a different definition than in the backup."),
                        "Replace it (--replace), which keeps the live one set aside, "
                                + (rows ? "add to it (--append), " : "") + "or restore under another name (--as).");
            }
        }
    }

    private Set<ObjectId> needsOf(Wanted object) {
        Set<ObjectId> needs = graph.needs(object.source()).stream()
                .map(request.renaming()::apply)
                .filter(id -> !LiveSchema.isBuiltIn(id.database()))
                .collect(toCollection(HashSet::new));
        if (object.target().isTable()) {
            needs.add(ObjectId.ofDatabase(object.target().database()));
        }
        needs.remove(object.target());
        return needs;
    }

    /** A plain view and a dictionary can be created before what they read. */
    private void requireAvailable(Wanted object, Set<ObjectId> needs, Predicate<ObjectId> available) {
        List<ObjectId> absent =
                needs.stream().filter(available.negate()).sorted().toList();
        if (absent.isEmpty()) {
            return;
        }
        String problem = object.target() + " needs " + Amounts.some(absent)
                + ", which is neither on the server nor in the backup.";
        if (object.definition().kind() != ObjectKind.VIEW && object.definition().kind() != ObjectKind.DICTIONARY) {
            throw new Refusal(problem, "Create that first, or leave this one out.");
        }
        notes.add(Note.warning(problem + " It will not work until that is there."));
    }
}
