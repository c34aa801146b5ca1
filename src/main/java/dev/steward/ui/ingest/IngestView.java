package dev.steward.ui.ingest;

import dev.steward.ingest.health.ScanResult;
import dev.steward.journal.Note;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.EmptyState;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.ingest.IngestViewModel.Part;
import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.BooleanExpression;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;

final class IngestView extends View<IngestViewModel> {
    @FXML
    private Label tally;

    @FXML
    private Segments parts;

    @FXML
    private Button checkAll;

    @FXML
    private Button cancelAll;

    @FXML
    private LoadingPane listing;

    @FXML
    private SplitPane split;

    @FXML
    private EmptyState none;

    @FXML
    private SearchField tableFilter;

    @FXML
    private ListView<CdcRow> tableList;

    @FXML
    private StackPane account;

    @Override
    protected void bindControls() {
        bind(tally, model.tally());
        parts.offer(
                List.of(Part.values()),
                part -> part == Part.TABLES ? Messages.of("ingest.tables") : Messages.of("ingest.ingestUser"),
                model.part);
        BooleanBinding onTables = model.part.isEqualTo(Part.TABLES);
        BooleanExpression busy =
                BooleanExpression.booleanExpression(model.checks().busy());
        Visibility.when(checkAll, onTables.and(busy.not()));
        bind(
                checkAll,
                model.filterProperty()
                        .map(filter ->
                                filter.isBlank() ? Messages.of("ingest.checkAll") : Messages.of("ingest.checkThese")));
        checkAll.disableProperty().bind(model.rows().rows().map(List::isEmpty));
        onAction(checkAll, model::checkListed);
        Visibility.when(cancelAll, onTables.and(busy));
        onAction(cancelAll, model::cancelAll);

        Visibility.when(listing, onTables);
        listing.follow(model.checks().tables());
        Visibility.when(none, model.checks().rows().map(List::isEmpty));
        Visibility.when(split, none.visibleProperty().not());
        bindBothWays(tableFilter, model.filterProperty());
        tableList.setCellFactory(list -> Cells.inList(IngestView::cardOf));
        RowBindings.bind(tableList, model.rows());
        Parent health = Views.of(model.health());
        split.getItems().add(health);
        ContextMenus.offer(tableList, Views.buttonsIn(health, "recheck", "merge", "createView", "readFinal"));

        Visibility.when(account, onTables.not());
        Visibility.onceNeeded(account, account.visibleProperty(), () -> Views.of(model.account()));
    }

    private static Node cardOf(CdcRow row) {
        Node words = Cells.card(
                row.name().toString(),
                Words.listed(
                        Messages.count("noun.part", row.table().size().parts()),
                        Amounts.bytes(row.table().size().bytes())),
                row.facts());
        HBox.setHgrow(words, Priority.ALWAYS);
        return Controls.styled(new HBox(words, badgeOf(row)), "row");
    }

    private static Badge badgeOf(CdcRow row) {
        ScanResult outcome = row.outcome();
        if (row.phase() != CdcRow.Phase.IDLE) {
            return row.phase() == CdcRow.Phase.RUNNING
                    ? new Badge(Messages.of("ingest.checking"), Feather.LOADER, Tone.ACCENT)
                    : new Badge(Messages.of("ingest.queued"), Feather.CLOCK, Tone.NEUTRAL);
        }
        if (outcome.failure() != null) {
            return new Badge(Messages.of("common.failed"), Feather.ALERT_OCTAGON, Tone.DANGER);
        }
        if (row.hasDuplicates()) {
            return new Badge(Messages.of("ingest.duplicates"), Feather.COPY, Tone.WARNING);
        }
        if (outcome.notes().stream().anyMatch(Note::isWarning)) {
            return new Badge(Messages.of("ingest.note"), Feather.ALERT_TRIANGLE, Tone.WARNING);
        }
        return outcome.found()
                .map(health -> health.total().duplicates() > 0
                        ? new Badge(Messages.of("common.history"), Feather.LAYERS, Tone.NEUTRAL)
                        : new Badge(Messages.of("ingest.clean"), Feather.CHECK, Tone.SUCCESS))
                .orElseGet(() -> new Badge(Messages.of("ingest.unchecked"), Feather.CIRCLE, Tone.NEUTRAL));
    }
}
