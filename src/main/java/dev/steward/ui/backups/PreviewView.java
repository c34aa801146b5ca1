package dev.steward.ui.backups;

import dev.steward.extract.Preview;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.View;
import java.util.List;
import java.util.stream.IntStream;
import javafx.fxml.FXML;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

final class PreviewView extends View<PreviewViewModel> {
    @FXML
    private Label title;

    @FXML
    private Label caption;

    @FXML
    private LoadingPane reading;

    @FXML
    private TableView<List<String>> rowTable;

    @Override
    protected void bindControls() {
        title.setText(model.title);
        bind(caption, model.caption());
        reading.follow(model.preview);
        Observe.forLifeOf(rowTable, model.preview.orElse(new Preview(List.of(), List.of(), List.of(), "")), preview -> {
            rowTable.getColumns()
                    .setAll(IntStream.range(0, preview.columns().size())
                            .mapToObj(at -> columnOf(preview, at))
                            .toList());
            rowTable.getItems().setAll(preview.rows());
        });
    }

    private static TableColumn<List<String>, List<String>> columnOf(Preview preview, int index) {
        TableColumn<List<String>, List<String>> column = Cells.valueColumn(
                preview.columns().get(index),
                preview.rows().stream().mapToInt(row -> row.get(index).length()),
                preview.types().get(index).matches("(Nullable\\()?(U?Int|Float|Decimal).*"));
        Cells.text(column, row -> row.get(index).equals(Preview.NULL) ? "NULL" : row.get(index));
        return column;
    }
}
