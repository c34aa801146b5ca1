package dev.steward.ui.control;

import static java.util.Objects.requireNonNullElse;

import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.model.Ticker;
import java.time.Clock;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.ListCell;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Columns and list cells, each drawn from its whole row. */
public final class Cells {
    private static final int PIXELS_PER_LETTER = 8;
    private static final int WIDEST_VALUE = 320;

    private Cells() {}

    public static <T> void text(TableColumn<T, T> column, Function<T, String> text) {
        exportAs(column, text);
        fill(column, () -> (cell, row) -> cell.setText(printable(text.apply(row))));
    }

    public static <T> void node(TableColumn<T, T> column, Function<T, @Nullable Node> node) {
        reusing(column, () -> node);
    }

    /** Each cell gets its own drawing function, which may reuse its nodes from row to row. */
    public static <T> void reusing(TableColumn<T, T> column, Supplier<Function<T, @Nullable Node>> renderers) {
        exportAs(column, row -> Words.listed(wordsIn(renderers.get().apply(row)).toArray(String[]::new)));
        fill(column, () -> {
            Function<T, @Nullable Node> renderer = renderers.get();
            return (cell, row) -> cell.setGraphic(renderer.apply(row));
        });
    }

    /** "5 min ago", with the exact time on hover. */
    public static <T> void time(TableColumn<T, T> column, Function<T, Instant> time, Clock clock) {
        exportAs(column, row -> Times.exact(time.apply(row)));
        fill(column, () -> (cell, row) -> {
            cell.setText(Times.relative(time.apply(row), clock.instant()));
            if (cell.getProperties().put(Ticker.class, true) == null) {
                Observe.forLifeOf(
                        cell,
                        Ticker.steps(),
                        step -> Optional.ofNullable(cell.getItem())
                                .ifPresent(shown -> cell.setText(Times.relative(time.apply(shown), clock.instant()))));
            }
            cell.setOnMouseEntered(event -> cell.setTooltip(Tooltips.of(Times.exact(time.apply(row)))));
        });
    }

    /** A column for the values of a table, as wide as its name or its longest value. The caller fills it. */
    public static <T> TableColumn<T, T> valueColumn(String name, IntStream lengths, boolean numeric) {
        var column = new TableColumn<T, T>(printable(name));
        // The width is never 80, which JavaFX treats as "not set".
        column.setPrefWidth(Math.min(WIDEST_VALUE, 34 + PIXELS_PER_LETTER * lengths.reduce(name.length(), Math::max)));
        column.setSortable(false);
        if (numeric) {
            column.getStyleClass().add("align-right");
        }
        return column;
    }

    /** Sets the text that Copy and Export use for a column, in place of the text in its cells. */
    public static <T> void exportAs(TableColumn<T, T> column, Function<T, String> words) {
        column.getProperties().put(Cells.class, words);
    }

    @SuppressWarnings("unchecked")
    public static <T> Function<T, String> wordsOf(TableColumn<T, ?> column) {
        return (Function<T, String>) requireNonNullElse(column.getProperties().get(Cells.class), (Function<T, String>)
                row -> Objects.toString(column.getCellData(row), ""));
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

    /** A value, with what it is in small print beneath. */
    public static Node valueOver(String value, String meaning) {
        return twoLines(line(value, "mono"), line(meaning, "small-print"));
    }

    /** A name, with facts beneath, and more on hover. */
    public static Node card(String name, String hint, String facts) {
        Label below = line(facts, "small-print");
        Tooltips.onHover(below, hint);
        return twoLines(line(name, "strong"), below);
    }

    private static Node twoLines(Label above, Label below) {
        Visibility.when(below, !below.getText().isEmpty());
        var box = new VBox(2, above, below);
        box.setAlignment(Pos.CENTER_LEFT);
        return box;
    }

    private static Label line(String text, String style) {
        return Controls.line(printable(text), style);
    }

    private static Stream<String> wordsIn(@Nullable Node node) {
        return node instanceof Labeled label
                ? Stream.ofNullable(label.getText())
                : node instanceof Pane pane ? pane.getChildren().stream().flatMap(Cells::wordsIn) : Stream.empty();
    }

    public static String shortened(String text, int longest) {
        return text.length() <= longest ? text : text.substring(0, longest) + "…";
    }

    public static String printable(String text) {
        return Words.replacingControls(text, control -> "\uFFFD");
    }

    private static <T> void fill(TableColumn<T, T> column, Supplier<BiConsumer<TableCell<T, T>, T>> renderers) {
        column.setReorderable(false);
        column.setCellValueFactory(row -> new ReadOnlyObjectWrapper<>(row.getValue()));
        column.setCellFactory(ignored -> new TableCell<>() {
            private final BiConsumer<TableCell<T, T>, T> draw = renderers.get();

            @Override
            protected void updateItem(T row, boolean empty) {
                super.updateItem(row, empty);
                setTooltip(null);
                Tooltips.whenClipped(this);
                if (empty || row == null) {
                    setText(null);
                    setGraphic(null);
                } else {
                    draw.accept(this, row);
                }
            }
        });
    }
}
