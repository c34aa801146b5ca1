package dev.steward.ui.pipeline;

import dev.steward.meltano.state.Bookmark;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import dev.steward.ui.pipeline.StreamChoiceViewModel.Line;
import dev.steward.workbench.Feature;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.jspecify.annotations.Nullable;

final class StreamChoiceView extends View<StreamChoiceViewModel> {
    @FXML
    private Label title;

    @FXML
    private SearchField streamFilter;

    @FXML
    private TableView<Line> streamTable;

    @FXML
    private TableColumn<Line, Line> streamColumn;

    @FXML
    private TableColumn<Line, Line> stateColumn;

    @FXML
    private TableColumn<Line, Line> nowColumn;

    @FXML
    private TableColumn<Line, Line> earlierColumn;

    @FXML
    private Label tally;

    @FXML
    private Button reviewRewind;

    @Override
    protected void bindControls() {
        title.setText(model.title());
        bindBothWays(streamFilter, model.filter);
        Cells.node(streamColumn, StreamChoiceView::tickFor);
        Cells.text(stateColumn, line -> line.stream().stateId());
        Cells.text(nowColumn, line -> positionOf(line.stream().now()));
        Cells.text(earlierColumn, line -> positionOf(line.stream().earlier()));
        RowBindings.bind(streamTable, model.shown);
        bind(tally, model.ticks().map(count -> Messages.of("restore.ticked", Messages.count("noun.stream", count))));
        onAction(reviewRewind, model.ticks().map(count -> count > 0), model::review);
        NotGranted.because(model.denial(Feature.CHANGE_STATE), reviewRewind);
    }

    private static CheckBox tickFor(Line line) {
        var tick = new CheckBox(Cells.printable(line.stream().stream()));
        tick.setMnemonicParsing(false);
        tick.selectedProperty().bindBidirectional(line.ticked());
        return tick;
    }

    private static String positionOf(@Nullable Bookmark bookmark) {
        return bookmark == null ? Messages.of("streamChoice.noBookmark") : bookmark.summary();
    }
}
