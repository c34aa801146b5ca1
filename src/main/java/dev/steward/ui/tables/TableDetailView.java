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

    @Override
    protected void bindControls() {
        Visibility.whenPresent(body, model.table);
        Visibility.when(nothing, body.visibleProperty().not());
        bind(name, model.table.map(table -> Cells.printable(table.name().toString())));
        Tooltips.whenClipped(name);
        bind(facts, model.facts());
        bindProtection();

        Visibility.when(undrop, model.table.map(table -> table.dropped() != null));
        onAction(undrop, model::undrop);
        NotGranted.because(model.denial(Feature.UNDROP), undrop);
        Visibility.when(repair, model.repairable());
        onAction(repair, model::repair);
        onAction(restore, model.table.map(table -> table.bestBackup().isPresent()), model::restore);
        NotGranted.because(model.denial(Feature.RESTORE), restore);
        Controls.fill(remarks, model.remarks(), TableDetailView::calloutOf);

        List<Part> parts = List.of(Part.values());
        Controls.bindTabs(tabs, parts, model.part);
        for (Part part : parts) {
            Tab tab = tabs.getTabs().get(parts.indexOf(part));
            Observe.once(tabs, model.part.isEqualTo(part), () -> tab.setContent(Views.of(model.tab(part))));
        }
    }

    private void bindProtection() {
        ObservableValue<TableCoverage.Status> status = model.coverage().map(TableCoverage::status);
        Visibility.whenPresent(protectionLine, status);
        bind(protection, model.protection().map(Cells::printable));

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
        onAction(mark, model::toggleMark);
    }

    private static Callout calloutOf(TableDetailViewModel.Remark remark) {

        Button button = Controls.styled(
                Controls.button(remark.offer().label(), remark.offer().action()), "small");
        button.setId("undelete");
        return Controls.styled(new Callout(remark.text(), Tone.ACCENT), "compact")
                .with(button);
    }
}
