package dev.steward.ui.journal;

import dev.steward.journal.JournalEntry;
import dev.steward.text.Times;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class JournalView extends View<JournalViewModel> {
    @FXML
    private Button setAside;

    @FXML
    private Button refresh;

    @FXML
    private FailurePane damage;

    @FXML
    private LoadingPane listing;

    @FXML
    private TableView<JournalEntry> entryTable;

    @FXML
    private TableColumn<JournalEntry, JournalEntry> titleColumn;

    @FXML
    private TableColumn<JournalEntry, JournalEntry> statusColumn;

    @FXML
    private TableColumn<JournalEntry, JournalEntry> timeColumn;

    @FXML
    private TableColumn<JournalEntry, JournalEntry> originColumn;

    @FXML
    private Button undoEntry;

    @FXML
    private Label obstacle;

    @FXML
    private VBox selection;

    @FXML
    private Label title;

    @FXML
    private Label origin;

    @FXML
    private Label message;

    @FXML
    private SearchField entryFilter;

    @FXML
    private CodeView changes;

    @FXML
    private CodeView script;

    @Override
    protected void bindControls() {
        onAction(setAside, model::showSetAside);
        onAction(refresh, model::refresh);
        bind(damage, model.damage());
        listing.follow(model.contents);
        Cells.node(titleColumn, entry -> Cells.card(entry.title(), entry.id(), authorOf(entry)));
        Cells.exportAs(titleColumn, JournalEntry::title);
        Cells.text(originColumn, JournalView::authorOf);
        Cells.node(
                statusColumn,
                entry -> model.isUndone(entry)
                        ? new Badge(Messages.of("journal.undone"), Feather.ROTATE_CCW, Tone.NEUTRAL)
                        : badgeOf(entry.status()));
        Cells.time(timeColumn, JournalEntry::startedAt, model.clock());
        RowBindings.bind(entryTable, model.entries);
        ContextMenus.offer(entryTable, undoEntry);

        ReadOnlyObjectProperty<JournalEntry> selected = model.entries.selectedProperty();
        selection.visibleProperty().bind(selected.isNotNull());
        bind(title, selected.map(JournalEntry::title));
        bind(
                origin,
                selected.map(entry ->
                        Messages.of("journal.atByEntry", Times.exact(entry.startedAt()), authorOf(entry), entry.id())));
        Visibility.text(message, selected.map(JournalEntry::message));
        bind(script, selected.map(JournalEntry::script));
        bindBothWays(entryFilter, model.filter);
        bind(changes, model.changes());
        Visibility.when(changes, changes.textProperty().isNotEmpty());
        bind(obstacle, model.obstacle());
        onAction(undoEntry, obstacle.textProperty().isEmpty(), model::undoSelected);
    }

    private static String authorOf(JournalEntry entry) {
        JournalEntry.Origin origin = entry.origin();
        return origin.serverUser().isEmpty()
                ? Messages.of("journal.userOn", origin.localUser(), origin.address())
                : Messages.of("journal.userAsOn", origin.localUser(), origin.serverUser(), origin.address());
    }

    private static Badge badgeOf(JournalEntry.Status status) {
        return switch (status) {
            case RUNNING -> new Badge(Messages.of("journal.running"), Feather.LOADER, Tone.ACCENT);
            case STARTED -> new Badge(Messages.of("journal.started"), Feather.PLAY, Tone.ACCENT);
            case DONE -> new Badge(Messages.of("journal.done"), Feather.CHECK, Tone.SUCCESS);
            case FAILED -> new Badge(Messages.of("common.failed"), Feather.ALERT_OCTAGON, Tone.DANGER);
            case CANCELLED -> new Badge(Messages.of("journal.cancelled"), Feather.SLASH, Tone.NEUTRAL);
            case UNFINISHED -> new Badge(Messages.of("journal.unfinished"), Feather.ALERT_TRIANGLE, Tone.WARNING);
        };
    }
}
