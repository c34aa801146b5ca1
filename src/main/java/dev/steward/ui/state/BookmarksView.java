package dev.steward.ui.state;

import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.workbench.Feature;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

final class BookmarksView extends View<BookmarksViewModel> {
    /** A shorter list fits on the screen, and needs no filter. */
    private static final int FILTERED_FROM = 10;

    @FXML
    private SearchField streamFilter;

    @FXML
    private LoadingPane listing;

    @FXML
    private TableView<BookmarksViewModel.Row> bookmarkTable;

    @FXML
    private TableColumn<BookmarksViewModel.Row, BookmarksViewModel.Row> streamColumn;

    @FXML
    private TableColumn<BookmarksViewModel.Row, BookmarksViewModel.Row> positionColumn;

    @FXML
    private Button rewind;

    @FXML
    private Button reset;

    @FXML
    private Button copyStreams;

    @Override
    protected void bindControls() {
        bindBothWays(streamFilter, model.filter);
        Visibility.when(streamFilter, model.total().map(total -> total >= FILTERED_FROM));
        listing.follow(model.matching);
        Cells.text(streamColumn, BookmarksViewModel.Row::stream);
        Cells.node(positionColumn, row -> Cells.valueOver(row.position(), row.measure()));

        RowBindings.bindMany(bookmarkTable, model.streams);
        ContextMenus.offer(bookmarkTable, rewind, reset, copyStreams);

        onAction(rewind, model.rewindable(), model::rewind);
        onAction(reset, model.streams.anySelected(), model::reset);
        onAction(copyStreams, model.streams.anySelected(), model::copy);
        NotGranted.because(model.denial(Feature.CHANGE_STATE), rewind, reset, copyStreams);
    }
}
