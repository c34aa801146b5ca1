package dev.steward.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.steward.journal.Change;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A plan for people and for programs. */
final class PlanText {
    private static final int DIFFS_SHOWN = 20;
    private static final int LINES_BEFORE_A_QUESTION = 300;
    private static final int CHARACTERS_BEFORE_A_QUESTION = 30_000;

    private PlanText() {}

    /** Valid SQL, so that it can be saved. */
    static String text(Plan plan) {
        var lines = new ArrayList<String>();
        if (plan.changes().size() > 1) {
            lines.add(Change.tally(plan.changes()));
        }
        plan.notes().stream().flatMap(RemedyText::labelledLinesOf).forEach(lines::add);
        if (plan.steps().isEmpty()) {
            return comments(lines);
        }
        lines.add(0, plan.title());
        int shown = 0;
        for (Change change : plan.changes()) {
            lines.add(change.kind().word() + ": " + change.subject());
            if (shown++ < DIFFS_SHOWN) {
                change.diff().get().lines().forEach(line -> lines.add("  " + line));
            }
        }
        return comments(lines) + "\n\n" + plan.script();
    }

    /**
     * Cut to a length that someone would read at a prompt. Warnings come first, so they are never cut. The guard sees
     * the whole text, because a secret that is cut in two would not be recognised.
     */
    static String abridged(Plan plan, UnaryOperator<String> guard) {
        String whole = guard.apply(text(plan));
        String shown = whole.substring(0, Math.min(whole.length(), CHARACTERS_BEFORE_A_QUESTION))
                .lines()
                .limit(LINES_BEFORE_A_QUESTION)
                .collect(joining("\n"));
        return shown.length() == whole.length() ? whole : shown + "\n-- … and more; --dry-run prints the whole plan.";
    }

    /** Takes the plan's journal entry if it was applied. */
    static JsonObject json(Plan plan, @Nullable JournalEntry entry, UnaryOperator<String> guard) {
        Function<Step, JsonObject> steps = step -> JsonObject.of("description", step.description())
                .put("sql", guard.apply(step.sql().text()));
        Function<Change, JsonObject> changes = change -> JsonObject.of("name", change.subject())
                .put("change", change.kind().word());
        Map<Boolean, List<Note>> byWarning = plan.notes().stream().collect(groupingBy(Note::isWarning));
        return JsonObject.of("title", plan.title())
                .put("applied", entry != null)
                .put("journal_entry", entry == null ? null : entry.id())
                .putEach("steps", plan.steps(), steps)
                .putEach("changes", plan.changes(), changes)
                .putEach("warnings", byWarning.getOrDefault(true, List.of()), Note::sentences)
                .putEach("notes", byWarning.getOrDefault(false, List.of()), Note::sentences);
    }

    static String comments(List<String> lines) {
        return lines.stream().map(line -> "-- " + TextTable.oneLine(line)).collect(joining("\n"));
    }
}
