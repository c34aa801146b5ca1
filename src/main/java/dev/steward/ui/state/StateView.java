package dev.steward.ui.state;

import static java.util.Objects.requireNonNullElse;

import dev.steward.meltano.state.StateSummary;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Choices;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.Show;
import java.util.Comparator;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

final class StateView {
    private final StateViewModel model;

    @FXML
    private Label tally;

    @FXML
    private Button refresh;

    @FXML
    private LoadingPane listing;

    @FXML
    private SearchField stateFilter;

    @FXML
    private TableView<StateSummary> stateTable;

    @FXML
    private TableColumn<StateSummary, StateSummary> idColumn;

    @FXML
    private TableColumn<StateSummary, StateSummary> writtenColumn;

    @FXML
    private TableColumn<StateSummary, StateSummary> sizeColumn;

    @FXML
    private Node noStates;

    @FXML
    private Node noMatches;

    @FXML
    private LoadingPane reading;

    @FXML
    private Label stateId;

    @FXML
    private Label written;

    @FXML
    private FailurePane problem;

    @FXML
    private CodeView effective;

    @FXML
    private CodeView completed;

    @FXML
    private CodeView partial;

    StateView(StateViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        tally.textProperty().bind(model.tally());
        refresh.setOnAction(event -> model.refresh());
        listing.follow(model.all());
        stateFilter.textProperty().bindBidirectional(model.filterProperty());
        Show.when(noStates, model.all().valueProperty().map(List::isEmpty).orElse(false));
        Show.when(
                noMatches,
                noStates.visibleProperty().not().and(model.filterProperty().isNotEmpty()));

        Cells.text(idColumn, StateSummary::stateId);
        Cells.time(writtenColumn, StateSummary::updatedAt, model.clock());
        Cells.text(sizeColumn, state -> Amounts.bytes(state.bytes()));
        idColumn.setComparator(Comparator.comparing(StateSummary::stateId));
        writtenColumn.setComparator(Comparator.comparing(StateSummary::updatedAt));
        sizeColumn.setComparator(Comparator.comparing(StateSummary::bytes));
        // The view model sorts, off this thread.
        stateTable.setSortPolicy(table -> true);
        stateTable
                .comparatorProperty()
                .addListener((property, old, current) ->
                        model.sortBy(requireNonNullElse(current, idColumn.getComparator())));
        Choices.bind(stateTable, model.states());

        ObservableValue<StateDetail> detail = model.detail().valueProperty();
        reading.follow(model.detail());
        stateId.textProperty().bind(detail.map(state -> state.stored().stateId()));
        written.textProperty()
                .bind(detail.map(
                        state -> "Last written " + Times.exact(state.stored().updatedAt())));
        problem.failureProperty().bind(detail.map(StateDetail::problem));
        effective.textProperty().bind(detail.map(StateDetail::effective));
        completed.textProperty().bind(detail.map(StateDetail::completed));
        partial.textProperty().bind(detail.map(StateDetail::partial));
    }
}
