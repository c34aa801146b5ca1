package dev.steward.restore;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Change;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.restore.account.AccountPlan;
import dev.steward.restore.compare.ChosenObjects;
import dev.steward.restore.compare.CopyChecks;
import dev.steward.restore.compare.DefinerCheck;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.compare.ObjectMatching;
import dev.steward.restore.compare.OtherShard;
import dev.steward.restore.compare.PolicyCheck;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.RestoreWork;
import dev.steward.restore.compare.RowComparison;
import dev.steward.restore.plan.PlanContext;
import dev.steward.restore.plan.PlannedSteps;
import dev.steward.restore.plan.RestorePlanner;
import dev.steward.restore.recovery.EarlierRestores;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.NodeRole;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.step.LiveGuard;
import dev.steward.rows.Partition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** Takes a restore from the request to the plan: it compares the backup with the server, has the steps planned, and adds what earlier attempts have left to do. */
public final class Restorer {
    private Restorer() {}

    public static Plan plan(RestoreRequest request, Journal journal, ScratchSpace space, Server server, Job job) {
        return plan(request, (table, source) -> source, journal, space, server, job);
    }

    /** The route may choose another way for a table's rows than through this machine. */
    public static Plan plan(
            RestoreRequest request,
            BiFunction<TableName, RowSource, RowSource> route,
            Journal journal,
            ScratchSpace space,
            Server server,
            Job job) {
        job.begin("Planning the restore");
        return plan(request, NodeRole.ALONE, route, journal, space, server.pinnedSession(job));
    }

    /** For one node, to which the session is pinned. */
    public static Plan plan(
            RestoreRequest request,
            NodeRole role,
            BiFunction<TableName, RowSource, RowSource> route,
            Journal journal,
            ScratchSpace space,
            Session session) {
        ScratchEngine scratch = space.engine();
        var graph = new DependencyGraph(request.backup());
        RestoreOptions options = request.options();
        boolean overwrites = options.allows(Permission.OVERWRITE_ACCOUNTS);
        AccountPlan accounts = options.allows(Permission.ACCOUNTS)
                ? AccountPlan.withObjects(request.backup(), overwrites, request.cluster(), session)
                : AccountPlan.NONE;
        var definers = new DefinerCheck(request.definer(), accounts::createsUser, session);
        var guard = new LiveGuard();
        var notes = new ArrayList<>(accounts.notes());

        Set<ObjectId> chosen = new ChosenObjects(request, graph, session).find().addingTo(notes);
        Map<ObjectId, RestoreItem> matched = new ObjectMatching(request, role, graph, definers, session)
                .of(chosen)
                .addingTo(notes);
        var earlier = new EarlierRestores(journal, matched.keySet(), guard, session);
        Predicate<TableName> isJoined =
                table -> role.joined().containsKey(request.renaming().apply(ObjectId.of(table)));
        Function<TableName, Optional<RowSource>> sources = table -> RowSource.of(request.backup(), table, scratch)
                .filter(any -> !isJoined.test(table))
                .map(source -> route.apply(table, source));
        var rows = new RowComparison(request, journal, sources, earlier::isFinishing, session);
        List<RestoreItem> compared = rows.of(matched.values()).addingTo(notes);
        OtherShard.requireIntended(compared, request, session);
        earlier.requireNoneHalfway(compared);
        RestoreWork work =
                RestoreWork.of(compared, request, graph, definers, session).addingTo(notes);
        notes.addAll(CopyChecks.of(work.differing(), request, graph, session));
        notes.addAll(CopyChecks.ofConsumers(work.items().values(), work.differing()));

        notes.addAll(new PolicyCheck(request.backup(), accounts.created(), session).of(work.differing()));
        var context = new PlanContext(
                options,
                request.cluster(),
                request.secrets(),
                role.joined(),
                work,
                earlier::snapshotFor,
                guard,
                session);
        PlannedSteps planned = new RestorePlanner(context).plan().addingTo(notes);
        var steps = new ArrayList<>(planned.with(earlier.cleanUpSteps(work.differing())));
        // Accounts come once the rows are staged and checked, and before any table is put in place.
        steps.addAll((int) steps.stream().takeWhile(Step::isPreparation).count(), accounts.steps());

        var left = new ArrayList<>(accounts.leftOver());
        work.leftOut().ifPresent(left::add);
        rows.unloadedAmong(compared).ifPresent(left::add);
        left.addAll(earlier.stranded());
        left.forEach(failure -> notes.add(Note.warning(failure)));
        List<RestoreItem> own = work.differing().stream()
                .filter(object -> !role.joined().containsKey(object.target()))
                .toList();
        notes.addAll(RestoreNotes.on(own, request, session));
        if (steps.isEmpty() && left.isEmpty()) {
            notes.add(Note.info(
                    notes.stream().anyMatch(note -> note.level() == Note.Level.RISK)
                            ? "The backup has nothing else of the chosen objects that the server lacks, so they are left as they are."
                            : "The chosen objects already match the backup, and are left as they are."));
        }
        List<String> settled = earlier.settledBy(
                id -> work.items().containsKey(id) || isExcluded(id, request) || InnerTables.isInner(id.name()));
        String title = (steps.isEmpty() && !settled.isEmpty() ? "Finish: " : "") + titleOf(request);
        var changes = new ArrayList<>(changesIn(work, request));
        changes.addAll(accounts.changes());
        Plan plan = new Plan(title, session.serverId(), steps, Losses.require(notes, options.acceptsLoss()))
                .changing(changes)
                .withSubjects(planned.subjects())
                .guardedBy(guard)
                .cleaningUp(scratch::close)
                .settling(settled);
        return Failure.together(left).map(plan::leaving).orElse(plan);
    }

    private static List<Change> changesIn(RestoreWork work, RestoreRequest request) {
        return work.items().values().stream()
                .filter(object -> object.differs() || request.objects().contains(object.source()))
                .map(RestoreItem::forReview)
                .sorted(Comparator.comparing(Change::kind))
                .toList();
    }

    private static boolean isExcluded(ObjectId target, RestoreRequest request) {
        return request.excluded().stream().map(request.renaming()::apply).anyMatch(target::equals);
    }

    public static String titleOf(RestoreRequest request) {
        ObjectId first = request.objects().iterator().next();
        ObjectId target = request.renaming().apply(first);
        List<String> ids = request.partitions().stream().sorted().toList();
        String partitions = ids.isEmpty() ? "" : Partition.inWords(ids) + " of ";
        String objects = request.objects().size() > 1
                ? Amounts.count(request.objects().size(), "object")
                : first + (target.equals(first) ? "" : " as " + target);
        return (request.options().appends() ? "Append " : "Restore ") + partitions + objects
                + (request.options().allows(Permission.ACCOUNTS) ? " and the accounts" : "") + " from "
                + request.backup().name();
    }
}
