package dev.steward.ui.backups;

import dev.steward.extract.Preview;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import java.util.List;
import java.util.stream.IntStream;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

final class PreviewView {
    private static final int PIXELS_PER_LETTER = 8;

    private final PreviewViewModel model;

    @FXML
    private Label title;

    @FXML
    private Label caption;

    @FXML
    private LoadingPane reading;

    @FXML
    private TableView<List<String>> rowTable;

    @FXML
    private Button dismiss;

    PreviewView(PreviewViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        title.setText(model.title());
        caption.textProperty().bind(model.caption());
        reading.follow(model.preview());
        Observe.forLifeOf(
                rowTable,
                model.preview().valueProperty().orElse(new Preview(List.of(), List.of(), List.of(), "")),
                preview -> {
                    rowTable.getColumns()
                            .setAll(IntStream.range(0, preview.columns().size())
                                    .mapToObj(at -> columnOf(preview, at))
                                    .toList());
                    rowTable.getItems().setAll(preview.rows());
                });
        dismiss.setOnAction(event -> model.dismiss());
    }

    private static TableColumn<List<String>, List<String>> columnOf(Preview preview, int index) {
        String name = preview.columns().get(index);
        var column = new TableColumn<List<String>, List<String>>(name);
        Cells.text(column, row -> row.get(index).equals(Preview.NULL) ? "NULL" : row.get(index));
        int letters = Math.max(
                name.length(),
                preview.rows().stream()
                        .mapToInt(row -> row.get(index).length())
                        .max()
                        .orElse(0));
        // The width is never 80, which JavaFX treats as "not set".
        column.setPrefWidth(Math.min(360, 34 + PIXELS_PER_LETTER * letters));
        column.setSortable(false);
        if (preview.types().get(index).matches("(Nullable\\()?(U?Int|Float|Decimal).*")) {
            column.getStyleClass().add("align-right");
        }
        return column;
    }
}
