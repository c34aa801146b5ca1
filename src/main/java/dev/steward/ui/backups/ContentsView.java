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

    @Override
    protected void bindControls() {
        bindHeader();
        var settings = Controls.button(Messages.of("contents.enterKey"), model::editSettings);
        Visibility.when(
                settings,
                model.opening()
                        .failureProperty()
                        .map(failure -> failure instanceof NeedsSecret
                                && !failure.remedy().actions().contains(Action.GIVE_ARCHIVE_PASSWORD)));

        opening.offer(settings);
        opening.offer(model::remedies);
        opening.follow(model.opening());
        bindBothWays(objectFilter, model.tree().filterProperty());
        onlyDiffering.selectedProperty().bindBidirectional(model.tree().onlyDifferingProperty());
        bind(comparisonFailure, model.comparison().failureProperty());
        objectTable.follow(model.tree());
        ContextMenus.offer(objectTable, restore, repairRows, objectMenu);
        Focus.pressOnEnter(objectTable, () -> restore);
        Focus.follow(header, model.focus, id -> objectTable);
        bindObject(model.tree().rows().selectedProperty());
    }

    private void bindHeader() {
        Visibility.when(header, model.infoProperty().isNotNull());
        bind(backupName, model.infoProperty().map(BackupInfo::name));
        bind(backupFacts, model.facts());
        Controls.fill(warnings, model.warnings(), Callout::of);
        ObservableValue<Boolean> opened = model.opening().loaded();
        onAction(verify, opened, model::verify);
        onAction(rehearse, opened, model::rehearse);
        onAction(compare, opened, model::compare);
        onAction(accounts, opened, model::showAccounts);
        onAction(saveScript, opened, model::saveScript);
        delete.visibleProperty().bind(model.deletable());
        onAction(delete, model::delete);
    }

    private void bindObject(ObservableValue<ObjectTree.Row> selected) {
        reading.follow(model.statement());
        bind(name, selected.map(row -> row.id().toString()));
        bind(facts, selected.map(ObjectTree.Row::item).map(item -> Words.listed(item.engine(), item.rowsInWords())));
        preview.visibleProperty()
                .bind(selected.map(row -> row.item().bytes() > 0).orElse(false));
        onAction(preview, model::previewSelected);
        bind(statement, model.statement().valueProperty());
        Visibility.when(
                objectMenu,
                selected.map(row -> row.id().group() != ObjectId.Group.ACCESS).orElse(true));
        onAction(timeline, model::showTimeline);

        onAction(restore, model.comparison().loaded(), model::restoreSelected);
        Visibility.when(
                repairRows,
                selected.map(row -> row.item().bytes() > 0
                        && row.presence() != null
                        && row.presence() != Presence.MISSING
                        && row.presence() != Presence.IDENTICAL));
        onAction(repairRows, model::repairSelected);
    }
}
