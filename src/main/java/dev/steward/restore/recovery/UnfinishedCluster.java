package dev.steward.restore.recovery;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.ClusterPlan;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.NodePlan;
import dev.steward.journal.Plan;
import dev.steward.journal.facts.PreparationFacts;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Plans the finishing of a restore or an undo that was left halfway on the nodes of a cluster. */
record UnfinishedCluster(JournalEntry entry, Journal.Contents journal, Session session) {
    /** It takes the planner for one node. It finishes either all nodes or none, so that a repeated restore finds them all unfinished. */
    Plan finish(BiFunction<JournalEntry, Session, Plan> finishing) {
        JournalEntry undone = journal.listed().stream()
                .filter(other -> other.id().equals(entry.undoes()))
                .findFirst()
                .orElse(null);
        if (undone != null) {
            List<NodePlan> nodes = ClusterPlan.forParts(
                    undone,
                    part -> part.mayHaveChanged() && !journal.isUndone(part),
                    (part, node) -> RestoreUndo.plan(part, journal, node).undoing(part),
                    session);
            return ClusterPlan.of("", nodes, Map.of(), List.of(), session).undoing(undone);
        }
        if (entry.hasUnfinished(PreparationFacts.CheckShards.class)
                || entry.hasUnfinished(PreparationFacts.JoinReplicas.class)) {
            throw needsBackup("It had yet to check the rows of all nodes together.");
        }
        List<NodePlan> nodes;
        try {
            nodes = ClusterPlan.forParts(
                    entry,
                    part -> !part.steps().isEmpty() && !journal.isUndone(part) && !journal.isFinishedLater(part),
                    finishing,
                    session);
        } catch (Refusal refusal) {
            throw refusal.remedy().actions().contains(Action.UNDO_ENTRY) ? needsBackup(refusal.problem()) : refusal;
        }
        Plan plan = ClusterPlan.of("Finish: " + entry.title(), nodes, Map.of(), List.of(), session);
        if (plan.remainder() != null) {
            throw needsBackup(requireNonNull(plan.remainder()).problem());
        }
        return plan;
    }

    private Refusal needsBackup(String why) {
        return new Refusal(
                "Entry " + entry.id() + " cannot be finished without its backup. " + why,
                Remedy.of("Run the restore again, or undo it.", Action.UNDO_ENTRY, entry.id()));
    }
}
