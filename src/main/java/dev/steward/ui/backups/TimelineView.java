package dev.steward.ui.backups;

import dev.steward.backup.Timeline;
import dev.steward.text.Words;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.kordamp.ikonli.feather.Feather;

final class TimelineView extends View<TimelineViewModel> {
    @FXML
    private Label title;

    @FXML
    private Label summary;

    @FXML
    private LoadingPane searching;

    @FXML
    private TableView<Timeline.Point> pointTable;

    @FXML
    private TableColumn<Timeline.Point, Timeline.Point> backupColumn;

    @FXML
    private TableColumn<Timeline.Point, Timeline.Point> eventColumn;

    @FXML
    private CodeView change;

    @FXML
    private Button openBackup;

    @Override
    protected void bindControls() {
        title.setText(model.title);
        bind(summary, model.summary());
        searching.follow(model.search);
        Cells.node(
                backupColumn,
                point -> Cells.card(
                        point.backup().name(),
                        point.backup().host(),
                        Words.listed(point.backup().started(), point.rows() ? Messages.of("timeline.withRows") : "")));
        Cells.node(eventColumn, point -> badgeOf(point.event()));
        RowBindings.bind(pointTable, model.points);
        bind(change, model.detail());
        onAction(openBackup, model.points.selectedProperty().map(point -> point.holdsIt()), model::openSelected);
    }

    private static Badge badgeOf(Timeline.Event event) {
        return switch (event) {
            case FIRST -> new Badge(Messages.of("timeline.firstSeen"), Feather.PLUS, Tone.SUCCESS);
            case CHANGED -> new Badge(Messages.of("timeline.changed"), Feather.EDIT_2, Tone.WARNING);
            case SAME -> new Badge(Messages.of("timeline.unchanged"), Feather.CHECK, Tone.NEUTRAL);
            case ABSENT -> new Badge(Messages.of("timeline.notInIt"), Feather.MINUS, Tone.NEUTRAL);
            case UNKNOWN -> new Badge(Messages.of("timeline.notCovered"), Feather.HELP_CIRCLE, Tone.NEUTRAL);
            case UNREADABLE -> new Badge(Messages.of("timeline.unreadable"), Feather.ALERT_OCTAGON, Tone.DANGER);
        };
    }
}
