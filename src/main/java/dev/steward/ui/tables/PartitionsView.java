package dev.steward.ui.tables;

import dev.steward.activity.PartitionComparison;
import dev.steward.activity.PartitionComparison.Line;
import dev.steward.activity.PartitionComparison.Status;
import dev.steward.activity.SavedTable;
import dev.steward.text.Amounts;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.fxml.FXML;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class PartitionsView extends View<PartitionsViewModel> {
    @FXML
    private HBox chooser;

    @FXML
    private ComboBox<SavedTable> backupChoice;

    @FXML
    private LoadingPane reading;

    @FXML
    private VBox notes;

    @FXML
    private TableView<Line> partitionTable;

    @FXML
    private TableColumn<Line, Line> nameColumn;

    @FXML
    private TableColumn<Line, Line> savedColumn;

    @FXML
    private TableColumn<Line, Line> liveColumn;

    @FXML
    private TableColumn<Line, Line> differenceColumn;

    @FXML
    private TableColumn<Line, Line> statusColumn;

    @FXML
    private Label tally;

    @Override
    protected void bindControls() {
        TabControls.bind(backupChoice, model.backups, TabControls::titleOf);
        Visibility.whenAny(chooser, model.backups.rows());
        Stream.of(savedColumn, differenceColumn, statusColumn)
                .forEach(column -> column.visibleProperty()
                        .bind(model.backups.selectedProperty().isNotNull()));
        reading.follow(model.comparison);
        TabControls.showNotes(notes, model.comparison.map(PartitionComparison::notes));
        bind(tally, model.tally());

        Cells.text(
                nameColumn,
                line -> line.id().isEmpty() || line.id().equals("all")
                        ? Messages.of("partitions.wholeTable")
                        : line.label().isEmpty() ? line.id() : line.label());
        Cells.text(
                savedColumn,
                line -> Optional.ofNullable(line.savedRows())
                        .map(Amounts::number)
                        .orElse(line.status() == Status.NEW ? "–" : Messages.of("tables.notCounted")));
        Cells.text(
                liveColumn,
                line -> Optional.ofNullable(line.liveRows())
                        .map(Amounts::number)
                        .orElse("–"));
        Cells.text(
                differenceColumn,
                line -> line.difference()
                        .filter(rows -> rows != 0)
                        .map(rows -> (rows > 0 ? "+" : "−") + Amounts.number(Math.abs(rows)))
                        .orElse(""));
        Cells.node(statusColumn, line -> badgeOf(line.status()));
        RowBindings.bind(partitionTable, model.lines);
    }

    private static Badge badgeOf(Status status) {
        return switch (status) {
            case MISSING -> new Badge(Messages.of("partitions.missing"), Feather.X, Tone.DANGER);
            case SHRUNK -> new Badge(Messages.of("partitions.shrunk"), Feather.ARROW_DOWN, Tone.WARNING);
            case GROWN -> new Badge(Messages.of("partitions.grown"), Feather.ARROW_UP, Tone.NEUTRAL);
            case NEW -> new Badge(Messages.of("common.new"), Feather.PLUS, Tone.NEUTRAL);
            case SAME_COUNT -> new Badge(Messages.of("partitions.sameCount"), Feather.MINUS, Tone.NEUTRAL);
            case UNCHANGED -> new Badge(Messages.of("partitions.unchanged"), Feather.CHECK, Tone.SUCCESS);
            case NOT_COMPARED -> new Badge(Messages.of("tables.unknown"), Feather.HELP_CIRCLE, Tone.NEUTRAL);
        };
    }
}
