package dev.steward.ui.restore;

import dev.steward.text.Words;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.plan.ChangeBadges;
import dev.steward.ui.restore.AccountsViewModel.Line;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

final class AccountsView extends View<AccountsViewModel> {
    @FXML
    private Label title;

    @FXML
    private LoadingPane comparing;

    @FXML
    private TableView<Line> accountTable;

    @FXML
    private TableColumn<Line, Line> nameColumn;

    @FXML
    private TableColumn<Line, Line> stateColumn;

    @FXML
    private Field backupField;

    @FXML
    private CodeView inBackup;

    @FXML
    private Field serverField;

    @FXML
    private CodeView onServer;

    @FXML
    private Button export;

    @FXML
    private Button restoreSelected;

    @FXML
    private Button restoreMissing;

    @Override
    protected void bindControls() {
        title.setText(model.title());
        comparing.follow(model.all);
        Cells.node(
                nameColumn,
                line -> Cells.card(
                        line.name().fullName(),
                        "",
                        Words.listed(
                                Words.capitalized(line.name().kind().noun()),
                                line.isInConfiguration() ? Messages.of("accounts.inConfiguration") : "")));
        Cells.node(stateColumn, line -> ChangeBadges.ofDifference(line.kind()));
        RowBindings.bindMany(accountTable, model.lines);
        ContextMenus.offer(accountTable, restoreSelected);
        bind(inBackup, model.inBackup());
        Visibility.when(backupField, inBackup.textProperty().isNotEmpty());
        bind(onServer, model.onServer());
        Visibility.when(serverField, onServer.textProperty().isNotEmpty());
        onAction(export, model::export);
        onAction(restoreSelected, model.selectionRestorable(), model::restoreSelected);
        onAction(restoreMissing, model.anyMissing(), model::restoreMissing);
    }
}
