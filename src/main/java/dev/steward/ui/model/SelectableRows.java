package dev.steward.ui.model;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Rows, and those of them that are selected. The selection follows its rows' keys through a reload. */
public final class SelectableRows<T> {
    private final Function<T, ?> key;
    private final ObjectProperty<List<T>> rows = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<List<T>> selection = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<@Nullable T> selected = new SimpleObjectProperty<>();

    private final ObjectProperty<Object> revealRequests = new SimpleObjectProperty<>(new Object());
    private int[] indices = {};

    /** A list of rows, with the indices of the selected rows in it. */
    public record Arrangement<T>(List<T> rows, List<T> selection, List<Integer> places) {}

    public SelectableRows(Function<T, ?> key) {
        this.key = key;
    }

    public ObservableValue<List<T>> rows() {
        return rows;
    }

    public ObservableValue<List<T>> selection() {
        return selection;
    }

    public ObservableValue<Boolean> anySelected() {
        return selection.map(chosen -> !chosen.isEmpty());
    }

    /** The selected row, while there is exactly one. */
    public ReadOnlyObjectProperty<@Nullable T> selectedProperty() {
        return selected;
    }

    public Optional<T> selected() {
        return Optional.ofNullable(selected.get());
    }

    /** Changes whenever the program chooses a row, which must then be brought into view. */
    public ObservableValue<Object> revealRequests() {
        return revealRequests;
    }

    public void setRows(@Nullable List<T> next) {
        show(arranger().apply(requireNonNullElse(next, List.of())));
    }

    /** For a list with the newest row first. A selection on that row moves on to a newer one. */
    public void setRowsFollowingNewest(List<T> next) {
        boolean follows = selected().isEmpty() || indices[0] == 0;
        setRows(next);
        if (follows) {
            selectFirst(row -> true);
        }
    }

    /** The function that this returns may run in the background, because finding 100,000 selected rows again is slow. */
    public Function<List<T>, Arrangement<T>> arranger() {
        List<T> chosen = selection.get();
        return all -> new Arrangement<>(
                all, chosen, IntStream.of(indicesOf(chosen, all)).boxed().toList());
    }

    public void show(Arrangement<T> next) {
        indices = next.selection.equals(selection.get())
                ? next.places.stream().mapToInt(Integer::intValue).toArray()
                : indicesOf(selection.get(), next.rows);
        rows.set(next.rows);
        selectIndices(indices);
    }

    public void select(List<T> chosen) {
        selectIndices(indicesOf(chosen, rows.get()));
        revealRequests.set(new Object());
    }

    public void selectIndices(int[] chosen) {
        indices = chosen;
        List<T> current = IntStream.of(chosen).mapToObj(rows.get()::get).toList();
        selection.set(current);
        selected.set(current.size() == 1 ? current.get(0) : null);
    }

    public void selectFirst(Predicate<T> wanted) {
        List<T> all = rows.get();
        selectIndices(IntStream.range(0, all.size())
                .filter(index -> wanted.test(all.get(index)))
                .limit(1)
                .toArray());
        revealRequests.set(new Object());
    }

    /** Selects the first row if none is selected, so that the detail beside the list is not blank. */
    public void selectSomething() {
        if (selection.get().isEmpty()) {
            selectFirst(row -> true);
        }
    }

    public int[] selectedIndices() {
        return indices.clone();
    }

    private int[] indicesOf(List<T> chosen, List<T> all) {
        var keys = new HashSet<Object>(chosen.size() * 2);
        chosen.forEach(row -> keys.add(key.apply(row)));
        return IntStream.range(0, keys.isEmpty() ? 0 : all.size())
                .filter(index -> keys.contains(key.apply(all.get(index))))
                .toArray();
    }
}
