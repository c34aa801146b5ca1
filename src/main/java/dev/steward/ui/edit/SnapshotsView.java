package dev.steward.ui.edit;

import dev.steward.meltano.history.Snapshots;
import dev.steward.meltano.history.StateFile;
import dev.steward.text.Times;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Feature;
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

    @Override
    protected void bindControls() {
        bindBothWays(snapshotName, model.nameProperty());
        snapshotName.setOnAction(event -> model.take());
        onAction(take, model::take);
        bind(damage, model.damage());
        listing.follow(model.listing());
        snapshotList.setCellFactory(list -> Cells.inList(this::cardOf));
        RowBindings.bind(snapshotList, model.snapshots);

        onAction(
                deleteSnapshot,
                model.snapshots.selectedProperty().map(any -> !model.isReadOnly()),
                model::deleteSelected);
        opening.follow(model.held);
        bindBothWays(idFilter, model.filter);

        Cells.text(idColumn, id -> id);
        RowBindings.bindMany(idList, model.ids);

        onAction(restoreSelected, model.ids.anySelected(), model::restoreSelected);
        onAction(restoreAll, model.held.loaded(), model::restoreAll);
        NotGranted.because(model.denial(Feature.CHANGE_STATE), restoreSelected, restoreAll);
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
