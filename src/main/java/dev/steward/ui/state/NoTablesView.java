package dev.steward.ui.state;

import dev.steward.meltano.StateTables;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.layout.VBox;

final class NoTablesView extends View<NoTablesViewModel> {
    @FXML
    private Label problem;

    @FXML
    private VBox elsewhere;

    @FXML
    private ListView<StateTables> candidates;

    @FXML
    private Button createTables;

    @Override
    protected void bindControls() {
        bind(problem, model.problem());
        Visibility.whenAny(elsewhere, model.candidates());
        candidates.setCellFactory(list -> Cells.inList(this::rowOf));
        Observe.forLifeOf(candidates, model.candidates(), all -> {
            candidates.getItems().setAll(all);
            candidates.setPrefHeight(Math.min(all.size(), 5) * candidates.getFixedCellSize() + 4);
        });
        onAction(createTables, model::create);
        NotGranted.because(model.denial(), createTables);
    }

    private Node rowOf(StateTables tables) {
        var use = new Hyperlink(Messages.of("noTables.use", tables.states()));
        use.setMnemonicParsing(false);
        use.setOnAction(event -> model.use(tables));
        return use;
    }
}
