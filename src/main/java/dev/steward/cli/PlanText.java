package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.json.JsonWriter;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan for people and for programs. */
final class PlanText {
    private PlanText() {}

    /** Valid SQL, so that it can be saved and run by hand. */
    static String text(Plan plan) {
        Stream<String> notes = plan.notes().stream().map(note -> (note.isWarning() ? "Warning: " : "") + note.text());
        if (plan.steps().isEmpty()) {
            return notes.map(PlanText::comment).collect(joining("\n"));
        }
        return Stream.concat(Stream.of(plan.title()), notes)
                        .map(PlanText::comment)
                        .collect(joining("\n")) + "\n\n" + plan.script();
    }

    /** Takes the plan's journal entry if it was applied. */
    static ObjectNode json(Plan plan, @Nullable JournalEntry entry) {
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
                                .put("sql", step.sql().text())));
        json.set("warnings", notes(plan, true));
        return json.set("notes", notes(plan, false));
    }

    private static ArrayNode notes(Plan plan, boolean warnings) {
        return JsonWriter.strings(plan.notes().stream()
                .filter(note -> note.isWarning() == warnings)
                .map(Note::text)
                .toList());
    }

    private static String comment(String text) {
        return "-- " + TextTable.oneLine(text);
    }
}
