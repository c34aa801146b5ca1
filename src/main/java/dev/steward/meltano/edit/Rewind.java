package dev.steward.meltano.edit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.meltano.state.Bookmark;
import dev.steward.text.Amounts;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Moves a bookmark's position, keeping its type. */
final class Rewind {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d{1,4})?");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXX][XX][X]")
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Rewind() {}

    /**
     * Changes the bookmark in place. In a partitioned stream, partitions that are already earlier than the value do not
     * move.
     */
    static List<Note> apply(Bookmark bookmark, String key, String value) {
        Map<String, List<Bookmark.Field>> all = bookmark.fields();
        List<Bookmark.Field> fields =
                key.isEmpty() ? all.values().stream().findFirst().orElse(null) : all.get(key);
        if (fields == null) {
            throw new Failure(
                    "The bookmark of " + bookmark.stream() + " has no " + (key.isEmpty() ? "position" : key) + ".",
                    all.isEmpty()
                            ? "Reset the stream, or edit the state."
                            : "The bookmark has these keys: " + Amounts.some(List.copyOf(all.keySet())) + ".");
        }
        List<Bookmark.Field> behind =
                fields.stream().filter(field -> isBefore(field.text(), value)).toList();
        var notes = new ArrayList<Note>();
        if (fields.size() == 1 && !behind.isEmpty()) {
            notes.add(Note.warning(
                    "This moves " + bookmark.stream() + " forward. The rows in between will never be loaded."));
        } else if (!behind.isEmpty()) {
            notes.add(Note.info(behind.size() + " of " + Amounts.count(fields.size(), "partition")
                    + " will not change, because their bookmarks are already earlier than the new value."));
        }
        if (fields.stream().anyMatch(field -> order(field.text(), value).isEmpty())) {
            notes.add(
                    Note.warning(
                            "Steward cannot tell whether the new value is earlier or later than the current one, or whether the tap understands it. If the new value is later, the rows in between will never be loaded."));
        }
        if (fields.get(0).key().matches("lsn|scn|log_pos|log_file|gtid")) {
            notes.add(Note.warning(
                    "The source must still have its log from the new position on. Check this before the next run."));
        }
        for (Bookmark.Field field : fields) {
            JsonNode typed = typedLike(field, value);
            if (fields.size() == 1 || !isBefore(field.text(), value)) {
                field.holder().set(field.key(), typed);
            }
        }
        return notes;
    }

    private static JsonNode typedLike(Bookmark.Field field, String value) {
        JsonNode old = field.value();
        boolean fits;
        if (old.isBoolean()) {
            fits = value.matches("true|false");
        } else if (old.isIntegralNumber()) {
            fits = value.matches("-?(0|[1-9]\\d*)");
        } else if (!old.isTextual() || NUMBER.matcher(field.text()).matches()) {
            fits = NUMBER.matcher(value).matches();
        } else {
            fits = !value.isEmpty()
                    && (instantOf(field.text()).isEmpty() || instantOf(value).isPresent());
        }
        if (!fits) {
            throw new BadInput(
                    "\"" + value + "\" does not fit " + field.key() + ".",
                    "Give a value of the same form as the current value: " + field.text());
        }
        return old.isTextual() ? TextNode.valueOf(value) : JsonNodeFactory.instance.rawValueNode(new RawValue(value));
    }

    private static boolean isBefore(String one, String other) {
        return order(one, other).filter(sign -> sign < 0).isPresent();
    }

    /**
     * Returns empty if Steward cannot order the two values. Counters of a fixed width, such as binlog names, sort as
     * text.
     */
    private static Optional<Integer> order(String one, String other) {
        if (NUMBER.matcher(one).matches() && NUMBER.matcher(other).matches()) {
            return Optional.of(new BigDecimal(one).compareTo(new BigDecimal(other)));
        }
        return instantOf(one)
                .flatMap(first -> instantOf(other).map(first::compareTo))
                .or(() -> Optional.of(one.compareToIgnoreCase(other))
                        .filter(sign -> shapeOf(one).equals(shapeOf(other))));
    }

    private static String shapeOf(String text) {
        return text.replaceAll("\\p{XDigit}", "0");
    }

    private static Optional<Instant> instantOf(String text) {
        try {
            return DATE.matcher(text).matches()
                    ? Optional.of(TIME.parse(text.replaceFirst(" ", "T"), Instant::from))
                    : Optional.empty();
        } catch (DateTimeException notATime) {
            return Optional.empty();
        }
    }
}
