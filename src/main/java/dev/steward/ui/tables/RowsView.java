package dev.steward.ui.tables;

import static java.util.Objects.requireNonNullElse;

import dev.steward.activity.RowPage;
import dev.steward.activity.RowPage.Cell;
import dev.steward.text.Times;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import javafx.beans.binding.Bindings;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TablePosition;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;

final class RowsView extends View<RowsViewModel> {
    /** Drawing a longer text would hold up the JavaFX thread. */
    private static final int LONGEST_CELL = 200;

    @FXML
    private HBox tools;

    @FXML
    private ComboBox<RowsViewModel.Source> sourceChoice;

    @FXML
    private TextField where;

    @FXML
    private Button applyFilter;

    @FXML
    private LoadingPane reading;

    @FXML
    private TableView<List<Cell>> rowTable;

    @FXML
    private Label tally;

    @FXML
    private Button showCell;

    @Override
    protected void bindControls() {
        Visibility.whenAny(tools, model.sources.rows());
        TabControls.bind(sourceChoice, model.sources, RowsView::titleOf);
        bindBothWays(where, model.filter);
        where.setOnAction(event -> model.apply());
        onAction(applyFilter, model::apply);
        reading.offer(model::remedies);
        reading.follow(model.page);
        bind(tally, model.tally());

        rowTable.getSelectionModel().setCellSelectionEnabled(true);
        Observe.forLifeOf(rowTable, model.page.orElse(new RowPage(List.of(), List.of(), false)), page -> {
            rowTable.getItems().clear();
            rowTable.getColumns()
                    .setAll(IntStream.range(0, page.columns().size())
                            .mapToObj(at -> columnOf(page, at))
                            .toList());
            rowTable.getItems().setAll(page.rows());
        });
        onAction(showCell, Bindings.isNotEmpty(rowTable.getSelectionModel().getSelectedCells()), this::showSelected);
        TabControls.onOpen(rowTable, this::showSelected);
        ContextMenus.offer(rowTable, showCell);
    }

    private void showSelected() {
        if (!rowTable.getSelectionModel().getSelectedCells().isEmpty()) {
            TablePosition<?, ?> cell =
                    rowTable.getSelectionModel().getSelectedCells().get(0);
            model.showCell(cell.getRow(), Math.max(0, cell.getColumn()));
        }
    }

    private static String titleOf(RowsViewModel.Source source) {
        if (source instanceof RowsViewModel.InBackup saved) {
            return TabControls.titleOf(saved.table());
        }
        return source instanceof RowsViewModel.Aside set
                ? Messages.of("rows.aside", Times.exact(set.table().entry().startedAt()))
                : Messages.of("rows.live");
    }

    private static TableColumn<List<Cell>, List<Cell>> columnOf(RowPage page, int index) {
        RowPage.Column described = page.columns().get(index);

        Function<List<Cell>, String> text =
                row -> requireNonNullElse(row.get(index).text(), "NULL");
        TableColumn<List<Cell>, List<Cell>> column = Cells.valueColumn(
                described.name(), page.rows().stream().map(text).mapToInt(String::length), described.isNumeric());
        Cells.text(column, row -> Cells.shortened(text.apply(row), LONGEST_CELL).replaceAll("[\\r\\n\\t]", " "));
        Cells.exportAs(column, row -> text.apply(row) + (row.get(index).cut() ? "…" : ""));
        return column;
    }
}
