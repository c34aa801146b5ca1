package dev.steward.ui.state;

import dev.steward.meltano.IdFilter;
import dev.steward.meltano.state.Bookmark;
import dev.steward.ui.edit.StateActions;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The streams of the open state. */
public final class BookmarksViewModel extends ConnectedModel {
    private static final int LONGEST_POSITION = 200;

    /** A bookmark with its position worked out, which takes a walk through all its partitions. */
    public record Row(Bookmark bookmark, String measure, String position) {
        public String stream() {
            return bookmark.stream();
        }
    }

    final Loadable<List<Row>> matching = loadable();
    final SelectableRows<Row> streams = new SelectableRows<>(Row::stream);
    final StringProperty filter = new SimpleStringProperty("");

    private final ObservableValue<@Nullable OpenedState> opened;
    private final StateActions actions;

    BookmarksViewModel(ScreenContext context, ObservableValue<@Nullable OpenedState> opened, StateActions actions) {
        super(context);
        this.opened = opened;
        this.actions = actions;
        opened.addListener((property, old, current) -> {
            if (current == null) {
                matching.clear();
                filter.set("");
            }
            narrow();
        });
        filter.addListener((property, old, current) -> narrow());
        matching.onChange(current -> {
            streams.setRows(current);
            streams.selectSomething();
        });
    }

    public ObservableValue<Integer> total() {
        return opened.map(state -> state.bookmarks().size()).orElse(0);
    }

    public ObservableValue<Boolean> rewindable() {
        return streams.selectedProperty().map(row -> !row.measure().isEmpty()).orElse(false);
    }

    public void rewind() {
        streams.selected()
                .filter(row -> rewindable().getValue())
                .ifPresent(row -> withSelection((id, names) -> actions.rewind(id, row.bookmark())));
    }

    public void reset() {
        withSelection(actions::reset);
    }

    public void copy() {
        withSelection(actions::mergeStreams);
    }

    private void withSelection(BiConsumer<String, List<String>> action) {
        OpenedState state = opened.getValue();
        List<String> names =
                streams.selection().getValue().stream().map(Row::stream).toList();
        if (state != null && !names.isEmpty()) {
            action.accept(state.stored().stateId(), names);
        }
    }

    private void narrow() {
        OpenedState state = opened.getValue();
        Predicate<String> wanted = IdFilter.search(filter.get());
        if (state != null) {
            matching.update(job -> state.bookmarks().stream()
                    .filter(bookmark -> wanted.test(bookmark.stream()))
                    .map(BookmarksViewModel::rowOf)
                    .toList());
        }
    }

    private static Row rowOf(Bookmark bookmark) {
        String position = bookmark.summary();
        return new Row(
                bookmark,
                bookmark.measure(),
                position.length() > LONGEST_POSITION ? position.substring(0, LONGEST_POSITION) + "…" : position);
    }
}
