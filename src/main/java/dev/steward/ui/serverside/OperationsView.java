package dev.steward.ui.serverside;

import dev.steward.serverside.Operation;
import dev.steward.text.Amounts;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.serverside.OperationsViewModel.Row;
import dev.steward.workbench.Feature;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class OperationsView extends View<OperationsViewModel> {
    @FXML
    private LoadingPane listing;

    @FXML
    private TableView<Row> operationTable;

    @FXML
    private TableColumn<Row, Row> titleColumn;

    @FXML
    private TableColumn<Row, Row> statusColumn;

    @FXML
    private TableColumn<Row, Row> sizeColumn;

    @FXML
    private TableColumn<Row, Row> timeColumn;

    @FXML
    private VBox error;

    @FXML
    private Button startBackup;

    @FXML
    private Button startRestore;

    @FXML
    private Button browse;

    @FXML
    private Button stop;

    @FXML
    private Button place;

    @FXML
    private Button placeWithoutTtl;

    @Override
    protected void bindControls() {
        listing.follow(model.all);
        Cells.node(titleColumn, row -> cardOf(row.operation()));
        Cells.node(statusColumn, OperationsView::statusOf);
        Cells.text(sizeColumn, row -> sizeOf(row.operation()));
        Cells.time(timeColumn, row -> row.operation().startedAt(), model.clock());
        RowBindings.bind(operationTable, model.rows);
        ObservableValue<Row> selected = model.rows.selectedProperty();
        ObservableValue<Operation> failed = selected.map(Row::operation)
                .map(operation -> operation.status() == Operation.Status.FAILED ? operation : null);
        Controls.hold(error, failed, operation -> new Callout(operation.error(), Tone.DANGER));
        onAction(startBackup, () -> model.startNew(false));
        onAction(startRestore, () -> model.startNew(true));
        Visibility.when(
                browse, selected.map(row -> row.operation().status() == Operation.Status.DONE && !row.waiting()));
        onAction(browse, model::browseSelected);
        Visibility.when(stop, selected.map(Row::isRunning));
        onAction(stop, model::cancelSelected);
        Visibility.when(place, selected.map(Row::waiting));
        onAction(place, () -> model.placeSelected(false));
        Visibility.when(placeWithoutTtl, place.visibleProperty());
        onAction(placeWithoutTtl, () -> model.placeSelected(true));
        NotGranted.because(model.denial(Feature.SERVER_SIDE_BACKUP), startBackup);
        NotGranted.because(model.denial(Feature.RESTORE), startRestore);
        var polling = new Timeline(new KeyFrame(javafx.util.Duration.millis(500), tick -> model.poll()));
        polling.setCycleCount(Animation.INDEFINITE);
        polling.play();
        model.closedProperty().addListener((property, old, closed) -> polling.stop());
    }

    private static Node cardOf(Operation operation) {
        return Cells.card(operation.title(), operation.id(), operation.id());
    }

    private static String sizeOf(Operation operation) {
        return operation.bytes() == 0 ? "" : Amounts.bytes(operation.bytes());
    }

    private static Node statusOf(Row row) {
        Operation operation = row.operation();
        return switch (operation.status()) {
            case RUNNING ->
                new ProgressBar(
                        operation.total() == 0
                                ? ProgressBar.INDETERMINATE_PROGRESS
                                : (double) operation.bytesDone() / operation.total());
            case DONE ->
                row.waiting()
                        ? new Badge(Messages.of("operations.notInPlaceYet"), Feather.ALERT_TRIANGLE, Tone.WARNING)
                        : new Badge(Messages.of("operations.done"), Feather.CHECK, Tone.SUCCESS);
            case FAILED -> new Badge(Messages.of("common.failed"), Feather.ALERT_OCTAGON, Tone.DANGER);
            case CANCELLED -> new Badge(Messages.of("operations.cancelled"), Feather.SLASH, Tone.NEUTRAL);
        };
    }
}
