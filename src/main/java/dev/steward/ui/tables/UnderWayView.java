package dev.steward.ui.tables;

import dev.steward.activity.Activity;
import dev.steward.activity.DetachedPart;
import dev.steward.activity.Statement;
import dev.steward.activity.TableMutation;
import dev.steward.sql.Secrets;
import dev.steward.text.Amounts;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.EmptyState;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class UnderWayView extends View<UnderWayViewModel> {
    @FXML
    private LoadingPane reading;

    @FXML
    private VBox gaps;

    @FXML
    private EmptyState quiet;

    @FXML
    private VBox mutationBox;

    @FXML
    private TableView<TableMutation> mutationTable;

    @FXML
    private TableColumn<TableMutation, TableMutation> commandColumn;

    @FXML
    private TableColumn<TableMutation, TableMutation> startedColumn;

    @FXML
    private TableColumn<TableMutation, TableMutation> toDoColumn;

    @FXML
    private TableColumn<TableMutation, TableMutation> stateColumn;

    @FXML
    private Label failure;

    @FXML
    private Button kill;

    @FXML
    private VBox partBox;

    @FXML
    private TableView<DetachedPart> partTable;

    @FXML
    private TableColumn<DetachedPart, DetachedPart> partColumn;

    @FXML
    private TableColumn<DetachedPart, DetachedPart> sizeColumn;

    @FXML
    private TableColumn<DetachedPart, DetachedPart> reasonColumn;

    @FXML
    private Label obstacle;

    @FXML
    private Button attach;

    @FXML
    private Label disks;

    @Override
    protected void bindControls() {
        reading.follow(model.activity);
        TabControls.showNotes(gaps, model.activity.map(Activity::gaps));
        Visibility.whenAny(mutationBox, model.mutations.rows());
        Visibility.whenAny(partBox, model.parts.rows());
        // What could not be read is not known to be quiet.
        BooleanBinding anyListed = mutationBox.visibleProperty().or(partBox.visibleProperty());
        Visibility.when(quiet, anyListed.or(gaps.visibleProperty()).not());
        Visibility.text(disks, model.disks());
        Stream.of(failure, obstacle, disks).forEach(Tooltips::whenClipped);
        bindMutations();
        bindParts();
    }

    private void bindMutations() {
        Cells.node(
                commandColumn,
                mutation ->
                        Cells.valueOver(Statement.summaryOf(String.join(", ", mutation.commands())), mutation.id()));
        Cells.time(startedColumn, TableMutation::createdAt, model.clock());
        Cells.text(toDoColumn, mutation -> Amounts.number(mutation.partsToDo()));
        Cells.node(
                stateColumn,
                mutation -> mutation.isFailing()
                        ? new Badge(Messages.of("underWay.failing"), Feather.ALERT_OCTAGON, Tone.DANGER)
                        : new Badge(Messages.of("underWay.running"), Feather.LOADER, Tone.ACCENT));
        RowBindings.bind(mutationTable, model.mutations);
        TabControls.onOpen(mutationTable, model::showMutation);
        bind(failure, model.mutations.selectedProperty().map(mutation -> Secrets.masked(mutation.failure())));
        onAction(kill, model.mutations.selectedProperty().isNotNull(), model::kill);
        ContextMenus.offer(mutationTable, kill);
    }

    private void bindParts() {
        Cells.text(partColumn, DetachedPart::name);
        Cells.text(sizeColumn, part -> Amounts.bytes(part.bytes()));
        Cells.node(
                reasonColumn,
                part -> part.isBroken()
                        ? new Badge(Messages.of("underWay.broken"), Feather.ALERT_OCTAGON, Tone.DANGER)
                        : part.reason().isEmpty()
                                ? new Badge(Messages.of("underWay.byUser"), Feather.USER, Tone.NEUTRAL)
                                : new Badge(part.reason(), Feather.ALERT_TRIANGLE, Tone.WARNING));
        RowBindings.bindMany(partTable, model.parts);
        bind(obstacle, model.obstacle());
        onAction(attach, model.attachable(), model::attach);
        ContextMenus.offer(partTable, attach);
    }
}
