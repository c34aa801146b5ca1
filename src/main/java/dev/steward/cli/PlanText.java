package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.journal.Change;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.json.JsonWriter;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan for people and for programs. */
final class PlanText {
    private static final int DIFFS_SHOWN = 20;
    private static final int LINES_BEFORE_A_QUESTION = 300;
    private static final int CHARACTERS_BEFORE_A_QUESTION = 30_000;

    private PlanText() {}

    /** Valid SQL, so that it can be saved. */
    static String text(Plan plan) {
        if (plan.steps().isEmpty()) {
            return comments(Stream.concat(tally(plan), notes(plan)));
        }
        return comments(Stream.of(Stream.of(plan.title()), tally(plan), notes(plan), changes(plan))
                        .flatMap(lines -> lines))
                + "\n\n" + plan.script();
    }

    /** Cut to a length that someone would read at a prompt. Warnings come first, so they are never cut. */
    static String abridged(Plan plan) {
        String whole = text(plan);
        String shown = whole.substring(0, Math.min(whole.length(), CHARACTERS_BEFORE_A_QUESTION))
                .lines()
                .limit(LINES_BEFORE_A_QUESTION)
                .collect(joining("\n"));
        return shown.length() == whole.length() ? whole : shown + "\n-- … and more; --dry-run prints the whole plan.";
    }

    /** Takes the plan's journal entry if it was applied. */
    static ObjectNode json(Plan plan, @Nullable JournalEntry entry, UnaryOperator<String> guard) {
        ObjectNode json = JsonWriter.object()
                .put("title", plan.title())
                .put("applied", entry != null)
                .put("journal_entry", entry == null ? null : entry.id());
        json.set(
                "steps",
                JsonWriter.array(
                        plan.steps(),
                        step -> JsonWriter.object()
                                .put("description", step.description())
                                .put("sql", guard.apply(step.sql().text()))));
        json.set(
                "changes",
                JsonWriter.array(
                        plan.changes(),
                        change -> JsonWriter.object()
                                .put("name", change.subject())
                                .put("change", change.kind().word())));
        json.set("warnings", notes(plan, true));
        return json.set("notes", notes(plan, false));
    }

    private static Stream<String> tally(Plan plan) {
        return plan.changes().size() > 1 ? Stream.of(Change.tally(plan.changes())) : Stream.empty();
    }

    private static Stream<String> notes(Plan plan) {
        return plan.notes().stream()
                .flatMap(note -> Stream.concat(
                        Stream.of((note.isWarning() ? "Warning: " : "") + note.sentences()),
                        RemedyText.choices(note.remedy())));
    }

    private static Stream<String> changes(Plan plan) {
        List<Change> changes = plan.changes();
        return IntStream.range(0, changes.size()).boxed().flatMap(index -> {
            Change change = changes.get(index);
            Stream<String> heading = Stream.of(change.kind().word() + ": " + change.subject());
            return index < DIFFS_SHOWN
                    ? Stream.concat(heading, change.diff().get().lines().map(line -> "  " + line))
                    : heading;
        });
    }

    private static ArrayNode notes(Plan plan, boolean warnings) {
        return JsonWriter.strings(plan.notes().stream()
                .filter(note -> note.isWarning() == warnings)
                .map(Note::sentences)
                .toList());
    }

    private static String comments(Stream<String> lines) {
        return lines.map(line -> "-- " + TextTable.oneLine(line)).collect(joining("\n"));
    }
}
