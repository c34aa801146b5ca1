package dev.steward.restore.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Reach;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.restore.compare.IncomingRows;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.RowLoad;
import dev.steward.restore.compare.ServerRestoredRows;
import dev.steward.restore.history.RecordedLoad;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.SyncReplicas;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.create.CreationBatch;
import dev.steward.restore.step.create.PublishBatch;
import dev.steward.restore.step.create.PublishTable;
import dev.steward.restore.step.create.ReconnectView;
import dev.steward.restore.step.create.ReplaceGlobal;
import dev.steward.restore.step.load.LoadBatch;
import dev.steward.restore.step.load.LoadChecks;
import dev.steward.restore.step.load.LoadRows;
import dev.steward.restore.step.load.ReleaseTtl;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.References;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.OnCluster;
import dev.steward.table.Replication;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the work of a restore into steps. Wherever it can, it has all rows staged and checked before anything live is changed. */
public final class RestorePlanner {
    private final PlanContext context;
    private final ObjectIdentities identities;
    private final CreationOrder order;
    private final LoadBatch loads = new LoadBatch();

    /** A staged table, and the steps that fill it. */
    private record FilledTable(StagingTable table, ObjectSteps steps) {}

    public RestorePlanner(PlanContext context) {
        this.context = context;
        identities = new ObjectIdentities(context);
        order = new CreationOrder(context.work(), this::mayPrecede);
    }

    /** The notes must pass {@link Losses#require}. */
    public Noted<PlannedSteps> plan() {
        if (!context.cluster().isNone()) {
            context.session().topology().require(context.cluster().name());
        }
        var subjects = new IdentityHashMap<Step, Subject>();
        var all = new ArrayList<ObjectSteps>();
        var stagedFirst = new ArrayList<ObjectSteps>();
        var positions = new IdentityHashMap<ObjectSteps, Integer>();
        var firstBatch = new CreationBatch();
        var byLevel = new ArrayList<Step>();
        var views = new ViewChecks(order);
        for (List<RestoreItem> objects : order.levels()) {
            var batch = new CreationBatch();
            var publishes = new PublishBatch();
            var level = new ArrayList<ObjectSteps>();
            var stagedNow = new ArrayList<ObjectSteps>();
            for (RestoreItem object : objects) {
                boolean first = canBeStagedFirst(object);
                ObjectSteps own = ObjectSteps.noting(new ShardChecks(context).of(object))
                        .then(reconnecting(object))
                        .and(stepsFor(object, first ? firstBatch : batch, batch, publishes));
                Subject subject = subjectOf(object);
                own.all().forEach(step -> subjects.put(step, subject));
                (first ? stagedFirst : stagedNow).add(own);
                positions.put(
                        own,
                        object.rows() instanceof RowLoad load ? load.source().position() : 0);
                level.add(own.noted(onKeptUuid(object, own)));
                views.add(object, own);
            }
            byLevel.addAll(inPhases(stagedNow, List.of(ObjectSteps::staging, ObjectSteps::loads)));
            byLevel.addAll(inPhases(level, List.of(ObjectSteps::creations, ObjectSteps::publishing)));
            views.takeDue().forEach((view, check) -> {
                // It must run even if the source has failed, to take the view away again.
                subjects.put(check, Subject.of(view));
                byLevel.add(check);
            });
            all.addAll(level);
        }
        stagedFirst.sort(Comparator.comparingInt(own -> positions.getOrDefault(own, 0)));
        byLevel.addAll(0, inPhases(stagedFirst, List.of(ObjectSteps::staging, ObjectSteps::loads)));
        return new Noted<>(
                new PlannedSteps(inPhases(all, List.of(ObjectSteps::snapshots)), byLevel, subjects, context.cluster()),
                all.stream().flatMap(own -> own.notes().stream()).toList());
    }

    private ObjectSteps stepsFor(
            RestoreItem object, CreationBatch stagingBatch, CreationBatch batch, PublishBatch publishes) {
        IncomingRows rows = object.rows();
        if (rows != null) {
            FilledTable staged = rows instanceof RowLoad load
                    ? loading(object, load, stagingBatch)
                    : restoredByServer(object, (ServerRestoredRows) rows);
            return staged.steps
                    .then(reachingReplicas(object, rows, staged.table))
                    .and(publishing(object, rows, staged.table, publishes));
        }
        if (object.live() == null) {
            return ObjectSteps.creating(creation(object, batch));
        }
        if (object.target().isGlobal()) {
            Definition wanted = context.withSecrets(object, object.definition());
            return ObjectSteps.NONE.then(ReplaceGlobal.of(object.target(), object.live(), wanted, context.cluster()));
        }
        return ViewReplacer.isFor(object)
                ? new ViewReplacer(context).withoutRows(object)
                : new TableReplacer(context).withoutRows(object);
    }

    /** The table that had this name may have been renamed, and may have taken its materialized views along. */
    private List<ReconnectView> reconnecting(RestoreItem object) {
        return object.live() == null && object.definition().kind() == ObjectKind.TABLE
                ? ReconnectView.allFor(object.table(), context.dependents(), context.cluster(), context.session())
                        .stream()
                        .filter(step -> !context.work().needs().containsKey(ObjectId.of(step.view())))
                        .toList()
                : List.of();
    }

