package dev.steward.ui.state;

import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Feature;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

final class StateView extends View<StateViewModel> {
    @FXML
    private Label tally;

    @FXML
    private HBox commands;

    @FXML
    private Button create;

    @FXML
    private MenuItem importFile;

    @FXML
    private MenuItem importFolder;

    @FXML
    private Button exportAll;

    @FXML
    private Button snapshots;

    @FXML
    private Button refresh;

    @FXML
    private StackPane body;

    @FXML
    private LoadingPane listing;

    @FXML
    private SearchField stateFilter;

    @FXML
    private FlagMenu flagMenu;

    @FXML
    private FailurePane checkFailure;

    @FXML
    private StateTable stateTable;

    @FXML
    private Node noStates;

    @FXML
    private Node noMatches;

    @FXML
    private StackPane side;

    @FXML
    private VBox several;

    @FXML
    private Label selected;

    @FXML
    private Button exportSelected;

    @FXML
    private Button clearSelected;

    @Override
    protected void bindControls() {
        bindHeader();
        bindList();
        bindSide();
        NotGranted.because(model.denial(Feature.CHANGE_STATE), create);
        NotGranted.because(model.denial(Feature.CHANGE_STATE), importFile, importFolder);
        NotGranted.because(model.denial(Feature.CLEAR_STATE), clearSelected);
        ObservableValue<Boolean> lacksTables = model.noTables.applies();
        Visibility.onceNeeded(body, lacksTables, () -> Views.of(model.noTables));
        Visibility.when(listing, lacksTables.map(lacks -> !lacks));
    }

    private void bindHeader() {
        bind(tally, model.tally());
        commands.disableProperty().bind(model.list().listing().isNull());
        onAction(create, model.actions::create);
        onAction(importFile, model.actions::importFile);
        onAction(importFolder, model.actions::importFolder);
        onAction(exportAll, model::exportAll);
        onAction(snapshots, model.actions::openSnapshots);
        onAction(refresh, model::refresh);
    }

    private void bindList() {
        StateList list = model.list();
        listing.follow(list.reading());
        bindBothWays(stateFilter, list.filterProperty());
        flagMenu.follow(list);
        bind(checkFailure, list.checkFailure());
        Visibility.when(noStates, list.listing().map(all -> all.rows().isEmpty()));
        Visibility.when(
                noMatches,
                list.listing()
                        .isNotNull()
                        .and(noStates.visibleProperty().not())
                        .and(list.busy().not()));
        stateTable.follow(model);
        Focus.onKey(stateTable, KeyCode.DELETE, model::clearSelected);
    }

    private void bindSide() {
        ObservableValue<Integer> count = model.list().rows().selection().map(List::size);
        Visibility.when(several, count.map(size -> size > 1));
        // Building the detail pane would delay the first rows, so it waits until they are drawn.
        BooleanBinding hasRows = Bindings.isNotEmpty(stateTable.getItems());
        Observe.onceDrawn(side, hasRows.flatMap(any -> count.map(size -> any && size > 0)), this::addDetail);
        bind(selected, count.map(size -> Messages.of("state.selected", Messages.count("noun.state", size))));
        onAction(exportSelected, model::exportSelected);
        onAction(clearSelected, model::clearSelected);
    }

    private void addDetail() {
        Parent detail = Views.of(model.detail());
        Visibility.when(detail, several.visibleProperty().not());
        side.getChildren().add(detail);
        ContextMenus.offer(
                stateTable,
                Views.buttonIn(detail, "edit"),
                Views.buttonIn(detail, "more"),
                exportSelected,
                clearSelected);
    }
}
