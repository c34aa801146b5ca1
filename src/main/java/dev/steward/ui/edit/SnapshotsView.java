package dev.steward.ui.edit;

import dev.steward.meltano.history.Snapshots;
import dev.steward.meltano.history.StateFile;
import dev.steward.text.Times;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;

final class SnapshotsView extends View<SnapshotsViewModel> {
    @FXML
    private TextField snapshotName;

    @FXML
    private Button take;

    @FXML
    private FailurePane damage;

    @FXML
    private LoadingPane listing;

    @FXML
    private ListView<StateFile> snapshotList;

    @FXML
    private LoadingPane opening;

    @FXML
    private SearchField idFilter;

    @FXML
    private TableView<String> idList;

    @FXML
    private TableColumn<String, String> idColumn;

    @FXML
    private Button deleteSnapshot;

    @FXML
    private Button restoreSelected;

    @FXML
    private Button restoreAll;

    @FXML
    void initialize() {
        snapshotName.textProperty().bindBidirectional(model.nameProperty());
        snapshotName.setOnAction(event -> model.take());
        take.setOnAction(event -> model.take());
        damage.failureProperty().bind(model.damage());
        listing.follow(model.listing());
        snapshotList.setCellFactory(list -> Cells.inList(this::cardOf));
        RowBindings.bind(snapshotList, model.snapshots());

        deleteSnapshot
                .disableProperty()
                .bind(model.snapshots()
                        .selectedProperty()
                        .map(any -> model.isReadOnly())
                        .orElse(true));
        deleteSnapshot.setOnAction(event -> model.deleteSelected());
        opening.follow(model.held());
        idFilter.textProperty().bindBidirectional(model.filterProperty());

        Cells.text(idColumn, id -> id);
        RowBindings.bindMany(idList, model.ids());

        restoreSelected.disableProperty().bind(model.ids().selection().map(List::isEmpty));
        restoreSelected.setOnAction(event -> model.restoreSelected());
        Controls.onAction(restoreAll, model.held().loaded(), model::restoreAll);
        NotGranted.because(model.restoreDenial(), restoreSelected, restoreAll);
    }

    private Node cardOf(StateFile snapshot) {
        StateFile.Header header = snapshot.header();
        return Cells.card(
                Snapshots.nameOf(snapshot),
                Times.exact(header.keptAt()),
                Times.relative(header.keptAt(), model.clock().instant()) + " · "
                        + Messages.count("noun.state", header.rows()) + " · " + header.address());
    }
}
