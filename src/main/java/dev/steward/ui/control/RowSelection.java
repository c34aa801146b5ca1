package dev.steward.ui.control;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableColumnBase;
import javafx.scene.control.TablePosition;
import javafx.scene.control.TableView;

/** The selected rows of a table. JavaFX's own model takes quadratic time to clear or sort them: seconds, for 100,000. */
final class RowSelection<T> extends TableView.TableViewSelectionModel<T> {
    private final BitSet rows = new BitSet();
    private final ObservableList<Integer> indices = FXCollections.observableArrayList();

    /** Only the row that was selected last, which the table takes as the anchor of a range. */
    @SuppressWarnings("rawtypes")
    private final ObservableList<TablePosition> lead = FXCollections.observableArrayList();

    RowSelection(TableView<T> table) {
        super(table);
        setSelectionMode(table.getSelectionModel().getSelectionMode());
    }

    @Override
    public ObservableList<Integer> getSelectedIndices() {
        return indices;
    }

    @Override
    public ObservableList<T> getSelectedItems() {
        return FXCollections.observableList(
                rows.stream().filter(this::exists).mapToObj(this::getModelItem).toList());
    }

    @Override
    @SuppressWarnings("rawtypes")
    public ObservableList<TablePosition> getSelectedCells() {
        return lead;
    }

    @Override
    public boolean isEmpty() {
        return rows.isEmpty();
    }

    @Override
    public boolean isSelected(int row) {
        return row >= 0 && rows.get(row);
    }

    @Override
    public boolean isSelected(int row, TableColumn<T, ?> column) {
        return isSelected(row);
    }

    @Override
    public void select(int row) {
        selectIndices(row);
    }

    @Override
    public void select(int row, TableColumn<T, ?> column) {
        select(row);
    }

    @Override
    public void selectIndices(int first, int... others) {
        int[] wanted = IntStream.concat(IntStream.of(first), IntStream.of(others))
                .filter(this::exists)
                .toArray();
        if (wanted.length > 0) {
            int last = wanted[wanted.length - 1];
            if (getSelectionMode() == SelectionMode.SINGLE) {
                rows.clear();
                rows.set(last);
            } else {
                IntStream.of(wanted).forEach(rows::set);
            }
            publish(last);
        }
    }

    @Override
    public void selectRange(int from, TableColumnBase<T, ?> fromColumn, int to, TableColumnBase<T, ?> toColumn) {
        selectRange(from, from <= to ? to + 1 : to - 1);
    }

    @Override
    public void selectAll() {
        if (getSelectionMode() == SelectionMode.MULTIPLE) {
            rows.set(0, getItemCount());
            publish(Math.max(0, getFocusedIndex()));
        }
    }

    @Override
    public void clearAndSelect(int row) {
        if (exists(row)) {
            rows.clear();
            select(row);
        }
    }

    @Override
    public void clearAndSelect(int row, TableColumn<T, ?> column) {
        clearAndSelect(row);
    }

    @Override
    public void clearSelection() {
        rows.clear();
        publish(-1);
    }

    @Override
    public void clearSelection(int row) {
        if (isSelected(row)) {
            rows.clear(row);
            publish(row == getSelectedIndex() ? rows.length() - 1 : getSelectedIndex());
        }
    }

    @Override
    public void clearSelection(int row, TableColumn<T, ?> column) {
        clearSelection(row);
    }

    @Override
    public void selectAboveCell() {
        selectPrevious();
    }

    @Override
    public void selectBelowCell() {
        selectNext();
    }

    @Override
    public void selectLeftCell() {}

    @Override
    public void selectRightCell() {}

    private boolean exists(int row) {
        return row >= 0 && row < getItemCount();
    }

    private void publish(int last) {
        int row = exists(last) ? last : -1;
        setSelectedIndex(row);
        getTableView().getFocusModel().focus(row);
        indices.setAll(rows.stream().boxed().toList());
        lead.setAll(row < 0 ? List.of() : List.of(new TablePosition<>(getTableView(), row, null)));
    }
}
