package dev.steward.ui.ingest;

import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.RowCounts;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import java.util.List;
import java.util.Locale;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.DoubleBinding;
import javafx.beans.property.LongProperty;
import javafx.beans.property.SimpleLongProperty;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;

/** A stacked bar for each partition, beside its numbers. As a table it holds thousands, and partitions can be selected. */
public final class PartitionChart extends TableView<Health.PartitionCounts> {
    private enum Series {
        CURRENT,
        TOMBSTONES,
        WAITING,
        STRANDED;

        long of(RowCounts counts) {
            return switch (this) {
                case CURRENT -> counts.current();
                case TOMBSTONES -> counts.tombstones();
                case WAITING -> counts.waiting();
                case STRANDED -> counts.stranded();
            };
        }

        String title(boolean upsert) {
            return switch (this) {
                case CURRENT, TOMBSTONES -> Words.capitalized(name());
                case WAITING ->
                    upsert ? Messages.of("partitionChart.awaitMerge") : Messages.of("partitionChart.newerHere");
                case STRANDED ->
                    upsert ? Messages.of("partitionChart.neverMerge") : Messages.of("partitionChart.newerElsewhere");
            };
        }

        Region paint(String shape) {
            return Controls.styled(new Region(), shape, "series-" + name().toLowerCase(Locale.ROOT));
        }
    }

    /** So that a single row among millions can be seen. */
    private static final double LEAST_WIDTH = 2;

    private static final double CELL_PADDING = 16;

    private final LongProperty mostRows = new SimpleLongProperty(1);

    void follow(SelectableRows<Health.PartitionCounts> partitions, ObservableValue<Boolean> upsert) {
        getStyleClass().addAll("dense", "edge-to-edge", "partition-chart");
        Cells.text(column(Messages.of("partitionChart.partition"), 88), Health.PartitionCounts::label);
        TableColumn<Health.PartitionCounts, Health.PartitionCounts> bars = column(Messages.of("common.rows"), 0);
        Cells.node(
                bars,
                share -> barOf(
                        share.counts(),
                        bars.widthProperty().subtract(CELL_PADDING + Series.values().length * LEAST_WIDTH)));
        for (Series series : Series.values()) {
            TableColumn<Health.PartitionCounts, Health.PartitionCounts> column = column(
                    "",
                    switch (series) {
                        case CURRENT -> 96;
                        case TOMBSTONES -> 104;
                        case WAITING -> 124;
                        case STRANDED -> 132;
                    });
            column.textProperty().bind(upsert.map(series::title));
            column.setGraphic(series.paint("legend-mark"));
            column.getStyleClass().add("align-right");
            Cells.text(column, share -> Amounts.number(series.of(share.counts())));
        }
        Observe.forLifeOf(
                this,
                partitions.rows(),
                all -> mostRows.set(all.stream()
                        .mapToLong(share -> share.counts().rows())
                        .max()
                        .orElse(1)));
        RowBindings.bindMany(this, partitions);
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ESCAPE) {
                partitions.select(List.of());
            }
        });
    }

    /** A column of width 0 takes the remaining room. */
    private TableColumn<Health.PartitionCounts, Health.PartitionCounts> column(String title, double width) {
        var column = new TableColumn<Health.PartitionCounts, Health.PartitionCounts>(title);
        column.setSortable(false);
        if (width > 0) {
            column.setMinWidth(width);
            column.setMaxWidth(width);
        }
        getColumns().add(column);
        return column;
    }

    private Node barOf(RowCounts counts, DoubleBinding room) {
        var bar = new HBox();
        bar.setAlignment(Pos.CENTER_LEFT);
        for (Series series : Series.values()) {
            if (series.of(counts) > 0) {
                Region piece = series.paint("bar-piece");
                piece.prefWidthProperty()
                        .bind(Bindings.max(
                                LEAST_WIDTH,
                                room.multiply((double) series.of(counts)).divide(mostRows)));
                bar.getChildren().add(piece);
            }
        }
        Tooltips.onHover(bar, Messages.count("noun.row", counts.rows()));
        return bar;
    }
}
