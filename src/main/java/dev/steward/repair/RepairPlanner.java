package dev.steward.repair;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.restore.plan.RowPolicyExposure;
import dev.steward.restore.recovery.EarlierRestores;
import dev.steward.restore.recovery.UnfinishedRepairs;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.KeepRestoredRows;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.TakeSnapshot;
import dev.steward.restore.step.WorkDatabase;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.load.MoveRows;
import dev.steward.restore.step.replace.ReloadDictionaries;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.restore.step.replace.ReplacementPreconditions;
import dev.steward.rows.Mutation;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.OnCluster;
import dev.steward.table.DeactivationState;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.Replicas;
import dev.steward.table.SerialQuorum;
import dev.steward.table.SwapNames;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Turns a comparison into a plan. Missing rows join the live table as parts, as in an append. Where rows must change, or where merges
 * would keep undo from finding them again, their partitions are rebuilt and replaced in place. Either way a restore's undo takes it back.
 */
final class RepairPlanner {
    static final Remedy DECIDE_ON_PENDING = Remedy.of(
            "The mutation may be the accident. Take the backup's rows without it, or apply it to the rows that it had yet to reach.",
            Action.SKIP_PENDING,
            Action.APPLY_PENDING);

    private final RowDiff diff;
    private final RepairOptions options;
    private final ComparedTable table;
    private final Journal journal;
    private final Session session;
    private final LiveGuard guard = new LiveGuard();
    private final WorkTables work = WorkTables.fresh();
    private final Dependents dependents;

    RepairPlanner(RowDiff diff, RepairOptions options, Journal journal, Session session) {
        this.diff = diff;
        this.options = options;
        this.journal = journal;
        this.session = session;
        table = diff.table();
        dependents = new Dependents(session, Set.of());
    }

    Plan plan() {
        if (!session.serverId().equals(diff.serverId())) {
            throw new Refusal(
                    "The rows of " + table.name() + " were compared on another node than the one that answers now.",
                    "Nothing was changed. Connect to one node directly, and compare again.");
        }
        var earlier = new EarlierRestores(journal, Set.of(ObjectId.of(table.name())), guard, session);
        var steps = new ArrayList<>(earlier.cleanUpSteps(List.of()));
        List<JournalEntry> cutOff = cutOffRepairs(earlier);
        if (earlier.isAnyHalfway()) {
            if (cutOff.isEmpty()) {
                throw EarlierRestores.refusalOf(table.name());
            }
            return planOf(
                    "Finish: " + cutOff.get(0).title(),
                    steps,
                    List.of(Note.info("An earlier repair of " + table.name() + " was cut off. This plan finishes it.")),
                    cutOff);
        }
        diff.overlappingMutation().ifPresent(problem -> new Refusal(problem, awaitingMutations()).raise());
        RepairChoice choice = RepairChoice.of(diff, options, session.job());
        var notes = new ArrayList<>(choice.notes());
        notes.addAll(onRowsOnlyUnderTheMask(choice));
        if (choice.isEmpty()) {
            // There is no risk to accept, but the comparison may have missed a loss.
            diff.notes().forEach(note -> notes.add(note.isWarning() ? Note.warning(note.text()) : note));
        } else {
            requireReady();
            notes.addAll(diff.notes());
            notes.addAll(new RepeatedDeletes(diff, choice, journal, session).notes());
            steps.add(0, new WorkDatabase(OnCluster.NONE));
            steps.addAll(stepsFor(choice).addingTo(notes));
            steps.addAll(forViews(choice).addingTo(notes));
        }
        String title = diff.request().isUndelete()
                ? "Undelete rows of " + table.name()
                : "Repair " + table.name() + " from " + diff.origin();
        return planOf(title, steps, Losses.require(notes, options.acceptsLoss()), cutOff);
    }

    private Plan planOf(String title, List<Step> steps, List<Note> notes, List<JournalEntry> cutOff) {
        return new UnfinishedRepairs(cutOff)
                .settledBy(title, steps, notes, session)
                .guardedBy(guard);
    }

    private Noted<List<Step>> stepsFor(RepairChoice choice) {
        UUID uuid = UUID.randomUUID();
        var names = new SwapNames(table.name(), AsideNames.in(AsideNames.DATABASE, uuid), OnCluster.NONE);
        boolean replacing =
                table.isInParts() && (!choice.changed().isEmpty() || !Rows.keepTheirValues(table.definition()));
        List<String> partitions = table.isInParts()
                ? diff.differing().partitionsWith(choice.verdicts(), diff.local(session.job()))
                : List.of();
        var staging = new StageRepair(diff, choice, partitions, replacing, work, names, uuid);
        var notes = new ArrayList<>(Losses.notes(RowPolicyExposure.ofOpening(names, session)));
        return new Noted<>((replacing ? replacing(staging) : appending(staging)).addingTo(notes), notes);
    }

