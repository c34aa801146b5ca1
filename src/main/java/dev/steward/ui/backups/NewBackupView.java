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

    @Override
    protected void bindControls() {
        bind(
                scope,
                model.cluster
                        .isChosen()
                        .map(whole -> whole ? Messages.of("cluster.everyShard") : BackupResult.NOT_HELD));
        bindCluster(model.cluster);
        bindBothWays(tickFilter, model.tree().filterProperty());
        onAction(chooseAll, () -> model.tree().tickAll(true));
        onAction(chooseNone, () -> model.tree().tickAll(false));
        listing.follow(model.objects());
        tickTable.follow(model.tree());
        bindRows(model.rows);
        bindBothWays(globals, model.globals);

        bindPlace(model.place());
        bindBothWays(newName, model.nameProperty());
        bindBothWays(plainSecrets, model.plainSecrets);
        bind(problem, model.problemProperty());
        onAction(backUp, model.ready(), model::backUp);
        onAction(schedule, model.ready(), model::schedule);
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

    private void bindPlace(PlaceForm place) {
        bindBothWays(targetFolder, place.locationProperty());
        targetFolder.promptTextProperty().bind(place.defaultLocation());
        onAction(browse, place::chooseFolder);
        onAction(editPlace, place::edit);
        bind(encryption, place.encryption());
        Visibility.when(plainSecrets, place.keyless());
        Controls.fill(sharing, place.sharingRisks, Callout::of);
        Visibility.whenAny(acceptSharing, place.sharingRisks);
        bindBothWays(acceptSharing, place.sharingAccepted);
    }

    private void bindCluster(ClusterForm form) {
        Visibility.when(clusterRow, form.isOffered());
        cluster.follow(form);
        Visibility.when(addressField, form.isChosen());
        bindBothWays(addresses, form.addressesProperty());
    }

    private void bindRows(RowTicks rows) {
        bindBothWays(withRows, rows.wanted);
        bind(rowExtent, rows.extent());
        Visibility.when(incremental, rows.wanted.map(wanted -> wanted && !model.isOnlyForSchedule()));
        bindBothWays(incremental, model.incremental);
        Visibility.when(allowIncomplete, rows.wanted);
        bindBothWays(allowIncomplete, model.allowIncomplete);
        Controls.fill(rowAdvice, rows.advice(), note -> Callout.of(note, model.remedies()));
        Cells.node(
                tickTable.addColumn(Messages.of("common.rows"), 200),
                row -> row.item().hasRows() ? tickFor(row, rows) : null);
        Observe.forLifeOf(tickTable, rows.wanted, wanted -> tickTable.refresh());
    }

    private static Node tickFor(ObjectTree.Row row, RowTicks rows) {
        var tick = Controls.styled(new CheckBox(row.item().extent()), "small-print");
        tick.setId("rows-" + String.join("-", row.id().parts()));
        tick.setAccessibleText(Messages.of("newBackup.rowsOf", row.id()));
        tick.setDisable(row.tick() != ObjectTree.Tick.ALL || !rows.wanted.get());
        tick.setSelected(!tick.isDisable() && rows.includes(row.id()));
        tick.setOnAction(event -> rows.toggle(row.id()));
        return tick;
    }
}
