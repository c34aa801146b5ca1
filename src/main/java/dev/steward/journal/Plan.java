package dev.steward.journal;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A change that has not been made yet. The window and {@code --dry-run} show this value, and {@link PlanRunner} applies it.
 *
 * @param title what it does, as a command: "Restore shop.orders"
 * @param serverId the one server that it may be applied to
 * @param steps none, if the server already is as wanted
 * @param notes what the user should know before agreeing
 */
public record Plan(String title, String serverId, List<Step> steps, List<Note> notes) {
    public Plan {
        steps = List.copyOf(steps);
        notes = List.copyOf(notes);
    }

    /** Every statement, in order, each under a comment that says what it is for. */
    public String script() {
        return steps.stream()
                .map(step -> Script.entry(step.description(), step.sql().text()))
                .collect(joining("\n\n"));
    }
}
