package dev.steward.journal;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.journal.facts.StepFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Changes to something other than a server. They are recorded like a plan's, and cannot be undone.
 *
 * @param actions by their descriptions, in order; each checks its own result
 */
public record LocalOperation(String title, String place, StepFacts facts, Map<String, Runnable> actions) {
    public JournalEntry run(Journal journal, Job job) {
        var steps = new ArrayList<>(actions.keySet().stream()
                .map(description -> new StepRecord(facts, description, StepRecord.Status.UNKNOWN))
                .toList());
        JournalEntry entry = journal.begin(new Plan(title, "", List.of(), List.of()), place, "", steps);
        steps.replaceAll(step -> step.with(StepRecord.Status.NOT_DONE));
        job.begin(title, steps.size(), Progress.Unit.ITEMS);
        int done = 0;
        try {
            for (Runnable action : actions.values()) {
                job.throwIfCancelled();
                StepRecord step = steps.get(done);
                job.describe(step.description());
                steps.set(done, step.with(StepRecord.Status.UNKNOWN));
                action.run();
                steps.set(done++, step.with(StepRecord.Status.DONE));
                job.advance(1);
            }
        } catch (Failure failure) {
            journal.save(entry.failed(steps, failure));
            String account = done + " of " + steps.size() + " steps had been done. The journal lists them.";
            throw done == 0 ? failure : PlanRunner.withAccount(failure, account);
        }
        JournalEntry ended = entry.ended(steps, JournalEntry.Status.DONE, "");
        journal.save(ended);
        return ended;
    }
}
