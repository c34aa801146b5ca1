package dev.steward.ui.control;

import dev.steward.ui.model.SelectableRows;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import javafx.application.Platform;
import javafx.beans.InvalidationListener;
import javafx.collections.ObservableList;
import javafx.scene.control.Control;
import javafx.scene.control.ListView;
import javafx.scene.control.MultipleSelectionModel;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableView;
import javafx.scene.control.skin.VirtualFlow;

/** Ties a list or table to a {@link SelectableRows}, in both directions. */
public final class RowBindings {
    private RowBindings() {}

    public static <T> void bind(TableView<T> table, SelectableRows<T> choice) {
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setSelectionModel(new RowSelection<>(table));
        bind(table, table.getItems(), table.getSelectionModel(), choice);
    }

    /** The user may select several rows. */
    public static <T> void bindMany(TableView<T> table, SelectableRows<T> choice) {
        table.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        bind(table, choice);
    }

    public static <T> void bind(ListView<T> list, SelectableRows<T> choice) {
        bind(list, list.getItems(), list.getSelectionModel(), choice);
    }

    @SuppressWarnings("ReferenceEquality")
    private static <T> void bind(
            Control control, ObservableList<T> items, MultipleSelectionModel<T> selection, SelectableRows<T> choice) {
        // Replacing the rows makes a control shuffle its selection, which the view model must not take for the user's.
        var following = new AtomicBoolean();
        var shown = new AtomicReference<List<T>>(List.of());
        Runnable follow = () -> {
            if (following.getAndSet(true)) {
                return;
            }
            List<T> rows = choice.rows().getValue();
            // The same list is not compared again, because that is slow for 100,000 rows.
            if (shown.getAndSet(rows) != rows && !items.equals(rows)) {
                selection.clearSelection();
                items.setAll(rows);
            }
            int[] indices = choice.selectedIndices();
            if (!Arrays.equals(indices, indicesIn(selection, items))) {
                selection.clearSelection();
                if (indices.length > 0) {
                    selection.selectIndices(indices[0], indices);
                }
            }
            following.set(false);
        };
        Observe.forLifeOf(control, choice.rows(), rows -> follow.run());
        Observe.forLifeOf(control, choice.selection(), rows -> follow.run());
        Observe.forLifeOf(
                control,
                choice.revealRequests(),
                request -> Platform.runLater(() -> bringIntoView(control, selection.getSelectedIndex())));
        selection.getSelectedIndices().addListener((InvalidationListener) changed -> {
            if (!following.getAndSet(true)) {
                choice.selectIndices(indicesIn(selection, items));
                following.set(false);
            }
        });
    }

    private static int[] indicesIn(MultipleSelectionModel<?> selection, List<?> items) {
        return selection.getSelectedIndices().stream()
                .mapToInt(index -> index)
                .filter(index -> index >= 0 && index < items.size())
                .toArray();
    }

    private static void bringIntoView(Control control, int row) {
        if (row < 0) {
            return;
        }
        if (control.lookup(".virtual-flow") instanceof VirtualFlow<?> flow && flow.getHeight() > 0) {
            // The flow learns of new rows only in a layout pass. Scrolling to the top needs none.
            if (row == 0) {
                flow.setPosition(0);
            } else {
                control.layout();
                flow.scrollTo(row);
            }
        } else if (row > 0 && control instanceof TableView<?> table) {
            table.scrollTo(row);
        } else if (row > 0 && control instanceof ListView<?> list) {
            list.scrollTo(row);
        }
    }
}
