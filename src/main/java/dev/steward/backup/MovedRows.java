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

/**
 * Finds the partitions that have to be read again because rows have moved between tables. Otherwise rows that left one table
 * before it was read, for another that had been read already, would be in neither. Inserts alone call for one more round at most.
 */
final class MovedRows {
    /** One partition of one table. */
    record Place(TableReader table, String partition) {
        /** A partition keeps its ID when it moves, and only between tables with the same columns. */
        boolean mayMoveTo(Place other) {
            return table != other.table && partition.equals(other.partition) && table.canShareParts(other.table);
        }
    }

    /** The receivers are read first, so that rows which move meanwhile are not saved twice. */
    record Round(Map<Place, Partition> receivers, Map<Place, Partition> givers, Set<Place> emptied) {}

    private final Map<Place, Partition> asRead;

    /** Those that may hold rows which the server had when the backup began. */
    private final Map<Place, Partition> watched;

    private final Set<Place> unreceived = new HashSet<>();
    private boolean isFirstRound = true;

    MovedRows(Map<Place, Partition> listed) {
        asRead = new HashMap<>(listed);
        watched = new HashMap<>(listed);
    }

    /** Empty once nothing has moved. */
    Optional<Round> next(Supplier<Map<Place, Partition>> listing) {
        Map<Place, Partition> first = listing.get();
        List<Place> shrunk = watched.entrySet().stream()
                .filter(place -> place.getValue().hasLostRowsBy(first.get(place.getKey())))
                .map(Map.Entry::getKey)
                .toList();
        // The tables are listed one after another, so a receiver may have been listed before the move.
        Map<Place, Partition> now = shrunk.isEmpty() ? first : listing.get();
        List<Place> grown = now.keySet().stream()
                .filter(place -> requireNonNull(now.get(place)).hasGainedRowsSince(asRead.get(place)))
                .toList();
        var round = new Round(new HashMap<>(), new HashMap<>(), new HashSet<>());
        for (Place place : grown) {
            Partition partition = requireNonNull(now.get(place));
            if (shrunk.stream().anyMatch(giver -> giver.mayMoveTo(place))
                    || (isFirstRound && isMostlyNew(place, partition))) {
                round.receivers.put(place, partition);
            }
        }
        for (Place place : shrunk) {
            watched.remove(place);
            if (grown.stream().noneMatch(place::mayMoveTo)) {
                unreceived.add(place);
            }
            if (!round.receivers.containsKey(place) && grown.stream().anyMatch(place::mayMoveTo)) {
                Optional.ofNullable(now.get(place))
                        .ifPresentOrElse(rest -> round.givers.put(place, rest), () -> round.emptied.add(place));
            }
        }
        isFirstRound = false;
        watched.putAll(round.receivers);
        asRead.keySet().removeAll(round.emptied);
        asRead.putAll(round.givers);
        asRead.putAll(round.receivers);
        return Optional.of(round).filter(any -> !round.receivers.isEmpty());
    }

    /** Those whose rows have left for no table of the backup. Usually they were dropped, or have expired. */
    Set<Place> unreceived() {
        return unreceived;
    }

    /** Such rows may have come from a table that is not in the backup. Reading them costs at most twice their own size. */
    private boolean isMostlyNew(Place place, Partition now) {
        return now.rows()
                > 2
                        * Optional.ofNullable(asRead.get(place))
                                .map(Partition::rows)
                                .orElse(0L);
    }
}
