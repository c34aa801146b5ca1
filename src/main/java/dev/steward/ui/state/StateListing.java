package dev.steward.ui.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.steward.meltano.state.StateFlag;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The states that have been read so far, summed up off the JavaFX thread.
 *
 * @param complete false for the first rows of a long list
 * @param checked whether the JSON of all these states has been checked
 * @param needRepair the rows with a flag that is certain to harm their pipeline
 */
public record StateListing(
        List<StateRow> rows,
        List<String> ids,
        boolean complete,
        boolean checked,
        Map<StateFlag, Long> flagged,
        List<StateRow> needRepair,
        Optional<Instant> latestWrite) {
    /** An unchanged row stays the same object. Otherwise each listener would compare all rows on the JavaFX thread. */
    static StateListing of(
            List<StateRow> read,
            boolean complete,
            boolean checked,
            Map<String, StateFlag> faults,
            Instant now,
            int quietDays,
            List<StateRow> earlier) {
        Map<String, StateRow> known =
                earlier.stream().collect(toMap(StateRow::stateId, row -> row, (first, second) -> first));
        List<StateRow> rows = read.stream()
                .map(row -> row.with(StateFlag.of(row.summary(), faults.get(row.stateId()), now, quietDays)))
                .map(row -> row.equals(known.get(row.stateId())) ? requireNonNull(known.get(row.stateId())) : row)
                .toList();
        return new StateListing(
                rows,
                rows.stream().map(StateRow::stateId).toList(),
                complete,
                checked,
                rows.stream().flatMap(row -> row.flags().stream()).collect(groupingBy(flag -> flag, counting())),
                rows.stream().filter(StateRow::needsRepair).toList(),
                rows.stream().map(row -> row.summary().updatedAt()).max(Comparator.naturalOrder()));
    }

    public long count(StateFlag flag) {
        return flagged.getOrDefault(flag, 0L);
    }
}