    private Noted<List<Step>> appending(StageRepair staging) {
        FoundTable holder = table.holder();
        ObjectId id = ObjectId.of(table.name());
        guard.lock(holder.name());
        var move = new MoveRows(
                staging.names(), holder.definition(), table.owner().definition(), staging.partitions(), true, work);
        var steps = new ArrayList<>(List.of(
                TakeSnapshot.beforeAppending(work, holder, staging.partitions(), guard.pause()),
                staging,
                new KeepRestoredRows(work, staging.names(), table.isInParts()),
                move,
                move.detachStep()));
        if (!dependents.dictionariesOn(id).isEmpty()) {
            steps.add(new ReloadDictionaries(staging.names(), dependents.dictionariesOn(id)));
        }
        return Noted.of(
                steps,
                Note.info(
                        "A copy of the rows that are put back is set aside until you purge it. Undo needs that copy."));
    }

    private Noted<List<Step>> replacing(StageRepair staging) {
        FoundTable holder = table.holder();
        Replacement replacement = Replacement.of(
                work,
                staging.names(),
                holder,
                DeactivationState.known(staging.uuid()),
                staging.partitions(),
                ReplacementFacts.LiveRows.KEPT,
                false);
        var steps = new ArrayList<Step>(table.returning());
        steps.addAll(replacement.takingSnapshot(table.definition(), guard, session));
        steps.add(staging);
        steps.addAll(replacement.publishing(
                ReplacementPreconditions.of(table.name(), table.definition(), table.definition(), List.of(), dependents)
                        .alteredFrom(holder.definition()),
                guard));

        String engine = new LiveSchema(session).engineOf(table.name().database());
        var notes = new ArrayList<>(Losses.notes(Replicas.whyNotWatchedInPlace(holder, OnCluster.NONE, engine, session)
                .or(() -> SerialQuorum.whyUnsafe(holder, staging.partitions(), session))));
        notes.add(Note.info(
                "The earlier state of " + Amounts.count(staging.partitions().size(), "partition")
                        + " is set aside until you purge it. Undo needs it."));
        return new Noted<>(steps, notes);
    }

    private Noted<List<Step>> forViews(RepairChoice choice) {
        List<LiveObject> views = dependents.firingOn(ObjectId.of(table.name()));
        if (views.isEmpty()) {
            return Noted.of(List.of());
        }
        if (!options.firesViews() || choice.missing().isEmpty()) {
            return Noted.of(
                    List.of(),
                    table.isInParts()
                            ? Note.info("The materialized views on " + table.name() + " do not see these rows again.")
                            : Losses.note("The rows can only be inserted into " + table.name()
                                    + ", so its materialized views would process them again."));
        }
        // A table without parts takes the rows by an insert, which fires its views anyway.
        return Noted.of(
                table.isInParts()
                        ? List.of(new FeedViews(diff, choice.missing(), views, WorkTables.fresh()))
                        : List.of(),
                Note.warning("The materialized views on " + table.name()
                        + " process the rows that are put back. Undo does not take those rows out of the views."));
    }

    /** The DELETE may also have taken rows that came after the backup. Their time runs out with the next merge. */
    private List<Note> onRowsOnlyUnderTheMask(RepairChoice choice) {
        CompareRequest request = diff.request();
        if (request.isUndelete() || !request.where().isAll() || request.isOfColumns()) {
            return List.of();
        }
        long rows = DeletedRows.notBackBeyond(
                choice.missingRows(), table.holder().name(), diff.maskedPartitions(), session);
        String text = table.name() + " still has at least " + Amounts.count(rows, "deleted row")
                + " on disk that this repair does not put back. A DELETE may have taken rows that are newer than the backup."
                + " If you need those, undelete them before you repair, because a merge removes them for good.";
        return rows == 0 ? List.of() : List.of(Note.warning(text));
    }

    private void requireReady() {
        diff.notes().stream()
                .filter(note -> note.remedy().equals(DECIDE_ON_PENDING))
                .findFirst()
                .ifPresent(note -> new Refusal(note.text(), DECIDE_ON_PENDING).raise());
        Replicas.requireCurrent(table.holder(), session);
        List<String> mutations = Mutation.underWayOn(table.holder().name(), session);
        if (!mutations.isEmpty()) {
            throw new Refusal(
                    "A mutation of " + table.name() + " is under way, so more of its rows may change: "
                            + Amounts.some(mutations) + ".",
                    awaitingMutations());
        }
    }

    private Remedy awaitingMutations() {
        return Remedy.of(
                "Kill a mutation if it is the accident, or wait until it is done. Then try again.",
                Action.SHOW_MUTATIONS,
                table.name().toString());
    }

    /** A repair completes an earlier repair of its table, but not an earlier restore. */
    private List<JournalEntry> cutOffRepairs(EarlierRestores earlier) {
        return earlier.entries().stream()
                .filter(entry -> entry.factsOf(PreparationFacts.RepairRows.class)
                        .anyMatch(facts -> facts.names().name().equals(table.name())))
                .toList();
    }
}
