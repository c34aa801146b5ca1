package dev.steward.ui.state;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateName;
import dev.steward.meltano.state.StateSummary;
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
            List<StateSummary> states, boolean complete, Map<String, StateFlag> faults, Instant now, int quietDays) {
        List<StateRow> rows = states.stream()
                .map(state -> new StateRow(
                        state,
                        StateName.of(state.stateId()),
                        StateFlag.of(state, faults.get(state.stateId()), now, quietDays)))
                .toList();
        return new Catalogue(
                rows,
                rows.stream().map(StateRow::stateId).toList(),
                complete,
                rows.stream().flatMap(row -> row.flags().stream()).collect(groupingBy(flag -> flag, counting())),
                rows.stream().filter(StateRow::isHarmed).toList(),
                states.stream().map(StateSummary::updatedAt).max(Comparator.naturalOrder()));
    }

    public long count(StateFlag flag) {
        return flagged.getOrDefault(flag, 0L);
    }
}
