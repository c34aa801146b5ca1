package dev.steward.ui.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Rows, and those of them that are selected. The selection follows its rows' keys through a reload. */
public final class Choice<T> {
    private final Function<T, ?> key;
    private final ObjectProperty<List<T>> rows = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<List<T>> selection = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<@Nullable T> selected = new SimpleObjectProperty<>();

    public Choice(Function<T, ?> key) {
        this.key = key;
    }

    public ObservableValue<List<T>> rows() {
        return rows;
    }

    public ObservableValue<List<T>> selection() {
        return selection;
    }

    /** The selected row, while there is exactly one. */
    public ReadOnlyObjectProperty<@Nullable T> selectedProperty() {
        return selected;
    }

    public Optional<T> selected() {
        return Optional.ofNullable(selected.get());
    }

    public void setRows(@Nullable List<T> next) {
        Set<?> kept = selectedKeys();
        rows.set(requireNonNullElse(next, List.of()));
        select(
                kept.isEmpty()
                        ? List.of()
                        : rows.get().stream()
                                .filter(row -> kept.contains(key.apply(row)))
                                .toList());
    }

    public void select(List<T> chosen) {
        selection.set(chosen);
        selected.set(chosen.size() == 1 ? chosen.get(0) : null);
    }

    public void selectFirst(Predicate<T> wanted) {
        select(rows.get().stream().filter(wanted).limit(1).toList());
    }

    /** So that the detail beside a list is never blank without need. */
    public void selectSomething() {
        if (selection.get().isEmpty()) {
            selectFirst(row -> true);
        }
    }

    public int[] selectedIndices() {
        Set<?> keys = selectedKeys();
        List<T> all = rows.get();
        return IntStream.range(0, keys.isEmpty() ? 0 : all.size())
                .filter(index -> keys.contains(key.apply(all.get(index))))
                .toArray();
    }

    private Set<?> selectedKeys() {
        return selection.get().stream().map(key).collect(toSet());
    }
}
