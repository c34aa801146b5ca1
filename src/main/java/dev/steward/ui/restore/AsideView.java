package dev.steward.ui.restore;

import dev.steward.text.Words;
import dev.steward.ui.cluster.ClusterBox;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.restore.AsideViewModel.Row;
import dev.steward.workbench.Feature;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;

final class AsideView extends View<AsideViewModel> {
    @FXML
    private HBox clusterRow;

    @FXML
    private ClusterBox cluster;

    @FXML
    private TextField addresses;

    @FXML
    private LoadingPane listing;

    @FXML
    private TableView<Row> asideTable;

    @FXML
    private TableColumn<Row, Row> nameColumn;

    @FXML
    private TableColumn<Row, Row> stateColumn;

    @FXML
    private TableColumn<Row, Row> rowsColumn;

    @FXML
    private TableColumn<Row, Row> sizeColumn;

    @FXML
    private TableColumn<Row, Row> sinceColumn;

    @FXML
    private Button open;

    @FXML
    private Button hide;

    @FXML
    private Button purge;

    @Override
    protected void bindControls() {
        listing.follow(model.all);
        Visibility.when(clusterRow, model.cluster.isOffered());
        cluster.follow(model.cluster);
        Visibility.when(addresses, model.cluster.isChosen());
        bindBothWays(addresses, model.cluster.addressesProperty());
        addresses.setOnAction(event -> model.refresh());
        Cells.node(
                nameColumn,
                row -> Cells.card(
                        Words.listed(row.table().inWords(), row.node()),
                        row.table().entry().title(),
                        row.table().name().toString()));
        Cells.node(
                stateColumn,
                row -> row.table().open()
                        ? new Badge(Messages.of("aside.opened"), Feather.EYE, Tone.WARNING)
                        : new Badge(Messages.of("aside.closed"), Feather.EYE_OFF, Tone.NEUTRAL));
        Cells.text(rowsColumn, row -> row.table().rowsInWords());
        Cells.text(sizeColumn, row -> row.table().sizeInWords());
        Cells.time(sinceColumn, row -> row.table().entry().startedAt(), model.clock());
        RowBindings.bindMany(asideTable, model.tables);
        ContextMenus.offer(asideTable, open, hide, purge);
        ObservableValue<Boolean> isOpen = model.tables
                .selectedProperty()
                .map(row -> row.node().isEmpty() && row.table().open())
                .orElse(false);
        Visibility.when(open, model.cluster.isChosen().flatMap(whole -> isOpen.map(opened -> !opened && !whole)));
        Visibility.when(hide, isOpen);
        onAction(open, model.tables.selectedProperty().isNotNull(), model::openSelected);
        onAction(hide, model::closeSelected);
        onAction(purge, model.tables.anySelected(), model::purge);
        NotGranted.because(model.denial(Feature.REPLACE), open, hide, purge);
    }
}
