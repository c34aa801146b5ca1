package dev.steward.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Brings the entries of Steward 0.1.0 into today's format as they are read. Their files stay as they are. */
final class Format1 {
    private Format1() {}

    static boolean isOf(JsonNode entry) {
        return entry.path("format").asInt(1) == 1;
    }

    static JsonNode migrated(JsonNode entry) {
        ObjectNode copy = entry.deepCopy();
        copy.put("format", 2).path(EntryJson.STEPS).forEach(step -> {
            if (step instanceof ObjectNode fields && step.path("undo") instanceof ObjectNode facts) {
                migrate(fields, facts);
            }
        });
        return copy;
    }

    /** Format 1 has no {@code settles}: there, a success stood for the earlier attempts that had its title. */
    static List<JournalEntry> withSettled(List<JournalEntry> entries) {
        Map<String, List<JournalEntry>> attempts = entries.stream()
                .filter(entry -> entry.status() != JournalEntry.Status.DONE)
                .collect(groupingBy(JournalEntry::title));
        return entries.stream()
                .map(entry -> entry.settling(
                        attempts.getOrDefault(entry.title().replaceFirst("^Finish: ", ""), List.of()).stream()
                                .filter(attempt -> attempt.startedAt().isBefore(entry.startedAt())
                                        && attempt.origin()
                                                .serverId()
                                                .equals(entry.origin().serverId()))
                                .map(JournalEntry::id)
                                .toList()))
                .toList();
    }

    private static void migrate(ObjectNode step, ObjectNode facts) {
        step.put("begun", facts.path("begun").asBoolean())
                .put("remark", facts.path("remark").asText(""));
        if (facts.path("uuid").asText().equals("null")) {
            facts.putNull("uuid");
        }
        if (facts.has("aside")) {
            // Tables were set aside in their own database. There were no work tables, so any ID will do that is the
            // same each time.
            facts.set("aside_database", facts.get("database"));
            facts.put(
                    "work",
                    UUID.nameUUIDFromBytes(facts.path("aside").asText().getBytes(UTF_8))
                            .toString());
        }
        switch (step.path("kind").asText()) {
            case "swap" ->
                facts.put("holder", facts.path("table").asText())
                        .put("live_rows", facts.path("carried").isEmpty() ? "none" : "kept")
                        .put("late_rows", facts.path("late_rows").asText().equals("none") ? "none" : "stranded");
            case "remove-current-rows" -> facts.withObjectProperty("outgoing");
            case "server-restore" -> {
                if (facts.has("aside")) {
                    ObjectNode names = facts.deepCopy();
                    facts.putObject("staged")
                            .put("work", names.path("work").asText())
                            .set("names", names);
                }
            }
            default -> {
                // The other kinds have kept their fields.
            }
        }
    }
}
