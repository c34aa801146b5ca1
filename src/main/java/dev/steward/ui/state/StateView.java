package dev.steward.ui.state;

import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.FailurePane;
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
import javafx.animation.PauseTransition;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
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

    @FXML
    void initialize() {
        bindHeader();
        bindList();
        bindSide();
        NotGranted.because(model.denial(Feature.CHANGE_STATE), create);
        NotGranted.because(model.denial(Feature.CHANGE_STATE), importFile, importFolder);
        NotGranted.because(model.denial(Feature.CLEAR_STATE), clearSelected);
        Parent noTables = Views.of(model.noTables());
        body.getChildren().add(noTables);
        Visibility.when(noTables, model.noTables().applies());
        Visibility.when(listing, noTables.visibleProperty().not());
    }

    private void bindHeader() {
        tally.textProperty().bind(model.tally());
        commands.disableProperty().bind(model.list().listing().isNull());
        create.setOnAction(event -> model.actions().create());
        importFile.setOnAction(event -> model.actions().importFile());
        importFolder.setOnAction(event -> model.actions().importFolder());
        exportAll.setOnAction(event -> model.exportAll());
        snapshots.setOnAction(event -> model.actions().openSnapshots());
        refresh.setOnAction(event -> model.refresh());
    }

    private void bindList() {
        StateList list = model.list();
        listing.follow(list.reading());
        stateFilter.textProperty().bindBidirectional(list.filterProperty());
        flagMenu.follow(list);
        checkFailure.failureProperty().bind(list.checkFailure());
        Visibility.when(noStates, list.listing().map(all -> all.rows().isEmpty()));
        Visibility.when(
                noMatches,
                list.listing()
                        .isNotNull()
                        .and(noStates.visibleProperty().not())
                        .and(list.busy().not()));
        stateTable.follow(model);
        stateTable.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.DELETE) {
                model.clearSelected();
            }
        });
    }

    private void bindSide() {
        ObservableValue<Integer> count = model.list().rows().selection().map(List::size);
        Visibility.when(several, count.map(size -> size > 1));
        // Building the detail pane would delay the first rows, so it waits until they are drawn.
        var drawn = new PauseTransition(javafx.util.Duration.millis(100));
        drawn.setOnFinished(event -> addDetail());
        Observe.forLifeOf(side, count.map(size -> size > 0), any -> {
            if (any && side.getChildren().size() == 1) {
                drawn.play();
            }
        });
        selected.textProperty()
                .bind(count.map(size -> Messages.of("state.selected", Messages.count("noun.state", size))));
        exportSelected.setOnAction(event -> model.exportSelected());
        clearSelected.setOnAction(event -> model.clearSelected());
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
