package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Change;
import dev.steward.journal.Guard;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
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
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Plans a restore. What is missing is created; what differs is replaced only on request, and then set aside. */
public final class RestorePlanner {
    private final RestoreRequest request;
    private final Backup backup;
    private final Session session;
    private final LiveSchema schema;
    private final DependencyGraph graph;
    private final Job job;
    private final List<Note> notes = new ArrayList<>();

    private RestorePlanner(RestoreRequest request, Session session, Job job) {
        this.request = request;
        this.backup = request.backup();
        this.session = session;
        this.schema = new LiveSchema(session);
        this.graph = new DependencyGraph(backup);
        this.job = job;
    }

    public static Plan plan(RestoreRequest request, Journal journal, ScratchSpace space, Server server, Job job) {
        job.begin("Planning the restore");
        return new RestorePlanner(request, server.pinnedSession(job), job).plan(journal, space.engine());
    }

    private Plan plan(Journal journal, ScratchEngine scratch) {
        checkCompleteness();
        Stream.concat(request.objects().stream(), request.excluded().stream())
                .forEach(id -> RestoreRequest.requireHeld(backup, id));
        var definers = new DefinerCheck(request.definer(), session, notes);
        Map<ObjectId, RestoreItem> wanted =
                new Matching(request, graph, definers, session).of(withoutStillDetached(withNeeds()));
        var guard = new LiveGuard();
        var earlier = new EarlierRestores(journal, wanted.keySet(), guard, session);
        var rows = new RowPlanner(request, journal, earlier.begun(), scratch, session, notes);
        wanted.replaceAll((id, object) -> rows.withRows(object));
        rows.requireChoiceOnPending();
        // An inner table is created by its owner, and has steps of its own only for its rows.
        wanted.values()
                .removeIf(object ->
                        object.owner() != null && object.load() == null && object.presence() != Presence.OTHER_ROWS);
        List<RestoreItem> open = wanted.values().stream()
                .filter(object -> object.presence() != Presence.IDENTICAL)
                .toList();
        earlier.requireNoneHalfway(open);
        requireConsent(open);

        var needs = new HashMap<ObjectId, Set<ObjectId>>();
        open.forEach(object -> needs.put(object.target(), needsOf(object)));
        var dependents = new Dependents(session, wanted.keySet());
        Map<ObjectId, Definition> outside = schema.definitions(needs.values().stream()
                .flatMap(Set::stream)
                .filter(id -> !wanted.containsKey(id))
                .collect(toSet()));
        var held = new HeldBack(request, wanted, outside, dependents, definers, notes);
        List<List<RestoreItem>> levels = DependencyGraph.levels(needs).stream()
                .map(level ->
                        level.stream().map(id -> requireNonNull(wanted.get(id))).toList())
                .toList();
        levels.stream()
                .flatMap(List::stream)
                .forEach(object -> held.consider(object, requireNonNull(needs.get(object.target()))));
        Predicate<RestoreItem> restored = object -> !held.contains(object.target());
        List<RestoreItem> going = open.stream().filter(restored).toList();
        if (held.hasObstacles()
                && going.stream().allMatch(object -> object.definition().kind() == ObjectKind.DATABASE)) {
            Failure why = held.failure().orElseThrow();
            throw new Refusal(why.problem(), why.remedy());
        }
        checkCopies(going);

        var factory = new StepFactory(request, session, wanted, dependents, journal, earlier, guard, notes);
        List<Step> steps = factory.stepsFor(
                levels.stream()
                        .map(level -> level.stream().filter(restored).toList())
                        .toList(),
                needs,
                earlier.tidying(going));
        List<Failure> left = Stream.of(held.failure().stream(), unloaded(rows).stream(), earlier.stranded().stream())
                .flatMap(failures -> failures)
                .toList();
        left.forEach(failure -> notes.add(Note.warning(failure)));
        notes.addAll(RestoreNotes.on(going, request, session));
        if (steps.isEmpty() && left.isEmpty()) {
            notes.add(Note.info("What was chosen already exists as it would be restored, and is left as it is."));
        }
        List<Change> changes = wanted.values().stream()
                .filter(restored.and(object ->
                        request.objects().contains(object.source()) || object.presence() != Presence.IDENTICAL))
                .map(RestoreItem::forReview)
                .sorted(Comparator.comparing(Change::kind))
                .toList();
        Guard endingScratch = (applying, work) -> {
            Runnable release = guard.acquire(applying, work);
            return () -> {
                release.run();
                scratch.close();
            };
        };
        List<String> settled = earlier.settledBy(id ->
                (wanted.containsKey(id) && !held.contains(id)) || isExcluded(id) || InnerTables.isInner(id.name()));
        return new Plan(
                (steps.isEmpty() && !settled.isEmpty() ? "Finish: " : "") + title(),
                session.serverId(),
                steps,
                notes,
                changes,
                endingScratch,
                null,
                Failure.together(left).orElse(null),
                settled,
                factory.subjects());
    }

