package dev.steward.ui.state;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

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
 * @param harmed the rows whose pipelines are hurt for certain
 */
public record Catalogue(
        List<StateRow> rows,
        List<String> ids,
        boolean complete,
        Map<StateFlag, Long> flagged,
        List<StateRow> harmed,
        Optional<Instant> latestWrite) {
    static Catalogue of(
            List<StateRow> read, boolean complete, Map<String, StateFlag> faults, Instant now, int quietDays) {
        List<StateRow> rows = read.stream()
                .map(row -> row.with(StateFlag.of(row.summary(), faults.get(row.stateId()), now, quietDays)))
                .toList();
        return new Catalogue(
                rows,
                rows.stream().map(StateRow::stateId).toList(),
                complete,
                rows.stream().flatMap(row -> row.flags().stream()).collect(groupingBy(flag -> flag, counting())),
                rows.stream().filter(StateRow::isHarmed).toList(),
                rows.stream().map(row -> row.summary().updatedAt()).max(Comparator.naturalOrder()));
    }

    public long count(StateFlag flag) {
        return flagged.getOrDefault(flag, 0L);
    }
}
