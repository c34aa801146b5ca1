package dev.steward.ui.control;

import dev.steward.text.Times;
import java.time.Clock;
import java.time.Instant;
import java.util.function.BiConsumer;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.Node;
import javafx.scene.control.ListCell;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import org.jspecify.annotations.Nullable;

/** Columns and list cells, each drawn from its whole row. */
public final class Cells {
    private Cells() {}

    public static <T> void text(TableColumn<T, T> column, Function<T, String> text) {
        fill(column, (cell, row) -> cell.setText(text.apply(row).replaceAll("\\p{Cc}", "\uFFFD")));
    }

    public static <T> void node(TableColumn<T, T> column, Function<T, @Nullable Node> node) {
        fill(column, (cell, row) -> cell.setGraphic(node.apply(row)));
    }

    /** "5 min ago", with the exact time on hover. */
    public static <T> void time(TableColumn<T, T> column, Function<T, Instant> time, Clock clock) {
        fill(column, (cell, row) -> {
            cell.setText(Times.relative(time.apply(row), clock.instant()));
            cell.setOnMouseEntered(event -> cell.setTooltip(Tips.of(Times.exact(time.apply(row)))));
        });
    }

    public static <T> ListCell<T> inList(Function<T, Node> node) {
        var cell = new ListCell<T>() {
            @Override
            protected void updateItem(T item, boolean empty) {
                super.updateItem(item, empty);
                setGraphic(empty ? null : node.apply(item));
            }
        };
        // Follows the list's width instead of asking for a scroll bar.
        cell.setPrefWidth(0);
        return cell;
    }

    private static <T> void fill(TableColumn<T, T> column, BiConsumer<TableCell<T, T>, T> draw) {
        column.setReorderable(false);
        column.setCellValueFactory(row -> new ReadOnlyObjectWrapper<>(row.getValue()));
        column.setCellFactory(ignored -> new TableCell<>() {
            @Override
            protected void updateItem(T row, boolean empty) {
                super.updateItem(row, empty);
                setText(null);
                setGraphic(null);
                setTooltip(null);
                Tips.whenClipped(this);
                if (!empty && row != null) {
                    draw.accept(this, row);
                }
            }
        });
    }
}
