package dev.steward.restore.recovery;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.step.DropCopies;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.WorkTables;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;

/** Repairs that were cut off. Their comparisons are gone, so only a change that has begun can be finished, and no view can be fed. */
public record UnfinishedRepairs(List<JournalEntry> entries) {
    public static boolean isRepair(JournalEntry entry) {
        return entry.factsOf(PreparationFacts.RepairRows.class).findAny().isPresent();
    }

    /** Whether a repair has built this table. Another entry may have finished that repair. */
    static boolean hasStaged(TableName staged, Journal.Contents journal) {
        return journal.entries().stream()
                .flatMap(entry -> entry.factsOf(PreparationFacts.RepairRows.class))
                .anyMatch(repair -> repair.names().aside().equals(staged));
    }

    /** Whether the entry is a repair, or has finished one. */
    static boolean isOrFinishesRepair(JournalEntry entry, Journal.Contents journal) {
        return isRepair(entry)
                || entry.factsOf(RowFacts.class)
                        .anyMatch(step -> hasStaged(step.names().aside(), journal));
    }

    public static boolean hasBegunToChangeRows(JournalEntry entry) {
        return entry.steps().stream().anyMatch(step -> step.facts() instanceof RowFacts && step.hasBegun());
    }

    static Plan finish(JournalEntry entry, Journal.Contents journal, Session session) {
        var guard = new LiveGuard();
        List<HalfwayChanges.Begun> begun = new HalfwayChanges(journal, guard, session).begunBy(entry, any -> true);
        if (begun.isEmpty() && entry.hasUnfinished(RowFacts.class)) {
            throw new Refusal(
                    "The repair stopped before it had changed any row, and its comparison is gone.",
                    Remedy.of("Run the repair again, or undo it.", Action.UNDO_ENTRY, entry.id()));
        }
        List<Step> steps =
                begun.stream().flatMap(change -> change.finishing().stream()).toList();
        return new UnfinishedRepairs(List.of(entry))
                .settledBy("Finish: " + entry.title(), steps, List.of(), session)
                .guardedBy(guard);
    }

    /** A plan with these steps, which settles the repairs. It says so if their rows can be in the table although its views have not had them. */
    public Plan settledBy(String title, List<Step> steps, List<Note> notes, Session session) {
        List<PreparationFacts.FeedViews> unfed = entries.stream()
                .filter(UnfinishedRepairs::hasBegunToChangeRows)
                .flatMap(entry -> entry.unfinished(PreparationFacts.FeedViews.class))
                .toList();
        var all = new ArrayList<>(steps);
        unfed.forEach(feeding ->
                DropCopies.left(new WorkTables(feeding.work()), session).ifPresent(all::add));
        Plan plan = new Plan(title, session.serverId(), all, notes)
                .settling(entries.stream().map(JournalEntry::id).toList());
        return unfed.stream()
                .findFirst()
                .map(feeding -> plan.leaving(new Failure(
                        "An earlier repair of " + new TableName(feeding.database(), feeding.table())
                                + " was cut off, so its materialized views may not have processed the rows that it put back.",
                        "Compare those views' tables with the backup.")))
                .orElse(plan);
    }
}
