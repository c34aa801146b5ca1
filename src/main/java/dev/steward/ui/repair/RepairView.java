package dev.steward.ui.repair;

import dev.steward.repair.Ambiguity;
import dev.steward.repair.ColumnMatch;
import dev.steward.repair.RowDiff;
import dev.steward.repair.Verdict;
import dev.steward.text.Amounts;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.EmptyState;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.controlsfx.control.CheckComboBox;

final class RepairView extends View<RepairViewModel> {
    @FXML
    private Label title;

    @FXML
    private Label caption;

    @FXML
    private MenuButton otherBackups;

    @FXML
    private Field columnsField;

    @FXML
    private CheckComboBox<String> key;

    @FXML
    private CheckComboBox<String> onlyColumns;

    @FXML
    private TextField where;

    @FXML
    private Button compareAgain;

    @FXML
    private LoadingPane comparing;

    @FXML
    private VBox notes;

    @FXML
    private HBox verdicts;

    @FXML
    private Label same;

    @FXML
    private Label meaning;

    @FXML
    private SplitPane differences;

    @FXML
    private EmptyState nothing;

    @FXML
    private EmptyState nothingMasked;

    @FXML
    private TableView<RowDiff.PartitionCounts> partitionTable;

    @FXML
    private TableColumn<RowDiff.PartitionCounts, RowDiff.PartitionCounts> partitionColumn;

    @FXML
    private TableColumn<RowDiff.PartitionCounts, RowDiff.PartitionCounts> countColumn;

    @FXML
    private LoadingPane sampling;

    @FXML
    private TableView<RepairViewModel.Line> sampleTable;

    @FXML
    private CheckBox withChanged;

    @FXML
    private CheckBox firesViews;

    @FXML
    private Field shardField;

    @FXML
    private Segments shards;

    @FXML
    private Button saveCsv;

    @FXML
    private Button reviewRepair;

    @Override
    protected void bindControls() {
        title.setText(model.title());
        caption.setText(model.caption());
        Visibility.when(otherBackups, !model.otherBackups.isEmpty());
        for (RemedyOffers.Offer other : model.otherBackups) {
            otherBackups.getItems().add(Controls.menuItem(other.label(), () -> model.switchTo(other)));
        }
        bindForm();
        comparing.offer(model::offers);
        comparing.follow(model.result);
        ObservableValue<ShownDiff> result = model.result.valueProperty();
        Controls.fill(notes, result.map(this::calloutsOn), callout -> callout);
        ObservableValue<Boolean> differs =
                result.map(current -> !current.verdicts().isEmpty()).orElse(false);
        Visibility.when(differences, differs);
        Visibility.when(nothing, differs.map(any -> !any && !model.isUndelete()));
        Visibility.when(nothingMasked, differs.map(any -> !any && model.isUndelete()));

        bind(
                same,
                result.map(current -> model.isUndelete()
                        ? ""
                        : Messages.of(
                                "repair.same",
                                Messages.count("noun.row", current.total().same()))));
        bind(
                meaning,
                model.shown.map(verdict -> model.isUndelete() && verdict == Verdict.MISSING ? "" : meaningOf(verdict)));
        Cells.text(
                partitionColumn,
                partition -> partition.id().equals("all")
                        ? Messages.of("repair.wholeTable")
                        : partition.label().isEmpty() ? partition.id() : partition.label());
        Cells.text(countColumn, partition -> Amounts.number(countOf(partition)));
        partitionTable.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        Controls.hold(
                verdicts, result.map(current -> current.verdicts().isEmpty() ? null : current), this::choiceAmong);
        Observe.forLifeOf(partitionTable, model.shown, verdict -> {
            partitionTable
                    .getItems()
                    .setAll(model.result.get().stream()
                            .flatMap(current -> current.partitions().stream())
                            .filter(partition -> countOf(partition) > 0)
                            .toList());
            partitionTable.refresh();
        });
        sampling.follow(model.samples);
        Observe.forLifeOf(
                sampleTable,
                model.samples.orElse(new RepairViewModel.Samples(List.of(), List.of())),
                samples -> SampleColumns.show(samples, model.isUndelete(), sampleTable));

        Visibility.when(
                firesViews,
                result.map(current -> current.feedsViews() && current.total().of(Verdict.MISSING) > 0));
        bindBothWays(firesViews, model.firesViews);
        Visibility.when(withChanged, model.asksAboutChanged());
        bindBothWays(withChanged, model.withChanged);
        onAction(saveCsv, differs, model::saveCsv);
        reviewRepair.setText(model.isUndelete() ? Messages.of("repair.undeleteButton") : Messages.of("repair.button"));
        reviewRepair.disableProperty().bind(saveCsv.disableProperty().or(model.outdated()));

        onAction(reviewRepair, model::review);
    }

