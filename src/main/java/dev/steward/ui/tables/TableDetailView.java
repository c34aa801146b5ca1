package dev.steward.ui.tables;

import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.EmptyState;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.tables.TableDetailViewModel.Part;
import dev.steward.workbench.Feature;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

final class TableDetailView {
    private final TableDetailViewModel model;

    @FXML
    private EmptyState nothing;

    @FXML
    private VBox body;

    @FXML
    private Label name;

    @FXML
    private Label facts;

    @FXML
    private Button undrop;

    @FXML
    private Button repair;

    @FXML
    private Button restore;

    @FXML
    private VBox remarks;

    @FXML
    private TabPane tabs;

    TableDetailView(TableDetailViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        Visibility.when(body, model.table().map(table -> true).orElse(false));
        Visibility.when(nothing, body.visibleProperty().not());
        name.textProperty()
                .bind(model.table().map(table -> Cells.printable(table.name().toString())));
        Tooltips.whenClipped(name);
        facts.textProperty().bind(model.facts());

        Visibility.when(
                undrop, model.table().map(table -> table.dropped() != null).orElse(false));
        undrop.setOnAction(event -> model.undrop());
        NotGranted.because(model.denial(Feature.UNDROP), undrop);
        Visibility.when(repair, model.repairable());
        repair.setOnAction(event -> model.repair());
        restore.disableProperty()
                .bind(model.table().map(table -> table.bestBackup().isEmpty()).orElse(true));
        restore.setOnAction(event -> model.restore());
        NotGranted.because(model.denial(Feature.RESTORE), restore);
        Callout.fill(remarks, model.remarks(), TableDetailView::calloutOf);

        // A tab is built when it is first shown.
        Observe.forLifeOf(tabs, model.partProperty(), part -> {
            Tab tab = tabs.getTabs().get(List.of(Part.values()).indexOf(part));
            if (tab.getContent() == null) {
                tab.setContent(Views.of(model.tab(part)));
            }
            tabs.getSelectionModel().select(tab);
        });
        tabs.getSelectionModel()
                .selectedIndexProperty()
                .addListener((property, old, index) ->
                        model.partProperty().set(List.of(Part.values()).get(index.intValue())));
    }

    private static Callout calloutOf(TableDetailViewModel.Remark remark) {
        var callout = Controls.styled(new Callout(remark.text(), Tone.ACCENT), "compact");
        var filler = new Region();
        HBox.setHgrow(filler, Priority.ALWAYS);
        callout.getChildren().add(filler);
        Button button = Controls.styled(
                Controls.button(remark.offer().label(), remark.offer().action()), "small");
        button.setId("undelete");
        button.setMinWidth(Region.USE_PREF_SIZE);
        callout.getChildren().add(button);
        return callout;
    }
}
