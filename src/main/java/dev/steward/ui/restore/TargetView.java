package dev.steward.ui.restore;

import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreOptions.IfExpired;
import dev.steward.restore.request.RestoreOptions.IfNoRows;
import dev.steward.restore.request.RestoreOptions.IfPending;
import dev.steward.rows.SavedPartition;
import dev.steward.ui.cluster.ClusterBox;
import dev.steward.ui.cluster.ClusterForm;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.controlsfx.control.CheckComboBox;

final class TargetView extends View<TargetViewModel> {
    @FXML
    private ScrollPane page;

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
    private HBox shardRow;

    @FXML
    private ComboBox<Integer> shard;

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
    private CheckBox withAccounts;

    @FXML
    private ComboBox<String> engines;

    @FXML
    private VBox clusterPanel;

    @FXML
    private Segments route;

    @FXML
    private Field addressField;

    @FXML
    private TextField addresses;

    @FXML
    private ClusterBox cluster;

    @FXML
    private VBox credentials;

    @Override
    protected void bindControls() {
        naming.offer(
                List.of(NameChoice.Naming.values()),
                how -> switch (how) {
                    case SAME -> Messages.of("target.sameName");
                    case TABLE -> Messages.of("target.newNameTitle");
                    case DATABASE -> Messages.of("target.anotherDatabase");
                },
                model.names.naming);
        Visibility.when(newName, model.names.naming.isNotEqualTo(NameChoice.Naming.SAME));
        bindBothWays(newName, model.names.newName);
        OptionForm options = model.options;
        bindBothWays(replace, options.replace);
        bindBothWays(acceptLoss, options.permission(Permission.LOSS));
        bindBothWays(withAccounts, options.permission(Permission.ACCOUNTS));
        bindBothWays(startStreams, options.permission(Permission.STREAMS));
        bindBothWays(noFingerprint, options.permission(Permission.NO_FINGERPRINT));
        Focus.follow(page, model.focus, this::reveal);
        bindRows(model.rows);
        replacing.disableProperty().bind(replace.selectedProperty().not());
        liveRows.offer(
                List.of(IfNoRows.KEEP_LIVE_ROWS, IfNoRows.EMPTY),
                rows -> rows == IfNoRows.KEEP_LIVE_ROWS
                        ? Messages.of("target.carryThemOver")
                        : Messages.of("target.startEmpty"),
                options.ifNoRows);
        engines.getItems().setAll(model.engineChoices());
        engines.valueProperty().bindBidirectional(model.engines);
        bindCluster(model.cluster);
        Visibility.when(definerField, model.anyHasDefiner());
        bindBothWays(definer, model.definer);
        Controls.fill(credentials, model.credentials(), TargetView::fieldFor);
    }

    /** The definer and the credentials are at the end of the page, and the other fields are at its top. */
    private Node reveal(TargetViewModel.Input input) {
        page.applyCss();
        page.layout();
        page.setVvalue(
                input == TargetViewModel.Input.DEFINER || input == TargetViewModel.Input.CREDENTIALS
                        ? page.getVmax()
                        : page.getVmin());
        return switch (input) {
            case NEW_NAME -> newName;
            case SHARD -> shard;
            case CLUSTER -> cluster;
            case ADDRESSES -> addresses;
            case DEFINER -> definer;
            case CREDENTIALS ->
                credentials.lookupAll(".password-field").stream()
                        .filter(field -> field instanceof PasswordField password
                                && password.getText().isEmpty())
                        .findFirst()
                        .orElse(credentials);
        };
    }

    private void bindCluster(ClusterForm form) {
        Visibility.when(clusterPanel, form.isOffered());
        cluster.follow(form);
        Visibility.when(route, form.isChosen());
        route.offer(
                List.of(TargetViewModel.Route.values()),
                how -> how == TargetViewModel.Route.EACH_NODE
                        ? Messages.of("cluster.eachNode")
                        : Messages.of("cluster.throughKeeper"),
                model.route);
        Visibility.when(addressField, model.restoresEachNode());
        bindBothWays(addresses, form.addressesProperty());
    }

    private void bindRows(RowChoice rows) {
        Visibility.when(rowPanel, rows.anyInBackup());
        rowMode.offer(
                List.of(RowChoice.Mode.values()),
                mode -> switch (mode) {
                    case RESTORE -> Messages.of("target.restoreThem");
                    case APPEND -> Messages.of("target.appendToLiveTable");
                    case LEAVE -> Messages.of("target.definitionsOnly");
                },
                rows.mode);
        bind(rowExtent, rows.extent());
        Visibility.when(
                shardRow,
                model.restoresEachNode().map(all -> !all && !rows.shardChoices().isEmpty()));
        shard.getItems().setAll(rows.shardChoices());
        shard.setConverter(Controls.naming(number -> number == RowChoice.ALL_SHARDS
                ? Messages.of("target.allShards")
                : Messages.of("target.shard", number)));
        shard.valueProperty().bindBidirectional(rows.shard);
        Visibility.when(pendingPanel, rows.pending.map(mutations -> !mutations.isEmpty()));
        pendingPanel.disableProperty().bind(rowOptions.disableProperty());
        bind(pendingMutations, rows.pending);
        pending.offer(
                List.of(IfPending.SKIP, IfPending.APPLY),
                choice -> choice == IfPending.SKIP
                        ? Messages.of("target.skipPending")
                        : Messages.of("target.applyPending"),
                rows.ifPending);
        Visibility.when(expiryRow, model.anyHasTtl());
        expiryRow.disableProperty().bind(rowOptions.disableProperty());
        expired.offer(
                List.of(IfExpired.values()),
                choice -> switch (choice) {
                    case REFUSE -> Messages.of("target.stopIfAny");
                    case REMOVE_TTL -> Messages.of("target.keepWithoutTtls");
                    case DROP_ROWS -> Messages.of("target.letTtlRemoveThem");
                },
                rows.ifExpired);
        rowOptions.disableProperty().bind(rows.mode.isEqualTo(RowChoice.Mode.LEAVE));
        replacePanel
                .disableProperty()
                .bind(rows.mode.isEqualTo(RowChoice.Mode.APPEND).and(rowPanel.visibleProperty()));
        bind(
                liveRowsCaption,
                rows.bringsRows()
                        .map(some -> some ? Messages.of("target.itsRowsIfBackup") : Messages.of("target.itsRows")));
        Visibility.whenAny(partitions, rows.partitions());
        partitions.setConverter(
                Controls.naming(partition -> (partition.label().isEmpty() ? partition.partition() : partition.label())
                        + " (" + SavedPartition.sizeInWords(List.of(partition)) + ")"));
        Controls.bindTicks(partitions, rows.partitions(), rows.chosen);
        partitions
                .titleProperty()
                .bind(rows.chosen.map(chosen -> chosen.isEmpty()
                        ? Messages.of("target.allPartitions")
                        : Messages.count("noun.partition", chosen.size())));
    }

    private static Node fieldFor(TargetViewModel.MissingCredential credential) {
        var input = new PasswordField();
        input.textProperty().bindBidirectional(credential.value());
        input.setAccessibleText(Messages.of("target.credentialOf", credential.object()));
        var field = new Field();
        field.setCaption(Messages.of("target.backupLacksCredentialOf", credential.object(), credential.context()));
        field.getChildren().add(input);
        return field;
    }
}
