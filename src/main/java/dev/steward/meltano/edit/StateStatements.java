package dev.steward.meltano.edit;

import dev.steward.meltano.state.State;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Builds the statements for a list of changes. Writes come before deletions, so that a crash loses nothing. */
final class StateStatements {
    private static final int LONGEST_INSERT = 4_000_000;
    private static final int IDS_PER_DELETE = 20_000;

    private StateStatements() {}

    /**
     * A row dated in the future would hide the new row, and a merge would then discard the new row. The time is given
     * as a value, because a replicated table refuses a mutation that reads the clock.
     */
    static List<Sql> futureRowDeletions(TableName table, List<StateChange> changes, Instant now) {
        return deletions(table, changes, change -> change.replacesFutureRow(now), Sql.of(" AND updated_at > ?", now));
    }

    /** Both halves go in one row. The server sets the row's time. */
    static List<Sql> inserts(TableName table, List<StateChange> changes) {
        var batches = new ArrayList<List<List<?>>>();
        long length = LONGEST_INSERT;
        for (StateChange change : changes) {
            State state = change.after();
            if (state != null) {
                if (length >= LONGEST_INSERT) {
                    batches.add(new ArrayList<>());
                    length = 0;
                }
                batches.get(batches.size() - 1).add(Arrays.asList(state.stateId(), state.completed(), state.partial()));
                length += state.size() + state.stateId().length();
            }
        }
        return batches.stream()
                .map(rows -> Sql.of(
                        "INSERT INTO ? (state_id, completed_state, partial_state) VALUES\n    ?",
                        table,
                        Sql.join(",\n    ", rows)))
                .toList();
    }

    /** Deletes every version of a state, because an older version would otherwise become the current one. */
    static List<Sql> deletions(TableName table, List<StateChange> changes) {
        return deletions(table, changes, change -> change.after() == null, Sql.of(""));
    }

    private static List<Sql> deletions(
            TableName table, List<StateChange> changes, Predicate<StateChange> wanted, Sql condition) {
        List<String> ids = StateChange.idsOf(changes, wanted);
        return IntStream.iterate(0, start -> start < ids.size(), start -> start + IDS_PER_DELETE)
                .mapToObj(start -> Sql.of(
                        "DELETE FROM ? WHERE state_id IN (\n    ?\n)?",
                        table,
                        Sql.join(",\n    ", ids.subList(start, Math.min(ids.size(), start + IDS_PER_DELETE))),
                        condition))
                .toList();
    }
}