    private void bindForm() {
        Visibility.when(columnsField, !model.isUndelete());
        offer(key, ColumnMatch::common, model.key, Messages.of("repair.sortingKey"));
        offer(
                onlyColumns,
                match -> Stream.concat(match.dropped().stream(), match.common().stream())
                        .toList(),
                model.columns,
                Messages.of("repair.allColumns"));
        bindBothWays(where, model.where);
        Visibility.when(shardField, !model.shards().isEmpty());
        shards.offer(model.shards(), String::valueOf, model.shard);
        // Enter compares while the form has changed, and otherwise goes on to the plan.
        Controls.accentWhile(compareAgain, model.outdated());
        where.setOnAction(event -> (model.outdated().get() ? compareAgain : reviewRepair).fire());
        onAction(compareAgain, model::compare);
        Focus.follow(key, model.focus, input -> input == RepairViewModel.Input.KEY ? key : where);
    }

    private void offer(
            CheckComboBox<String> box,
            Function<ColumnMatch, List<String>> names,
            ObjectProperty<List<String>> chosen,
            String ifNone) {
        Controls.bindTicks(box, model.knownColumns().map(names).orElse(List.of()), chosen);
        box.titleProperty().bind(chosen.map(all -> all.isEmpty() ? ifNone : String.join(", ", all)));
    }

    /** The first note names the columns that have changed, and gets the button for those that were dropped. */
    private List<Callout> calloutsOn(ShownDiff result) {
        List<Callout> callouts = result.notes().stream()
                .map(note -> Controls.styled(Callout.of(note), "slim"))
                .toList();
        List<String> dropped = result.droppedColumns();
        if (!dropped.isEmpty()) {
            Button getBack =
                    Controls.button(Messages.of("repair.getBack", Amounts.some(dropped)), model::compareDroppedColumns);
            callouts.get(0).with(Controls.styled(getBack, "accent"));
        }
        return callouts;
    }

    private Segments choiceAmong(ShownDiff result) {
        var choice = new Segments();
        choice.offer(
                result.verdicts(),
                verdict -> Amounts.number(result.total().of(verdict)) + " "
                        + (model.isUndelete() && verdict == Verdict.MISSING
                                ? Messages.of("repair.deleted")
                                : verdict.word()),
                model.shown);
        return choice;
    }

    private String meaningOf(Verdict verdict) {
        return switch (verdict) {
            case MISSING -> Messages.of("repair.means.missing");
            case CHANGED -> Messages.of("repair.means.changed");
            case NEWER -> Messages.of("repair.means.newer");
            case AMBIGUOUS ->
                switch (model.result
                        .get()
                        .map(current -> current.diff().ambiguity())
                        .orElse(Ambiguity.UPDATED)) {
                    case UPDATED -> Messages.of("repair.means.ambiguous");
                    case CANCELLED -> Messages.of("repair.means.cancelled");
                    case PURGED -> Messages.of("repair.means.purged");
                    case BACK_ALREADY -> Messages.of("repair.means.backAlready");
                };
            case EXPIRED -> Messages.of("repair.means.expired");
            case ADDED -> Messages.of("repair.means.added");
        };
    }

    private long countOf(RowDiff.PartitionCounts partition) {
        Verdict verdict = model.shown.get();
        return verdict == null ? 0 : partition.counts().of(verdict);
    }
}
