package dev.steward.ui.tables;

import dev.steward.protect.coverage.TableCoverage;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.EmptyState;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.tables.TableDetailViewModel.Part;
import dev.steward.workbench.Feature;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class TableDetailView extends View<TableDetailViewModel> {
    @FXML
    private EmptyState nothing;

    @FXML
    private VBox body;

    @FXML
    private Label name;

    @FXML
    private Label facts;

    @FXML
    private HBox protectionLine;

    @FXML
    private Label protection;

    @FXML
    private Icon protectionIcon;

    @FXML
    private Hyperlink mark;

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

    @FXML
    void initialize() {
        Visibility.whenPresent(body, model.table());
        Visibility.when(nothing, body.visibleProperty().not());
        name.textProperty()
                .bind(model.table().map(table -> Cells.printable(table.name().toString())));
        Tooltips.whenClipped(name);
        facts.textProperty().bind(model.facts());
        bindProtection();

        Visibility.when(undrop, model.table().map(table -> table.dropped() != null));
        undrop.setOnAction(event -> model.undrop());
        NotGranted.because(model.denial(Feature.UNDROP), undrop);
        Visibility.when(repair, model.repairable());
        repair.setOnAction(event -> model.repair());
        restore.disableProperty()
                .bind(model.table().map(table -> table.bestBackup().isEmpty()).orElse(true));
        restore.setOnAction(event -> model.restore());
        NotGranted.because(model.denial(Feature.RESTORE), restore);
        Controls.fill(remarks, model.remarks(), TableDetailView::calloutOf);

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

    private void bindProtection() {
        ObservableValue<TableCoverage.Status> status = model.coverage().map(TableCoverage::status);
        Visibility.whenPresent(protectionLine, status);
        protection.textProperty().bind(model.protection().map(Cells::printable));

        protectionIcon
                .iconCodeProperty()
                .bind(status.map(current ->
                                current == TableCoverage.Status.PROTECTED ? Feather.SHIELD : Feather.SHIELD_OFF)
                        .orElse(Feather.SHIELD));
        Tone.bind(
                protectionIcon,
                status.map(current -> switch (current) {
                            case PROTECTED -> Tone.SUCCESS;
                            case OUTDATED -> Tone.WARNING;
                            case UNPROTECTED, DEFINITION_ONLY -> Tone.DANGER;
                            case UNKNOWN, NOT_NEEDED -> Tone.NEUTRAL;
                        })
                        .orElse(Tone.NEUTRAL));
        Visibility.text(
                mark,
                status.map(current -> model.isReadOnly() || current == TableCoverage.Status.PROTECTED
                        ? ""
                        : current == TableCoverage.Status.NOT_NEEDED
                                ? Messages.of("coverage.unmark")
                                : Messages.of("coverage.mark")));
        mark.setOnAction(event -> model.toggleMark());
    }

    private static Callout calloutOf(TableDetailViewModel.Remark remark) {

        Button button = Controls.styled(
                Controls.button(remark.offer().label(), remark.offer().action()), "small");
        button.setId("undelete");
        return Controls.styled(new Callout(remark.text(), Tone.ACCENT), "compact")
                .with(button);
    }
}
