package dev.steward.ui.backups;

import dev.steward.archive.BackupInfo;
import dev.steward.failure.Action;
import dev.steward.failure.NeedsSecret;
import dev.steward.restore.compare.Presence;
import dev.steward.schema.ObjectId;
import dev.steward.text.Words;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.objects.ObjectTable;
import dev.steward.ui.objects.ObjectTree;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.VBox;

final class ContentsView extends View<ContentsViewModel> {
    @FXML
    private VBox header;

    @FXML
    private Label backupName;

    @FXML
    private Label backupFacts;

    @FXML
    private VBox warnings;

    @FXML
    private MenuItem compare;

    @FXML
    private MenuItem saveScript;

    @FXML
    private Button verify;

    @FXML
    private MenuItem rehearse;

    @FXML
    private MenuItem delete;

    @FXML
    private LoadingPane opening;

    @FXML
    private SearchField objectFilter;

    @FXML
    private ToggleButton onlyDiffering;

    @FXML
    private FailurePane comparisonFailure;

    @FXML
    private ObjectTable objectTable;

    @FXML
    private LoadingPane reading;

    @FXML
    private Label name;

    @FXML
    private Label facts;

    @FXML
    private MenuItem preview;

    @FXML
    private MenuItem timeline;

    @FXML
    private MenuItem accounts;

    @FXML
    private MenuButton objectMenu;

    @FXML
    private Button restore;

    @FXML
    private Button repairRows;

    @FXML
    private CodeView statement;

    @FXML
    void initialize() {
        bindHeader();
        var settings = new Button(Messages.of("contents.enterKey"));
        Visibility.when(
                settings,
                model.opening()
                        .failureProperty()
                        .map(failure -> failure instanceof NeedsSecret
                                && !failure.remedy().actions().contains(Action.GIVE_ARCHIVE_PASSWORD)));
        settings.setOnAction(event -> model.editSettings());
        opening.offer(settings);
        opening.offer(model::remedies);
        opening.follow(model.opening());
        objectFilter.textProperty().bindBidirectional(model.tree().filterProperty());
        onlyDiffering.selectedProperty().bindBidirectional(model.tree().onlyDifferingProperty());
        comparisonFailure.failureProperty().bind(model.comparison().failureProperty());
        objectTable.follow(model.tree());
        ContextMenus.offer(objectTable, restore, repairRows, objectMenu);
        Focus.pressOnEnter(objectTable, () -> restore);
        Focus.follow(header, model.focus(), id -> objectTable);
        bindObject(model.tree().rows().selectedProperty());
    }

    private void bindHeader() {
        Visibility.when(header, model.infoProperty().isNotNull());
        backupName.textProperty().bind(model.infoProperty().map(BackupInfo::name));
        backupFacts.textProperty().bind(model.facts());
        Controls.fill(warnings, model.warnings(), Callout::of);
        Controls.onAction(verify, model.opening().loaded(), model::verify);
        rehearse.disableProperty().bind(verify.disableProperty());
        rehearse.setOnAction(event -> model.rehearse());
        compare.disableProperty().bind(verify.disableProperty());
        compare.setOnAction(event -> model.compare());
        accounts.disableProperty().bind(verify.disableProperty());
        accounts.setOnAction(event -> model.showAccounts());
        saveScript.disableProperty().bind(verify.disableProperty());
        saveScript.setOnAction(event -> model.saveScript());
        delete.visibleProperty().bind(model.deletable());
        delete.setOnAction(event -> model.delete());
    }

    private void bindObject(ObservableValue<ObjectTree.Row> selected) {
        reading.follow(model.statement());
        name.textProperty().bind(selected.map(row -> row.id().toString()));
        facts.textProperty()
                .bind(selected.map(ObjectTree.Row::item).map(item -> Words.listed(item.engine(), item.rowsInWords())));
        preview.visibleProperty()
                .bind(selected.map(row -> row.item().bytes() > 0).orElse(false));
        preview.setOnAction(event -> model.previewSelected());
        statement.textProperty().bind(model.statement().valueProperty());
        Visibility.when(
                objectMenu,
                selected.map(row -> row.id().group() != ObjectId.Group.ACCESS).orElse(true));
        timeline.setOnAction(event -> model.showTimeline());

        Controls.onAction(restore, model.comparison().loaded(), model::restoreSelected);
        Visibility.when(
                repairRows,
                selected.map(row -> row.item().bytes() > 0
                        && row.presence() != null
                        && row.presence() != Presence.MISSING
                        && row.presence() != Presence.IDENTICAL));
        repairRows.setOnAction(event -> model.repairSelected());
    }
}
