package dev.steward.ui.restore;

import dev.steward.failure.Action;
import dev.steward.rows.SavedPartition;
import dev.steward.text.Amounts;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.Show;
import dev.steward.ui.control.Watch;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.Map;
import javafx.beans.InvalidationListener;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.util.StringConverter;
import org.controlsfx.control.CheckComboBox;

final class TargetView {
    private final TargetViewModel model;

    @FXML
    private Segments naming;

    @FXML
    private TextField newName;

    @FXML
    private VBox rowPanel;

    @FXML
    private Segments rowMode;

    @FXML
    private Label rowExtent;

    @FXML
    private HBox rowOptions;

    @FXML
    private CheckComboBox<SavedPartition> partitions;

    @FXML
    private HBox expiryRow;

    @FXML
    private VBox pendingPanel;

    @FXML
    private Label pendingMutations;

    @FXML
    private Segments pending;

    @FXML
    private Segments expired;

    @FXML
    private Field definerField;

    @FXML
    private TextField definer;

    @FXML
    private CheckBox noFingerprint;

    @FXML
    private VBox replacePanel;

    @FXML
    private Label liveRowsCaption;

    @FXML
    private CheckBox replace;

    @FXML
    private VBox replacing;

    @FXML
    private Segments liveRows;

    @FXML
    private CheckBox acceptLoss;

    @FXML
    private CheckBox startStreams;

    @FXML
    private ComboBox<String> engines;

    @FXML
    private Field clusterField;

    @FXML
    private ComboBox<String> cluster;

    @FXML
    private VBox blanks;

    TargetView(TargetViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        naming.offer(
                List.of(TargetViewModel.Naming.values()),
                how -> switch (how) {
                    case SAME -> Messages.of("target.sameName");
                    case TABLE -> Messages.of("target.newNameTitle");
                    case DATABASE -> Messages.of("target.anotherDatabase");
                },
                model.namingProperty());
        Show.when(newName, model.namingProperty().isNotEqualTo(TargetViewModel.Naming.SAME));
        newName.textProperty().bindBidirectional(model.newNameProperty());
        Map.of(
                        replace,
                        Action.REPLACE,
                        acceptLoss,
                        Action.ACCEPT_LOSS,
                        startStreams,
                        Action.START_STREAMS,
                        noFingerprint,
                        Action.NO_FINGERPRINT)
                .forEach((tick, what) -> tick.selectedProperty().bindBidirectional(model.consentTo(what)));
        bindRows(model.rows());
        replacing.disableProperty().bind(replace.selectedProperty().not());
        liveRows.offer(
                List.of(TargetViewModel.LiveRows.KEEP, TargetViewModel.LiveRows.EMPTY),
                rows -> rows == TargetViewModel.LiveRows.KEEP
                        ? Messages.of("target.carryThemOver")
                        : Messages.of("target.startEmpty"),
                model.liveRowsProperty());
        engines.getItems().setAll(model.engineChoices());
        engines.valueProperty().bindBidirectional(model.enginesProperty());
        cluster.getItems().add(TargetViewModel.THIS_SERVER);
        Watch.forLifeOf(cluster, model.clusters(), names -> cluster.getItems().addAll(names));
        Show.when(clusterField, model.clusters().map(names -> !names.isEmpty()));
        cluster.valueProperty().bindBidirectional(model.clusterProperty());
        Show.when(definerField, model.anyHasDefiner());
        definer.textProperty().bindBidirectional(model.definerProperty());
        Watch.forLifeOf(
                blanks,
                model.blanks(),
                all -> blanks.getChildren()
                        .setAll(all.stream().map(TargetView::fieldFor).toList()));
    }

    private void bindRows(RowChoice rows) {
        Show.when(rowPanel, rows.anyInBackup());
        rowMode.offer(
                List.of(RowChoice.Mode.values()),
                mode -> switch (mode) {
                    case RESTORE -> Messages.of("target.restoreThem");
                    case APPEND -> Messages.of("target.appendToLiveTable");
                    case LEAVE -> Messages.of("target.definitionsOnly");
                },
                rows.modeProperty());
        rowExtent.textProperty().bind(rows.extent());
        Show.when(pendingPanel, rows.pending().map(mutations -> !mutations.isEmpty()));
        pendingPanel.disableProperty().bind(rowOptions.disableProperty());
        pendingMutations.textProperty().bind(rows.pending());
        pending.offer(
                List.of(RowChoice.Pending.SKIP, RowChoice.Pending.APPLY),
                choice -> choice == RowChoice.Pending.SKIP
                        ? Messages.of("target.skipPending")
                        : Messages.of("target.applyPending"),
                rows.pendingChoiceProperty());
        Show.when(expiryRow, model.anyHasTtl());
        expiryRow.disableProperty().bind(rowOptions.disableProperty());
        expired.offer(
                List.of(RowChoice.Expired.values()),
                choice -> switch (choice) {
                    case STOP -> Messages.of("target.stopIfAny");
                    case KEEP -> Messages.of("target.keepWithoutTtls");
                    case DROP -> Messages.of("target.letTtlRemoveThem");
                },
                rows.expiredProperty());
        rowOptions.disableProperty().bind(rows.modeProperty().isEqualTo(RowChoice.Mode.LEAVE));
        replacePanel
                .disableProperty()
                .bind(rows.modeProperty().isEqualTo(RowChoice.Mode.APPEND).and(rowPanel.visibleProperty()));
        liveRowsCaption
                .textProperty()
                .bind(rows.displaceLiveRows()
                        .map(some -> some ? Messages.of("target.itsRowsIfBackup") : Messages.of("target.itsRows")));
        Show.when(partitions, rows.partitions().map(all -> !all.isEmpty()));
        partitions.setConverter(new StringConverter<>() {
            @Override
            public String toString(SavedPartition slice) {
                return (slice.label().isEmpty() ? slice.partition() : slice.label()) + " ("
                        + SavedPartition.extentOf(List.of(slice)) + ")";
            }

            @Override
            public SavedPartition fromString(String text) {
                throw new UnsupportedOperationException();
            }
        });
        Watch.forLifeOf(partitions, rows.partitions(), all -> {
            partitions.getCheckModel().clearChecks();
            partitions.getItems().setAll(all);
        });
        partitions.getCheckModel().getCheckedItems().addListener((InvalidationListener) changed ->
                rows.chosenProperty().set(List.copyOf(partitions.getCheckModel().getCheckedItems())));
        partitions
                .titleProperty()
                .bind(rows.chosenProperty()
                        .map(chosen -> chosen.isEmpty()
                                ? Messages.of("target.allPartitions")
                                : Amounts.count(chosen.size(), Messages.of("noun.partition"))));
    }

    private static Node fieldFor(TargetViewModel.Blank blank) {
        var input = new PasswordField();
        input.textProperty().bindBidirectional(blank.value());
        input.setAccessibleText(Messages.of("target.credentialOf", blank.object()));
        var field = new Field();
        field.setCaption(Messages.of("target.backupLacksCredentialOf", blank.object(), blank.context()));
        field.getChildren().add(input);
        return field;
    }
}
