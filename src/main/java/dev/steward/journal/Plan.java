package dev.steward.journal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change that has not been made yet. The window and {@code --dry-run} show this value, and {@link PlanRunner} applies it.
 *
 * @param title what it does, as a command: "Restore shop.orders"
 * @param serverId the one server that it may be applied to
 * @param steps none, if the server already is as wanted
 * @param notes what the user should know before agreeing
 * @param undoes the journal entry that it takes back, if any
 */
public record Plan(
        String title,
        String serverId,
        List<Step> steps,
        List<Note> notes,
        List<Change> changes,
        Guard guard,
        @Nullable String undoes) {
    public Plan {
        steps = List.copyOf(steps);
        notes = List.copyOf(notes);
        changes = List.copyOf(changes);
    }

    public Plan(String title, String serverId, List<Step> steps, List<Note> notes) {
        this(title, serverId, steps, notes, List.of(), Guard.NONE, null);
    }

    /** An undo with no steps is still recorded, so that the next undo goes further back. */
    public boolean isEmpty() {
        return steps.isEmpty() && undoes == null;
    }

    /** Every statement, in order, each under a comment that says what it is for. */
    public String script() {
        return steps.stream()
                .map(step -> Script.entry(step.description(), step.sql().text()))
                .collect(joining("\n\n"));
    }

    Plan undoing(JournalEntry entry) {
        return new Plan("Undo: " + entry.title(), serverId, steps, notes, changes, guard, entry.id());
    }
}