    /** What was detached at the backup, and still is, has not been lost. */
    private Set<ObjectId> withoutStillDetached(Set<ObjectId> chosen) {
        List<ObjectId> unchanged = backup.coverage().detached().stream()
                .map(ObjectId::of)
                .filter(chosen::contains)
                .filter(id -> FoundTable.at(request.renaming().apply(id).table(), session)
                        .filter(found -> !found.attached())
                        .isPresent())
                .toList();
        if (!unchanged.isEmpty()) {
            notes.add(Note.info("Left alone, because detached now as at the backup: " + Amounts.some(unchanged) + "."));
        }
        return chosen.stream().filter(id -> !unchanged.contains(id)).collect(toSet());
    }

    private boolean isExcluded(ObjectId target) {
        return request.excluded().stream().map(request.renaming()::apply).anyMatch(target::equals);
    }

    private void checkCopies(List<RestoreItem> objects) {
        var losses = new LossChecks(request.options().acceptsLoss(), notes);
        CopyChecks.check(objects.stream().filter(RestoreItem::isCopy).toList(), request, losses, session);
        objects.stream()
                .filter(object -> object.target().isTable())
                .forEach(object ->
                        CopyChecks.checkCalls(object, graph.of(object.source()), request.renaming(), losses, session));
    }

    private static Optional<Failure> unloaded(RowPlanner rows) {
        return Optional.of(new Failure(
                        "The rows of " + Amounts.some(rows.unloaded())
                                + " are not loaded, because it may rejoin replicas that have them.",
                        Remedy.of("If it stays empty, restore it again and append the rows.", Action.APPEND)))
                .filter(any -> !rows.unloaded().isEmpty());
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
        if (backup.info().isComplete()) {
            return;
        }
        String problem = "Backup " + backup.name() + " is not complete: its state is "
                + backup.info().state() + ".";
        if (!request.options().allows(Permission.INCOMPLETE_BACKUP)) {
            throw new Refusal(
                    problem, Remedy.of("Use a complete backup, or accept what this one has.", Action.ALLOW_INCOMPLETE));
        }
        notes.add(Note.risk(problem));
    }

    private Set<ObjectId> withNeeds() {
        backup.fetch(request.objects(), job);
        UnaryOperator<Set<ObjectId>> absent = candidates -> {
            Set<ObjectId> present = schema.definitions(
                            candidates.stream().map(request.renaming()::apply).toList())
                    .keySet();
            return candidates.stream()
                    .filter(id -> !present.contains(request.renaming().apply(id))
                            && !request.excluded().contains(id))
                    .collect(toSet());
        };
        SortedSet<ObjectId> lacking = request.options().allows(Permission.DEPENDENCIES)
                ? graph.lackingToWork(request.objects(), absent)
                : graph.lacking(request.objects(), absent);
        if (!lacking.isEmpty() && !request.options().allows(Permission.DEPENDENCIES)) {
            throw new Refusal(
                    "What is chosen needs " + Amounts.some(List.copyOf(lacking))
                            + ", which the server does not have either.",
                    Remedy.of(
                            "This backup holds that. Choose it too, or all that is needed.", Action.WITH_DEPENDENCIES));
        }
        if (!lacking.isEmpty()) {
            notes.add(Note.info("Also restored, because it is needed: " + Amounts.some(List.copyOf(lacking)) + "."));
        }
        lacking.addAll(request.objects());
        return lacking;
    }

    private void requireConsent(List<RestoreItem> open) {
        for (Presence presence :
                request.options().replaces() ? List.<Presence>of() : List.of(Presence.DIFFERENT, Presence.OTHER_ROWS)) {
            List<ObjectId> differing = open.stream()
                    .filter(object -> object.presence() == presence && !object.isAppended())
                    .map(object -> requireNonNullElse(object.owner(), object.target()))
                    .distinct()
                    .toList();
            boolean rows = presence == Presence.OTHER_ROWS;
            if (!differing.isEmpty()) {
                throw new Refusal(
                        Amounts.some(differing) + " already exists on the server, "
                                + (rows
                                        ? "and its rows are not known to be those in the backup."
                                        : "with a different definition than in the backup."),
                        Remedy.of(
                                "Replace it, which keeps the live one set aside, " + (rows ? "add to it, " : "")
                                        + "or restore under another name.",
                                Action.REPLACE,
                                Action.APPEND,
                                Action.OTHER_NAME));
            }
        }
    }

    private Set<ObjectId> needsOf(RestoreItem object) {
        Set<ObjectId> needs = graph.needs(object.source()).stream()
                .map(request.renaming()::apply)
                .filter(id -> !LiveSchema.isBuiltIn(id.database()))
                .collect(toCollection(HashSet::new));
        if (object.target().isTable()) {
            needs.add(ObjectId.ofDatabase(object.target().database()));
        }
        Optional.ofNullable(object.owner()).ifPresent(needs::add);
        needs.remove(object.target());
        return needs;
    }
}
