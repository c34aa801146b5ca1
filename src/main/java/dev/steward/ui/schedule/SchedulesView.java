package dev.steward.ui.schedule;

import dev.steward.failure.Failure;
import dev.steward.protect.schedule.Installation;
import dev.steward.protect.schedule.Run;
import dev.steward.protect.schedule.ScheduleStatus;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

final class SchedulesView extends View<SchedulesViewModel> {
    /** The history has the whole message. */
    private static final int LONGEST_TROUBLE = 520;

    @FXML
    private SplitPane split;

    @FXML
    private FailurePane damage;

    @FXML
    private LoadingPane listing;

    @FXML
    private VBox none;

    @FXML
    private Button addFirst;

    @FXML
    private ListView<ScheduleStatus> scheduleList;

    @FXML
    private VBox detail;

    @FXML
    private Label scheduleTitle;

    @FXML
    private Button runNow;

    @FXML
    private Button editSchedule;

    @FXML
    private Button pause;

    @FXML
    private Icon pauseIcon;

    @FXML
    private Button removeSchedule;

    @FXML
    private VBox trouble;

    @FXML
    private HBox tiles;

    @FXML
    private Label runTally;

    @FXML
    private Button runDetails;

    @FXML
    private Button showBackup;

    @FXML
    private TableView<Run> runTable;

    @FXML
    private TableColumn<Run, Run> resultColumn;

    @FXML
    private TableColumn<Run, Run> startedColumn;

    @FXML
    private TableColumn<Run, Run> tookColumn;

    @FXML
    private TableColumn<Run, Run> sizeColumn;

    @FXML
    private TableColumn<Run, Run> messageColumn;

    @FXML
    private HBox schedulerBar;

    @FXML
    private Icon schedulerIcon;

    @FXML
    private Paragraph schedulerWords;

    @FXML
    private Button setUp;

    @Override
    protected void bindControls() {
        bind(damage, model.damage());
        listing.follow(model.all);
        Visibility.when(none, model.schedules().rows().map(List::isEmpty));
        Visibility.when(split, none.visibleProperty().not());
        onAction(addFirst, model::add);
        scheduleList.setCellFactory(list -> Cells.inList(ScheduleCards::cardOf));
        RowBindings.bind(scheduleList, model.schedules());
        bindDetail(model.schedules().selectedProperty());
        bindRuns();
        bindScheduler();
        ContextMenus.offer(scheduleList, runNow, editSchedule, pause, removeSchedule);
        NotGranted.because(
                model.isReadOnly() ? Messages.of("schedules.readOnly") : "",
                addFirst,
                runNow,
                editSchedule,
                pause,
                removeSchedule,
                setUp);
    }

    private void bindDetail(ObservableValue<@Nullable ScheduleStatus> selected) {
        detail.visibleProperty().bind(selected.map(any -> true).orElse(false));
        bind(scheduleTitle, selected.map(status -> status.schedule().name()));
        ObservableValue<Boolean> paused =
                selected.map(status -> status.schedule().paused()).orElse(false);
        runNow.disableProperty().bind(model.busy());
        onAction(runNow, model::runNow);
        onAction(editSchedule, model::edit);
        bind(pause, paused.map(is -> is ? Messages.of("schedules.resume") : Messages.of("schedules.pause")));
        pauseIcon.iconCodeProperty().bind(paused.map(is -> is ? Feather.PLAY_CIRCLE : Feather.PAUSE));
        onAction(pause, model::togglePause);
        onAction(removeSchedule, selected.map(status -> !status.isRunning()), model::remove);
        Controls.hold(
                trouble, selected.map(status -> status.needsAttention() ? status : null), SchedulesView::troubleOf);
        Controls.fill(tiles, selected.map(ScheduleCards::tilesOf), tile -> tile);
    }

    private void bindRuns() {
        Cells.node(resultColumn, ScheduleCards::badgeOf);
        Cells.text(
                startedColumn,
                run -> model.schedules()
                        .selected()
                        .map(status -> status.schedule().timetable().onClock(run.startedAt()))
                        .orElse(""));
        Cells.exportAs(startedColumn, run -> Times.exact(run.startedAt()));
        Cells.text(tookColumn, run -> run.took().map(Times::span).orElse(""));
        Cells.text(sizeColumn, run -> run.bytes() == 0 ? "" : Amounts.bytes(run.bytes()));
        Cells.text(
                messageColumn,
                run -> (run.warnings().isEmpty()
                                ? ""
                                : Messages.count("noun.warning", run.warnings().size()) + ". ")
                        + run.message().replace('\n', ' '));
        RowBindings.bind(runTable, model.runs);
        bind(runTally, model.runs.rows().map(ScheduleWords::tallyOf));
        onAction(runDetails, model.runs.selectedProperty().isNotNull(), model::showDetails);
        onAction(
                showBackup,
                model.runs.selectedProperty().map(run -> !run.backup().isEmpty()),
                model::showBackup);
        runTable.setOnMouseClicked(click -> {
            if (click.getClickCount() == 2) {
                model.showDetails();
            }
        });
        ContextMenus.offer(runTable, runDetails, showBackup);
    }

    private void bindScheduler() {
        ObservableValue<@Nullable Installation> installation = model.installation.valueProperty();
        ObservableValue<Boolean> works = installation.map(Installation::works).orElse(false);
        ObservableValue<Boolean> installed =
                installation.map(Installation::isInstalled).orElse(false);
        ObservableValue<String> problem =
                model.installation.failureProperty().map(Failure::problem).orElse("");
        bind(
                schedulerWords,
                problem.flatMap(why -> installation.map(Installation::inWords).orElse(why)));
        Visibility.when(
                schedulerBar,
                installed
                        .flatMap(is -> none.visibleProperty().map(empty -> is || !empty))
                        .flatMap(wanted -> schedulerWords.textProperty().map(words -> wanted && !words.isEmpty())));
        Stream.of(schedulerBar, schedulerIcon)
                .forEach(node -> Tone.bind(node, works.map(well -> well ? Tone.SUCCESS : Tone.WARNING)));
        schedulerIcon.iconCodeProperty().bind(works.map(well -> well ? Feather.CHECK_CIRCLE : Feather.ALERT_TRIANGLE));
        bind(
                setUp,
                installed.map(
                        is -> is ? Messages.of("schedules.checkInstallation") : Messages.of("schedules.install")));
        onAction(setUp, model::install);
    }

    private static Callout troubleOf(ScheduleStatus status) {
        String words = status.headline() + " " + status.detail().replace('\n', ' ');
        return new Callout(Cells.shortened(words, LONGEST_TROUBLE), Tone.DANGER);
    }
}
