package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Journal;
import dev.steward.journal.Ledger;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.schema.AsideNames;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.References;
import dev.steward.schema.RowPolicies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Turns the objects of a restore into steps. All rows are loaded and checked before anything is published, wherever they can be. */
final class StepFactory {
    private final RestoreRequest request;
    private final Session session;
    private final Journal journal;

    private final List<Note> notes;
    private final LossChecks losses;
    private final ObjectIdentities creator;
    private final Replacer replacer;
    private final ViewReplacer views;
    private final Ledger ledger;
    private final LoadBatch loading = new LoadBatch();
    private final IdentityHashMap<Step, Subject> subjects = new IdentityHashMap<>();

    StepFactory(
            RestoreRequest request,
            Session session,
            Map<ObjectId, RestoreItem> wanted,
            Dependents dependents,
            Journal journal,
            EarlierRestores earlier,
            LiveGuard guard,
            List<Note> notes) {
        this.request = request;
        this.session = session;
        this.journal = journal;

        this.notes = notes;
        if (!request.cluster().isEmpty() && !new LiveSchema(session).clusters().contains(request.cluster())) {
            throw new Failure(
                    "This server is in no cluster named " + request.cluster() + ".", "system.clusters lists them.");
        }
        losses = new LossChecks(request.options().acceptsLoss(), notes);
        creator = new ObjectIdentities(request, session, wanted, notes);
        replacer = new Replacer(request, session, creator, dependents, earlier, guard, notes);
        views = new ViewReplacer(session, creator, replacer, losses, notes);
        ledger = journal.ledger(UUID.randomUUID());
    }

    Map<Step, Subject> subjects() {
        return subjects;
    }

    /** Each level needs only earlier ones. The tidying runs once the snapshots have been taken. */
    List<Step> stepsFor(List<List<RestoreItem>> levels, Map<ObjectId, Set<ObjectId>> needs, List<Step> tidying) {
        var first = new ObjectSteps();
        var firstTogether = new CreationBatch();
        var rest = new ArrayList<Step>();
        for (List<RestoreItem> level : levels) {
            var together = new CreationBatch();
            var all = new ObjectSteps();
            for (RestoreItem object : level) {
                boolean early = canBeStagedAtOnce(object, needs.keySet());
                ObjectSteps own = stepsFor(object, early ? firstTogether : together, together);
                var subject = new Subject(
                        object.target().toString(),
                        requireNonNull(needs.get(object.target())).stream()
                                .map(ObjectId::toString)
                                .collect(toSet()));
                own.all().forEach(step -> subjects.put(step, subject));
                first.snapshots().addAll(own.snapshots());
                (early ? first : all).staging().addAll(own.staging());
                (early ? first : all).loads().addAll(own.loads());
                all.creations().addAll(own.creations());
                all.publishing().addAll(own.publishing());
            }
            all.all().forEach(rest::add);
        }
        List<Step> steps = Stream.of(first.snapshots(), tidying, first.staging(), first.loads(), rest)
                .flatMap(List::stream)
                .toList();
        return steps.stream().anyMatch(StepFactory::usesWorkDatabase)
                ? Stream.concat(Stream.of(new WorkDatabase(request.cluster())), steps.stream())
                        .toList()
                : steps;
    }

    private ObjectSteps stepsFor(RestoreItem object, CreationBatch stagedTogether, CreationBatch together) {
        var steps = new ObjectSteps();
        RowLoad load = object.load();
        if (load != null) {
            StagingTable built = stage(object, load, stagedTogether, steps);
            if (object.live() == null) {
                publish(object, load, built, steps);
            } else if (object.isFilledInPlace() || !ViewReplacer.isFor(object)) {
                replacer.withRows(object, load, built, steps);
            } else {
                views.withRows(object, load, built, steps);
            }
        } else if (object.live() == null) {
            steps.creations().add(creator.inPlace(object, together));
        } else if (object.target().isGlobal()) {
            steps.publishing()
                    .add(ReplaceGlobal.of(
                            object.target(),
                            object.live(),
                            creator.filled(object, object.definition()),
                            request.cluster()));
        } else if (ViewReplacer.isFor(object)) {
            views.withoutRows(object, steps);
        } else {
            replacer.withoutRows(object, steps);
        }
        return steps;
    }

    private StagingTable stage(RestoreItem object, RowLoad load, CreationBatch together, ObjectSteps steps) {
        RecordedLoad resumed = load.resumed();
        StagingTable built;
        if (resumed != null) {
            notes.add(Note.info("This goes on with the rows of " + object.target() + " that entry "
                    + resumed.entry().id() + " had loaded. What that left unfinished is dropped first."));
            built = new StagingTable(resumed.site(), resumed.uuid(), new WorkTables(UUID.randomUUID()));
        } else {
            CreateObject creation = creator.staged(object, load.storage(), takesItsName(object), together);
            steps.staging().add(creation);
            built = creator.builtBy(creation, object);
        }
        if (!built.site().aside().database().equals(AsideNames.DATABASE)) {
            RowPolicyExposure.of(built.site(), load.storage(), () -> RowPolicies.read(session), session)
                    .ifPresent(losses::require);
        }
        var checks = new LoadChecks(request, load, object.target().table(), built.work());
        steps.loads()
                .add(new LoadRows(
                        built.site(),
                        built.uuid(),
                        load,
                        resumed == null ? ledger : resumed.ledger(journal),
                        checks,
                        loading));
        return built;
    }

    private void publish(RestoreItem object, RowLoad load, StagingTable built, ObjectSteps steps) {
        if (takesItsName(object)) {
            steps.publishing().add(new PublishTable(built.site(), built.uuid()));
        } else if (object.owner() != null) {
            steps.publishing().add(built.movingInto(object.definition().withUuid(null), load));
        } else {
            if (object.definition().kind() == ObjectKind.TABLE) {
                replacer.requireNoViewFires(object.target().table(), load.storage());
            }
            CreateObject creation = creator.inPlace(object, null);
            steps.publishing()
                    .addAll(List.of(
                            creation, built.movingInto(creation.definition().withUuid(creation.uuid()), load)));
        }
    }

    /** Otherwise the staged table only gives up its rows. A Memory database can rename nothing. */
    private boolean takesItsName(RestoreItem object) {
        boolean createdInPlace =
                object.live() == null && creator.databaseEngineOf(object).equals("Memory");
        return object.definition().kind() == ObjectKind.TABLE
                && object.owner() == null
                && !createdInPlace
                && (object.live() == null || !(object.isFilledInPlace() || ViewReplacer.isFor(object)));
    }

    /** A column's default may need a dictionary or a function that the plan has yet to create. */
    private boolean canBeStagedAtOnce(RestoreItem object, Set<ObjectId> open) {
        RowLoad load = object.load();
        return load != null
                && (!takesItsName(object)
                        || !ObjectIdentities.isManaged(creator.databaseEngineOf(object))
                        || !open.contains(ObjectId.ofDatabase(object.target().database())))
                && Collections.disjoint(open, new References(object.target(), load.storage(), open::contains).needed());
    }

    private static boolean usesWorkDatabase(Step step) {
        return step instanceof WorkTableStep
                || step instanceof SetAside
                || (step instanceof CreateObject creation
                        && creation.id().database().equals(AsideNames.DATABASE));
    }
}
