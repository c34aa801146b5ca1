package dev.steward.ui.tables;

import dev.steward.activity.Statement;
import dev.steward.activity.Statements;
import dev.steward.activity.TableHistory;
import dev.steward.activity.TableHistory.Event;
import dev.steward.archive.BackupInfo;
import dev.steward.sql.Secrets;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Feature;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

final class TableHistoryView extends View<TableHistoryViewModel> {
    @FXML
    private LoadingPane reading;

    @FXML
    private VBox gaps;

    @FXML
    private RowChart chart;

    @FXML
    private TableView<Event> eventTable;

    @FXML
    private TableColumn<Event, Event> timeColumn;

    @FXML
    private TableColumn<Event, Event> eventColumn;

    @FXML
    private TableColumn<Event, Event> rowsColumn;

    @FXML
    private HBox actions;

    @FXML
    private Label hint;

    @FXML
    private Button showStatement;

    @FXML
    private Button restoreHere;

    @FXML
    private Button repairHere;

    @Override
    protected void bindControls() {
        reading.follow(model.statements);
        TabControls.showNotes(gaps, model.statements.map(Statements::gaps));
        Observe.forLifeOf(chart, model.points(), points -> {
            chart.show(points, model.clock().instant());
            eventTable.refresh();
        });

        Observe.forLifeOf(eventTable, model.checks(), checks -> eventTable.refresh());
        Cells.time(timeColumn, Event::time, model.clock());
        Cells.node(eventColumn, this::nodeOf);
        Cells.exportAs(
                eventColumn,
                event -> event instanceof TableHistory.Changed changed
                        ? Words.listed(
                                Secrets.masked(changed.statement().text()),
                                changed.statement().user())
                        : ((TableHistory.Saved) event).table().backup().name());
        Cells.text(
                rowsColumn,
                event -> event instanceof TableHistory.Saved saved
                                && saved.table().hasRows()
                        ? model.rowsIn(saved.table()).map(Amounts::number).orElse(Messages.of("tables.notCounted"))
                        : "");
        RowBindings.bind(eventTable, model.events);
        TabControls.onOpen(eventTable, model::showStatement);

        Visibility.when(actions, model.events.selectedProperty().isNotNull());
        bind(hint, model.hint());
        Tooltips.whenClipped(hint);
        Visibility.when(showStatement, model.events.selectedProperty().map(TableHistory.Changed.class::isInstance));
        onAction(showStatement, model::showStatement);
        Visibility.whenPresent(restoreHere, model.backup());
        onAction(restoreHere, model::restore);
        NotGranted.because(model.denial(Feature.RESTORE), restoreHere);
        Visibility.when(repairHere, model.repairable());
        onAction(repairHere, model::repair);
        ContextMenus.offer(eventTable, repairHere, restoreHere, showStatement);
    }

    private Node nodeOf(Event event) {
        if (event instanceof TableHistory.Changed changed) {
            Statement statement = changed.statement();
            return withIcon(
                    Feather.EDIT_3,
                    statement.failed() ? Tone.DANGER : Tone.WARNING,
                    Cells.valueOver(
                            model.summaryOf(statement),
                            Words.listed(
                                    statement.user().isEmpty()
                                            ? Messages.of("tableHistory.fromMutation")
                                            : Messages.of("tableHistory.by", statement.user()),
                                    statement.masksRows() ? Messages.of("tableHistory.lightweight") : "",
                                    statement.failed() ? Messages.of("tableHistory.failed") : "")));
        }
        var saved = (TableHistory.Saved) event;
        BackupInfo backup = saved.table().backup();
        String facts = Words.listed(
                saved.table().repositoryName(),
                saved.foreign() ? Messages.of("tableHistory.foreign", backup.host()) : "",
                saved.table().hasRows()
                        ? Amounts.bytes(saved.table().item().bytes())
                        : Messages.of("tableHistory.definitionOnly"),
                saved.foreign() ? "" : model.remarksOn(saved.table()));
        return withIcon(
                Feather.ARCHIVE,
                saved.table().hasRows() && !saved.foreign() ? Tone.ACCENT : Tone.NEUTRAL,
                Cells.card(Messages.of("tableHistory.backup", backup.name()), facts, facts));
    }

    private static Node withIcon(Ikon icon, Tone tone, Node words) {
        return Controls.styled(new HBox(new Icon(icon, tone), words), "row");
    }
}
