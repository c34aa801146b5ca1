package dev.steward.journal;

import static java.util.stream.Collectors.joining;

import dev.steward.job.Processes;
import dev.steward.journal.facts.StepFacts;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The record of one plan that was started.
 *
 * @param id sorts by time
 * @param message why it did not succeed, or what to know of its success; usually empty
 * @param undoes the entry that this one takes back, if any
 * @param settles the unfinished entries whose work this one completes, if it succeeds
 */
public record JournalEntry(
        String id,
        String title,
        Instant startedAt,
        Origin origin,
        List<StepRecord> steps,
        Status status,
        String message,
        @Nullable String undoes,
        List<String> settles) {
    public enum Status {
        /** Never stored: it is unfinished, and its process is alive. */
        RUNNING,
        /** Steward died meanwhile. */
        UNFINISHED,
        /** The server goes on with it, and Steward has not yet seen how it ends. */
        STARTED,
        DONE,
        FAILED,
        CANCELLED;

        public String words() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Who made the change, and where. */
    public record Origin(String serverId, String address, String serverUser, String localUser, long processId) {}

    public JournalEntry {
        steps = List.copyOf(steps);
    }

    public boolean mayHaveChanged() {
        return steps.stream().anyMatch(StepRecord::mayHaveRun);
    }

    /** The facts of its steps of one kind, in order. */
    public <T extends StepFacts> Stream<T> factsOf(Class<T> kind) {
        return steps.stream().map(StepRecord::facts).filter(kind::isInstance).map(kind::cast);
    }

    /** Whether it has steps, and all of them pass the test. */
    public boolean hasOnly(Predicate<StepFacts> test) {
        return !steps.isEmpty() && steps.stream().map(StepRecord::facts).allMatch(test);
    }

    public String script() {
        return steps.stream()
                .map(step ->
                        Script.entry(step.description() + " (" + step.status().words() + ")", step.sql()))
                .collect(joining("\n\n"));
    }

    JournalEntry ended(List<StepRecord> outcomes, Status outcome, String why) {
        return new JournalEntry(id, title, startedAt, origin, outcomes, outcome, why, undoes, settles);
    }

    JournalEntry settling(List<String> entryIds) {
        return new JournalEntry(id, title, startedAt, origin, steps, status, message, undoes, entryIds);
    }

    JournalEntry asOfNow() {
        boolean running = status == Status.UNFINISHED && Processes.hasLivedSince(origin.processId(), startedAt);
        return running ? ended(steps, Status.RUNNING, message) : this;
    }
}
