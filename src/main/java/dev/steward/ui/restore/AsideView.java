package dev.steward.ui.restore;

import dev.steward.restore.AsideTable;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Choices;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Denied;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Feature;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

final class AsideView {
    private final AsideViewModel model;

    @FXML
    private LoadingPane listing;

    @FXML
    private TableView<AsideTable> asideTable;

    @FXML
    private TableColumn<AsideTable, AsideTable> nameColumn;

    @FXML
    private TableColumn<AsideTable, AsideTable> rowsColumn;

    @FXML
    private TableColumn<AsideTable, AsideTable> sizeColumn;

    @FXML
    private TableColumn<AsideTable, AsideTable> sinceColumn;

    @FXML
    private Button dismiss;

    @FXML
    private Button purge;

    AsideView(AsideViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        listing.follow(model.all());
        Cells.node(
                nameColumn,
                table -> Cells.card(
                        table.formerName().toString(),
                        table.entry().title(),
                        Words.listed(table.name().table(), table.attached() ? "" : Messages.of("aside.detached"))));
        Cells.text(rowsColumn, table -> Amounts.number(table.rows()));
        Cells.text(sizeColumn, table -> Amounts.bytes(table.bytes()));
        Cells.time(sinceColumn, table -> table.entry().startedAt(), model.clock());
        asideTable.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        Choices.bind(asideTable, model.tables());
        ContextMenus.offer(asideTable, purge);
        dismiss.setOnAction(event -> model.dismiss());
        purge.disableProperty().bind(model.tables().selection().map(List::isEmpty));
        purge.setOnAction(event -> model.purge());
        Denied.because(model.denial(Feature.REPLACE), purge);
    }
}
