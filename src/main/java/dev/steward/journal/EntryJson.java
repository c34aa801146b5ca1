package dev.steward.journal;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The journal's file format. */
public final class EntryJson {
    /** It is written last, so that the rest can be read without it. */
    static final String STEPS = "steps";

    private static final int FORMAT = 2;

    private EntryJson() {}

    public static ObjectNode write(JournalEntry entry) {
        ObjectNode json = JsonWriter.object()
                .put("format", FORMAT)
                .put("id", entry.id())
                .put("title", entry.title())
                .put("started_at", entry.startedAt().toString())
                .put("status", word(entry.status()))
                .put("message", entry.message())
                .put("server_id", entry.origin().serverId())
                .put("address", entry.origin().address())
                .put("server_user", entry.origin().serverUser())
                .put("local_user", entry.origin().localUser())
                .put("process_id", entry.origin().processId())
                .put("undoes", entry.undoes());
        json.set("settles", JsonWriter.strings(entry.settles()));
        return json.set(
                STEPS,
                JsonWriter.array(
                        entry.steps(),
                        step -> JsonWriter.object()
                                .put("kind", step.kind())
                                .put("description", step.description())
                                .put("sql", step.sql())
                                .put("status", word(step.status()))
                                .set("undo", step.undoFacts())));
    }

    /** @throws IllegalArgumentException with the reason, if this is no entry that this version can read */
    static JournalEntry read(JsonNode json) {
        if (json.path("format").asInt() > FORMAT) {
            throw new IllegalArgumentException("a newer Steward wrote it");
        }
        var steps = new ArrayList<StepRecord>();
        for (JsonNode step : json.path(STEPS)) {
            steps.add(new StepRecord(
                    text(step, "kind"),
                    text(step, "description"),
                    text(step, "sql"),
                    step.path("undo") instanceof ObjectNode facts ? facts : JsonWriter.object(),
                    constant(StepRecord.Status.values(), text(step, "status"))));
        }
        var origin = new JournalEntry.Origin(
                text(json, "server_id"),
                text(json, "address"),
                text(json, "server_user"),
                text(json, "local_user"),
                json.path("process_id").asLong());
        return new JournalEntry(
                text(json, "id"),
                text(json, "title"),
                instant(text(json, "started_at")),
                origin,
                steps,
                constant(JournalEntry.Status.values(), text(json, "status")),
                text(json, "message"),
                json.path("undoes").textValue(),
                json.path("settles").valueStream().map(JsonNode::asText).toList());
    }

    /** Format 1 has no {@code settles}: there, a success stood for the earlier attempts of format 1 that had its title. */
    static List<JournalEntry> migrated(List<JournalEntry> ofFormat1) {
        Map<String, List<JournalEntry>> attempts = ofFormat1.stream()
                .filter(entry -> entry.status() != JournalEntry.Status.DONE)
                .collect(groupingBy(JournalEntry::title));
        return ofFormat1.stream()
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

    static boolean isOfFormat1(JsonNode json) {
        return json.path("format").asInt(1) == 1;
    }

    static boolean isDone(JsonNode json) {
        return json.path("status").asText().equals(word(JournalEntry.Status.DONE));
    }

    private static String text(JsonNode json, String field) {
        if (!json.path(field).isTextual()) {
            throw new IllegalArgumentException("it has no " + field);
        }
        return json.path(field).textValue();
    }

    private static Instant instant(String text) {
        try {
            return Instant.parse(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("its time is malformed", e);
        }
    }

    private static <T extends Enum<T>> T constant(T[] constants, String word) {
        return Stream.of(constants)
                .filter(constant -> word(constant).equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it has an unknown status"));
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
