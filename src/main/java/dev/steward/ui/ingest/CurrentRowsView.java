package dev.steward.ui.ingest;

import dev.steward.ingest.table.CdcTable;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;

final class CurrentRowsView extends View<CurrentRowsViewModel> {
    @FXML
    private Label explanation;

    @FXML
    private TextField viewName;

    @FXML
    private Field keyField;

    @FXML
    private TextField keyColumns;

    @FXML
    private Field clusterField;

    @FXML
    private TextField cluster;

    @FXML
    private Button review;

    @Override
    protected void bindControls() {
        CdcTable table = model.table;
        explanation.setText(
                table.isUpsert()
                        ? Messages.of("currentRows.itShowsNewestRow", table.name())
                        : Messages.of("currentRows.itShowsNewestRowOfCopy", table.name()));
        bindBothWays(viewName, model.name);
        Visibility.when(keyField, model.asksForKey());
        keyColumns.setPromptText(
                table.key().isEmpty() || table.toolColumnInKey().isPresent()
                        ? Messages.of("currentRows.sourcePrimaryKey")
                        : Messages.of("currentRows.sortingKey", String.join(", ", table.key())));
        bindBothWays(keyColumns, model.key);
        Visibility.when(clusterField, model.asksForCluster());
        bindBothWays(cluster, model.cluster);
        Focus.follow(viewName, model.focus, input -> input == CurrentRowsViewModel.Input.KEY ? keyColumns : cluster);
        onAction(review, model::review);
    }
}
