package dev.steward.ui.backups;

import dev.steward.backup.BackupResult;
import dev.steward.ui.cluster.ClusterBox;
import dev.steward.ui.cluster.ClusterForm;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.objects.ObjectTable;
import dev.steward.ui.objects.ObjectTree;
import java.util.stream.Stream;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

final class NewBackupView extends View<NewBackupViewModel> {
    @FXML
    private Label scope;

    @FXML
    private SearchField tickFilter;

    @FXML
    private Hyperlink chooseAll;

    @FXML
    private Hyperlink chooseNone;

    @FXML
    private LoadingPane listing;

    @FXML
    private ObjectTable tickTable;

    @FXML
    private CheckBox globals;

    @FXML
    private CheckBox withRows;

    @FXML
    private Label rowExtent;

    @FXML
    private CheckBox allowIncomplete;

    @FXML
    private VBox rowAdvice;

    @FXML
    private TextField targetFolder;

    @FXML
    private Button browse;

    @FXML
    private Button editPlace;

    @FXML
    private TextField newName;

    @FXML
    private Label encryption;

    @FXML
    private CheckBox plainSecrets;

    @FXML
    private VBox sharing;

    @FXML
    private CheckBox acceptSharing;

    @FXML
    private FailurePane problem;

    @FXML
    private Button backUp;

    @FXML
    private Button schedule;

    @FXML
    private Label title;

    @FXML
    private Field nameField;

    @FXML
    private CheckBox incremental;

    @FXML
    private HBox clusterRow;

    @FXML
    private ClusterBox cluster;

    @FXML
    private Field addressField;

    @FXML
    private TextField addresses;

    @FXML
    void initialize() {
        scope.textProperty()
                .bind(model.cluster()
                        .isChosen()
                        .map(whole -> whole ? Messages.of("cluster.everyShard") : BackupResult.NOT_HELD));
        bindCluster(model.cluster());
        tickFilter.textProperty().bindBidirectional(model.tree().filterProperty());
        chooseAll.setOnAction(event -> model.tree().tickAll(true));
        chooseNone.setOnAction(event -> model.tree().tickAll(false));
        listing.follow(model.objects());
        tickTable.follow(model.tree());
        bindRows(model.rows());
        globals.selectedProperty().bindBidirectional(model.globalsProperty());

        targetFolder.textProperty().bindBidirectional(model.locationProperty());
        targetFolder.promptTextProperty().bind(model.defaultLocation());
        browse.setOnAction(event -> model.chooseFolder());
        editPlace.setOnAction(event -> model.editPlace());
        newName.textProperty().bindBidirectional(model.nameProperty());
        encryption.textProperty().bind(model.encryption());
        Visibility.when(plainSecrets, model.keyless());
        plainSecrets.selectedProperty().bindBidirectional(model.plainSecretsProperty());

        Controls.fill(sharing, model.sharingRisks(), Callout::of);
        Visibility.whenAny(acceptSharing, model.sharingRisks());
        acceptSharing.selectedProperty().bindBidirectional(model.sharingAcceptedProperty());
        problem.failureProperty().bind(model.problemProperty());
        Controls.onAction(backUp, model.ready(), model::backUp);
        Controls.onAction(schedule, model.ready(), model::schedule);
        if (model.isOnlyForSchedule()) {
            showForSchedule();
        }
    }

    /** A schedule names its backups itself, and its own dialog asks whether they are incremental. */
    private void showForSchedule() {
        title.setText(Messages.of("newBackup.whatToSchedule"));
        Stream.of(nameField, backUp).forEach(node -> Visibility.when(node, false));
        backUp.setDefaultButton(false);
        schedule.setText(Messages.of("newBackup.continue"));
        schedule.setGraphic(null);
        schedule.setDefaultButton(true);
    }

    private void bindCluster(ClusterForm form) {
        Visibility.when(clusterRow, form.isOffered());
        cluster.follow(form);
        Visibility.when(addressField, form.isChosen());
        addresses.textProperty().bindBidirectional(form.addressesProperty());
    }

    private void bindRows(RowTicks rows) {
        withRows.selectedProperty().bindBidirectional(rows.wantedProperty());
        rowExtent.textProperty().bind(rows.extent());
        Visibility.when(incremental, rows.wantedProperty().map(wanted -> wanted && !model.isOnlyForSchedule()));
        incremental.selectedProperty().bindBidirectional(model.incrementalProperty());
        Visibility.when(allowIncomplete, rows.wantedProperty());
        allowIncomplete.selectedProperty().bindBidirectional(model.allowIncompleteProperty());
        Controls.fill(rowAdvice, rows.advice(), note -> Callout.of(note, model.remedies()));
        Cells.node(
                tickTable.addColumn(Messages.of("common.rows"), 200),
                row -> row.item().hasRows() ? tickFor(row, rows) : null);
        Observe.forLifeOf(tickTable, rows.wantedProperty(), wanted -> tickTable.refresh());
    }

    private static Node tickFor(ObjectTree.Row row, RowTicks rows) {
        var tick = new CheckBox(row.item().extent());
        tick.setId("rows-" + String.join("-", row.id().parts()));
        tick.setAccessibleText(Messages.of("newBackup.rowsOf", row.id()));
        tick.getStyleClass().add("small-print");
        tick.setDisable(
                row.tick() != ObjectTree.Tick.ALL || !rows.wantedProperty().get());
        tick.setSelected(!tick.isDisable() && rows.includes(row.id()));
        tick.setOnAction(event -> rows.toggle(row.id()));
        return tick;
    }
}
