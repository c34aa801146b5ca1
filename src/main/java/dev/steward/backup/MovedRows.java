package dev.steward.backup;

import static java.util.Objects.requireNonNull;

import dev.steward.rows.Partition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Finds the partitions that have to be read again because rows have moved between tables. Otherwise rows that left one table
 * before it was read, for another that had been read already, would be in neither. Inserts alone call for one more round at most.
 */
final class MovedRows {

    /** The receivers are read first, so that rows which move meanwhile are not saved twice. */
    record Round(
            Map<TablePartition, Partition> receivers,
            Map<TablePartition, Partition> givers,
            Set<TablePartition> emptied) {}

    private final Map<TablePartition, Partition> asRead;

    /** The partitions that may hold rows which the server had when the backup began. */
    private final Map<TablePartition, Partition> watched;

    private final Set<TablePartition> unreceived = new HashSet<>();
    private final ToLongFunction<TablePartition> savedRows;
    private boolean isFirstRound = true;

    MovedRows(Map<TablePartition, Partition> listed, ToLongFunction<TablePartition> savedRows) {
        this.savedRows = savedRows;
        asRead = new HashMap<>(listed);
        watched = new HashMap<>(listed);
    }

    /** Empty once nothing has moved. */
    Optional<Round> next(Supplier<Map<TablePartition, Partition>> listing) {
        Map<TablePartition, Partition> first = listing.get();
        List<TablePartition> shrunk = watched.entrySet().stream()
                .filter(key -> key.getValue().hasLostRowsBy(first.get(key.getKey())))
                .map(Map.Entry::getKey)
                .toList();
        // The tables are listed one after another, so a receiver may have been listed before the move.
        Map<TablePartition, Partition> now = shrunk.isEmpty() ? first : listing.get();
        List<TablePartition> grown = now.keySet().stream()
                .filter(key -> requireNonNull(now.get(key)).hasGainedRowsSince(asRead.get(key)))
                .toList();
        var round = new Round(new HashMap<>(), new HashMap<>(), new HashSet<>());
        for (TablePartition key : grown) {
            Partition partition = requireNonNull(now.get(key));
            if (shrunk.stream().anyMatch(giver -> giver.mayMoveTo(key))
                    || (isFirstRound && isMostlyNew(key, partition))
                    || (shrunk.contains(key) && wasAwayWhenRead(key, partition))) {
                round.receivers.put(key, partition);
            }
        }
        for (TablePartition key : shrunk) {
            watched.remove(key);
            if (grown.stream().noneMatch(key::mayMoveTo)) {
                unreceived.add(key);
            } else if (!round.receivers.containsKey(key)) {
                Optional.ofNullable(now.get(key))
                        .ifPresentOrElse(rest -> round.givers.put(key, rest), () -> round.emptied.add(key));
            }
        }
        isFirstRound = false;
        watched.putAll(round.receivers);
        asRead.keySet().removeAll(round.emptied);
        asRead.putAll(round.givers);
        asRead.putAll(round.receivers);
        return Optional.of(round).filter(any -> !round.receivers.isEmpty());
    }

    /** The partitions that lost rows which no table of the backup gained. Usually the rows were dropped, or have expired. */
    Set<TablePartition> unreceived() {
        return unreceived;
    }

    /** Such rows may have come from a table that is not in the backup. Reading them costs at most twice their own size. */
    private boolean isMostlyNew(TablePartition key, Partition now) {
        return now.rows()
                > 2 * Optional.ofNullable(asRead.get(key)).map(Partition::rows).orElse(0L);
    }

    /** Rows that were detached or moved out, and have come back, have new block numbers. */
    private boolean wasAwayWhenRead(TablePartition key, Partition now) {
        return savedRows.applyAsLong(key)
                < Math.min(now.rows(), requireNonNull(asRead.get(key)).rows());
    }
}
