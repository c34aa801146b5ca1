package dev.steward.meltano.edit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;

import dev.steward.json.JsonWriter;
import dev.steward.meltano.state.Bookmark;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateName;
import dev.steward.meltano.state.StoredState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream whose bookmark is not what it was earlier. A bookmark is null where the state has none for the stream. */
public record MovedStream(
        String stateId,
        String stream,
        @Nullable Bookmark earlier,
        @Nullable Bookmark now) {
    /** Compares the states that both sides have. Unreadable states and those made for a single run are left out. */
    public static List<MovedStream> between(EarlierStates earlier, Map<String, StoredState> live) {
        var moved = new ArrayList<MovedStream>();
        new TreeMap<>(live).forEach((id, row) -> {
            State old = earlier.byId().get(id);
            if (old != null
                    && !old.equals(row.state())
                    && !StateName.isThrowAway(id)
                    && isReadable(old)
                    && isReadable(row.state())) {
                Map<String, Bookmark> then = bookmarksOf(old);
                Map<String, Bookmark> now = bookmarksOf(row.state());
                Stream.concat(now.keySet().stream(), then.keySet().stream())
                        .distinct()
                        .sorted()
                        .map(stream -> new MovedStream(id, stream, then.get(stream), now.get(stream)))
                        .filter(MovedStream::hasMoved)
                        .forEach(moved::add);
            }
        });
        return moved;
    }

    /** By stream. An unreadable state has none. */
    public static Map<String, Bookmark> bookmarksOf(State state) {
        return isReadable(state)
                ? Bookmark.allIn(state.effective()).stream().collect(toMap(Bookmark::stream, bookmark -> bookmark))
                : Map.of();
    }

    /** The streams of each state, as {@link StateRewinds#streams} takes them. */
    public static Map<String, List<String>> byState(List<MovedStream> streams) {
        return streams.stream()
                .collect(groupingBy(
                        MovedStream::stateId, TreeMap::new, mapping(MovedStream::stream, Collectors.toList())));
    }

    boolean hasMoved() {
        return !textOf(earlier).equals(textOf(now));
    }

    private static String textOf(@Nullable Bookmark bookmark) {
        return bookmark == null ? "" : JsonWriter.compact(bookmark.content());
    }

    private static boolean isReadable(State state) {
        return !state.fault().equals(Optional.of(StateFlag.UNREADABLE));
    }
}
