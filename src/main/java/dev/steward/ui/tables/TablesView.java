package dev.steward.ui.tables;

import dev.steward.activity.ListedTable;
import dev.steward.activity.SavedTable;
import dev.steward.backup.BackupItem;
import dev.steward.protect.coverage.TableCoverage;
import dev.steward.schema.ObjectId;
import dev.steward.text.Times;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.EmptyState;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.Ticker;
import dev.steward.workbench.Feature;
import java.util.Optional;
import java.util.Set;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;

final class TablesView extends View<TablesViewModel> {
    @FXML
    private Label tally;

    @FXML
    private Button backUpThese;

    @FXML
    private Button refresh;

    @FXML
    private HBox gapBanner;

    @FXML
    private Icon gapIcon;

    @FXML
    private Label gap;

    @FXML
    private Hyperlink showGaps;

    @FXML
    private LoadingPane reading;

    @FXML
    private LoadingPane listing;

    @FXML
    private EmptyState none;

    @FXML
    private SplitPane split;

    @FXML
    private SearchField tableFilter;

    @FXML
    private CheckBox onlyUnprotected;

    @FXML
    private ListView<ListedTable> tableList;

    @Override
    protected void bindControls() {
        bind(tally, model.tally());
        onAction(refresh, model::refresh);
        ObservableValue<Set<ObjectId>> unprotected = model.toBackUp();
        Visibility.whenAny(backUpThese, unprotected);
        bind(
                backUpThese,
                unprotected.map(tables ->
                        Messages.of("coverage.backUpCount", Messages.count("noun.unprotectedTable", tables.size()))));
        onAction(backUpThese, model::backUp);
        NotGranted.because(model.denial(Feature.BACK_UP), backUpThese);
        bind(gap, model.gap());
        Tone.WARNING.applyTo(gapIcon);
        Visibility.when(gapBanner, gap.textProperty().isNotEmpty());
        onAction(showGaps, model::showGaps);

        reading.follow(model.live());
        listing.follow(model.listing);
        Visibility.when(none, model.listing.map(all -> all.tables().isEmpty()));
        Visibility.when(split, none.visibleProperty().not());
        bindBothWays(tableFilter, model.filter);
        bindBothWays(onlyUnprotected, model.onlyUnprotected);
        tableList.setCellFactory(list -> Cells.inList(this::cardOf));
        RowBindings.bind(tableList, model.rows);
        // A badge also depends on the time, and on whether all repositories have answered.
        Observe.forLifeOf(tableList, model.listing.valueProperty(), all -> tableList.refresh());
        Observe.forLifeOf(tableList, Ticker.steps(), step -> tableList.refresh());

        Parent detail = Views.of(model.detail);
        var side = new StackPane();
        side.setMinSize(0, 0);
        split.getItems().add(side);
        Observe.onceDrawn(side, model.listing.loaded(), () -> side.getChildren().add(detail));
        Focus.pressOnEnter(tableList, () -> Views.buttonIn(detail, "restore"));
        Focus.follow(tally, model.focus, name -> tableList);
        ContextMenus.offer(tableList, Views.buttonsIn(detail, "undrop", "repair", "restore"));
    }

    private Node cardOf(ListedTable table) {
        BackupItem live = table.live();
        String facts = live != null
                ? live.hasRows() ? live.extent() : live.engine()
                : table.dropped() != null ? Messages.of("tables.canBeUndropped") : Messages.of("tables.onlyInBackups");
        Node words = Cells.card(table.name().toString(), table.name().toString(), facts);
        HBox.setHgrow(words, Priority.ALWAYS);
        // The end of a name tells tables apart.
        ((Label) words.lookup(".strong")).setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        var card = Controls.styled(new HBox(words), "row");
        troubleOf(table).ifPresent(badge -> card.getChildren().add(badge.iconOnly("")));
        protectionOf(table).ifPresent(card.getChildren()::add);
        return card;
    }

    private static Optional<Badge> troubleOf(ListedTable table) {
        return switch (table.trouble()) {
            case NONE -> Optional.empty();
            case MASKED_ROWS -> Optional.of(new Badge(Messages.of("tables.maskedRows"), Feather.EYE_OFF, Tone.ACCENT));
            case BROKEN_PARTS ->
                Optional.of(new Badge(Messages.of("tables.brokenParts"), Feather.ALERT_OCTAGON, Tone.DANGER));
            case FAILING_MUTATION ->
                Optional.of(new Badge(Messages.of("tables.failingMutation"), Feather.ALERT_OCTAGON, Tone.DANGER));
        };
    }

    /** Empty for a live table that stores no rows. */
    private Optional<Badge> protectionOf(ListedTable table) {
        if (table.dropped() != null) {
            return Optional.of(new Badge(Messages.of("tables.dropped"), Feather.TRASH_2, Tone.DANGER));
        }
        if (!table.isLive()) {
            return table.bestBackup().map(saved -> new Badge(ageOf(saved), Feather.ARCHIVE, Tone.NEUTRAL));
        }
        return model.listing
                .get()
                .flatMap(listing -> listing.coverage()
                        .of(table.name())
                        .map(coverage ->
                                coverage.needsAttention() && !listing.reading().isEmpty()
                                        ? new Badge(Messages.of("tables.looking"), Feather.LOADER, Tone.NEUTRAL)
                                        : badgeOf(coverage)));
    }

    private Badge badgeOf(TableCoverage coverage) {
        String age = coverage.backupWithRows().map(this::ageOf).orElse("");
        return switch (coverage.status()) {
            case PROTECTED -> new Badge(age, Feather.CHECK, Tone.SUCCESS);
            case OUTDATED -> new Badge(age, Feather.ALERT_TRIANGLE, Tone.WARNING);
            case DEFINITION_ONLY -> new Badge(Messages.of("tables.definitionOnly"), Feather.X, Tone.DANGER);
            case UNPROTECTED -> new Badge(Messages.of("tables.noBackup"), Feather.X, Tone.DANGER);
            case UNKNOWN -> new Badge(Messages.of("tables.unknown"), Feather.HELP_CIRCLE, Tone.NEUTRAL);
            case NOT_NEEDED -> new Badge(Messages.of("coverage.notNeeded"), Feather.MINUS, Tone.NEUTRAL);
        };
    }

    private String ageOf(SavedTable saved) {
        return Times.relative(saved.time(), model.clock().instant());
    }
}
