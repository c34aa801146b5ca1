package dev.steward.ui.restore;

import dev.steward.restore.recovery.AsideTable;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Feature;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.kordamp.ikonli.feather.Feather;

final class AsideView {
    private final AsideViewModel model;

    @FXML
    private LoadingPane listing;

    @FXML
    private TableView<AsideTable> asideTable;

    @FXML
    private TableColumn<AsideTable, AsideTable> nameColumn;

    @FXML
    private TableColumn<AsideTable, AsideTable> stateColumn;

    @FXML
    private TableColumn<AsideTable, AsideTable> rowsColumn;

    @FXML
    private TableColumn<AsideTable, AsideTable> sizeColumn;

    @FXML
    private TableColumn<AsideTable, AsideTable> sinceColumn;

    @FXML
    private Button dismiss;

    @FXML
    private Button open;

    @FXML
    private Button hide;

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
                        table.inWords(), table.entry().title(), table.name().toString()));
        Cells.node(
                stateColumn,
                table -> table.open()
                        ? new Badge(Messages.of("aside.opened"), Feather.EYE, Tone.WARNING)
                        : new Badge(Messages.of("aside.closed"), Feather.EYE_OFF, Tone.NEUTRAL));
        Cells.text(rowsColumn, AsideTable::rowsInWords);
        Cells.text(sizeColumn, AsideTable::sizeInWords);
        Cells.time(sinceColumn, table -> table.entry().startedAt(), model.clock());
        asideTable.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        RowBindings.bind(asideTable, model.tables());
        ContextMenus.offer(asideTable, open, hide, purge);
        ObservableValue<Boolean> isOpen = model.tables()
                .selection()
                .map(chosen -> chosen.size() == 1 && chosen.get(0).open());
        Visibility.when(open, isOpen.map(opened -> !opened));
        Visibility.when(hide, isOpen);
        open.disableProperty().bind(model.tables().selection().map(chosen -> chosen.size() != 1));
        open.setOnAction(event -> model.openSelected());
        hide.setOnAction(event -> model.closeSelected());
        dismiss.setOnAction(event -> model.dismiss());
        purge.disableProperty().bind(model.tables().selection().map(List::isEmpty));
        purge.setOnAction(event -> model.purge());
        NotGranted.because(model.denial(Feature.REPLACE), open, hide, purge);
    }
}
