package dev.steward.journal;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * The record of one plan that was started.
 *
 * @param id sorts by time
 * @param message why it did not succeed; otherwise empty
 */
public record JournalEntry(
        String id,
        String title,
        Instant startedAt,
        Origin origin,
        List<StepRecord> steps,
        Status status,
        String message) {
    public enum Status {
        /** Running, or Steward died meanwhile. */
        UNFINISHED,
        DONE,
        FAILED,
        CANCELLED;

        public String words() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Who made the change, and where. */
    public record Origin(String serverId, String address, String serverUser, String localUser) {}

    public JournalEntry {
        steps = List.copyOf(steps);
    }

    public String script() {
        return steps.stream()
                .map(step ->
                        Script.entry(step.description() + " (" + step.status().words() + ")", step.sql()))
                .collect(joining("\n\n"));
    }

    JournalEntry ended(List<StepRecord> outcomes, Status outcome, String why) {
        return new JournalEntry(id, title, startedAt, origin, outcomes, outcome, why);
    }
}
