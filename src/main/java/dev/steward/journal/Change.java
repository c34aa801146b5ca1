package dev.steward.journal;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.steward.text.Amounts;
import dev.steward.text.LowerCaseWord;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a plan does to one thing, for review.
 *
 * @param diff a {@link dev.steward.text.LineDiff}, worked out when asked for because a plan may have 100,000 changes
 */
public record Change(
        String subject,
        Kind kind,
        Supplier<String> diff,
        @Nullable Supplier<Sides> sides) {
    /** A definition before and after, and what differs between the two in its columns, keys and settings. */
    public record Sides(String before, String after, List<String> changes) {}

    public Change(String subject, Kind kind, Supplier<String> diff) {
        this(subject, kind, diff, null);
    }

    public enum Kind implements LowerCaseWord {
        NEW,
        CHANGED,
        REMOVED,
        UNCHANGED
    }

    /** "2 new, 1 changed" */
    public static String tally(List<Change> changes) {
        return changes.stream().collect(groupingBy(Change::kind, TreeMap::new, counting())).entrySet().stream()
                .map(kind ->
                        Amounts.number(kind.getValue()) + " " + kind.getKey().word())
                .collect(joining(", "));
    }
}
