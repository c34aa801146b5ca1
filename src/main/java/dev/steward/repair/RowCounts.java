package dev.steward.repair;

import static java.util.stream.Collectors.joining;

import dev.steward.text.Amounts;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/** How many rows are the same on both sides, and how many have each verdict. */
public record RowCounts(long same, Map<Verdict, Long> differing) {
    public static final RowCounts NONE = new RowCounts(0, Map.of());

    public long of(Verdict verdict) {
        return differing.getOrDefault(verdict, 0L);
    }

    public RowCounts plus(RowCounts other) {
        var sums = new EnumMap<Verdict, Long>(Verdict.class);
        Stream.of(differing, other.differing)
                .forEach(counts -> counts.forEach((verdict, rows) -> sums.merge(verdict, rows, Long::sum)));
        return new RowCounts(same + other.same, sums);
    }

    /** For example "7,500 missing, 2,000 added, 292,500 the same". */
    public String inWords() {
        return Stream.concat(
                        Stream.of(Verdict.values())
                                .filter(verdict -> of(verdict) > 0)
                                .map(verdict -> Amounts.number(of(verdict)) + " " + verdict.word()),
                        Stream.of(Amounts.number(same) + " the same"))
                .collect(joining(", "));
    }
}