    private FilledTable loading(RestoreItem object, RowLoad load, CreationBatch batch) {

        var creating = new ArrayList<Step>();
        var notes = new ArrayList<Note>();
        StagingTable table;
        if (load.resumed() != null) {
            RecordedLoad resumed = load.resumed().earlier();
            notes.add(Note.info("This goes on with the rows of " + object.target() + " that entry "
                    + resumed.entry().id() + " had loaded. A partition that it left unfinished is loaded again."));
            table = new StagingTable(resumed.names(), resumed.uuid(), WorkTables.fresh());
        } else {
            CreateObject creation = identities.staged(object, load.storage(), takesItsName(object), batch);
            creating.add(creation);
            table = identities.builtBy(creation, object);
        }
        if (!table.names().asideDatabase().equals(AsideNames.DATABASE)) {
            notes.addAll(Losses.notes(RowPolicyExposure.of(table.names(), load.storage(), context.session())));
        }
        var checks = new LoadChecks(context.options(), load, object.table(), table.work());
        var loading = new LoadRows(table.names(), table.uuid(), checks, loads);
        return new FilledTable(table, ObjectSteps.loading(creating, loading).noted(notes));
    }

    /** The rows are there already. What is left is to decide about their TTL, which has been held. */
    private FilledTable restoredByServer(RestoreItem object, ServerRestoredRows rows) {
        var table = new StagingTable(rows.names(), rows.storage().uuid(), new WorkTables(rows.work()));
        Noted<List<Step>> releasing = ReleaseTtl.of(
                rows.names().aside(),
                rows.storage(),
                object.table(),
                context.cluster(),
                context.options(),
                context.session());
        return new FilledTable(table, ObjectSteps.noting(releasing.notes()).then(releasing.value()));
    }

    /** Otherwise the other replicas would show a table that lacks most of its rows. */
    private List<Step> reachingReplicas(RestoreItem object, IncomingRows rows, StagingTable staged) {
        if (!takesItsName(object) || !rows.storage().isReplicated()) {
            return List.of();
        }
        Reach reach = context.reachOf(object);
        return reach.isOneNode()
                ? List.of()
                : List.of(new SyncReplicas(staged.names().aside(), new OnCluster(reach.cluster())));
    }

    private ObjectSteps publishing(RestoreItem object, IncomingRows rows, StagingTable staged, PublishBatch batch) {
        if (object.isAppended()) {
            return new AppendPlanner(context).append(object, (RowLoad) rows, staged);
        }
        if (object.live() != null) {
            return object.isFilledInPlace() || !ViewReplacer.isFor(object)
                    ? new TableReplacer(context).withRows(object, rows, staged)
                    : new ViewReplacer(context).withRows(object, rows, staged);
        }
        if (takesItsName(object)) {
            return ObjectSteps.NONE.then(new PublishTable(staged.names(), staged.uuid(), batch));
        }
        if (object.owner() != null) {
            return ObjectSteps.NONE.then(staged.movingInto(object.definition().withUuid(null), rows));
        }
        CreateObject creation = creation(object, null);
        return ObjectSteps.noting(
                        object.definition().kind() == ObjectKind.TABLE
                                ? new ReplacementChecks(context).ofInserting(object, rows.storage())
                                : List.of())
                .then(creation, staged.movingInto(creation.definition().withUuid(creation.uuid()), rows));
    }

    private CreateObject creation(RestoreItem object, @Nullable CreationBatch batch) {
        CreateObject creation = identities.inPlace(object, batch);
        return !order.awaitedBy(object).isEmpty() && needsItsSource(object) ? creation.byAttaching() : creation;
    }

    /**
     * A view would process the restored rows of a source that can only get them by an insert. And a Replicated database
     * takes no ATTACH of a new object.
     */
    private boolean mayPrecede(RestoreItem view, RestoreItem source) {
        IncomingRows rows = source.rows();
        return (rows == null || takesItsName(source) || rows.storage().isMergeTree())
                && !(needsItsSource(view) && Replication.isManaged(context.databaseEngineOf(view)));
    }

    private boolean needsItsSource(RestoreItem view) {
        return !view.definition().clause("TO").isEmpty()
                && !ReplaySettings.createsViewsWithoutSource(context.session());
    }

    /** Otherwise the staged table only gives up its rows. A Memory database can rename nothing. */
    private boolean takesItsName(RestoreItem object) {
        return object.definition().kind() == ObjectKind.TABLE
                && object.owner() == null
                && (object.live() == null
                        ? !context.databaseEngineOf(object).equals("Memory")
                        : !object.isFilledInPlace() && !ViewReplacer.isFor(object));
    }

    /** A column's default may need a dictionary or a function that the plan has yet to create. */
    private boolean canBeStagedFirst(RestoreItem object) {
        Set<ObjectId> open = context.work().needs().keySet();
        IncomingRows rows = object.rows();
        return rows != null
                && (!takesItsName(object)
                        || !Replication.isManaged(context.databaseEngineOf(object))
                        || !open.contains(ObjectId.ofDatabase(object.target().database())))
                && Collections.disjoint(open, new References(object.target(), rows.storage(), open::contains).needed());
    }

    private Subject subjectOf(RestoreItem object) {
        return new Subject(
                object.target().toString(),
                requireNonNull(context.work().needs().get(object.target())).stream()
                        .map(ObjectId::toString)
                        .collect(toSet()));
    }

    private static List<Note> onKeptUuid(RestoreItem object, ObjectSteps steps) {
        UUID saved = object.definition().uuid();
        boolean keeps = saved != null && steps.of(CreateObject.class).anyMatch(step -> saved.equals(step.uuid()));
        String text = object.target() + " keeps its UUID, because its Keeper path is made of it.";
        return keeps ? List.of(Note.info(text)) : List.of();
    }

    /** The first phase of all objects, then the second, and so on. */
    private static List<Step> inPhases(List<ObjectSteps> objects, List<Function<ObjectSteps, List<Step>>> phases) {
        return phases.stream()
                .flatMap(phase -> objects.stream().map(phase))
                .flatMap(List::stream)
                .toList();
    }
}
