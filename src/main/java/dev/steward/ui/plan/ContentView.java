package dev.steward.ui.plan;

import static java.util.Comparator.comparing;

import dev.steward.journal.Change;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

final class ContentView extends View<ContentViewModel> {
    @FXML
    private Segments parts;

    @FXML
    private Label caption;

    @FXML
    private HBox changes;

    @FXML
    private TableView<Change> changeTable;

    @FXML
    private TableColumn<Change, Change> subjectColumn;

    @FXML
    private TableColumn<Change, Change> kindColumn;

    @FXML
    private LoadingPane comparing;

    @FXML
    private CodeView diff;

    @FXML
    private VBox sides;

    @FXML
    private CodeView structure;

    @FXML
    private Field beforeField;

    @FXML
    private CodeView before;

    @FXML
    private Field afterField;

    @FXML
    private CodeView after;

    @FXML
    private Hyperlink savePlan;

    @FXML
    private LoadingPane writing;

    @FXML
    private CodeView script;

    @Override
    protected void bindControls() {
        parts.offer(
                List.of(ContentViewModel.Part.values()),
                part -> part == ContentViewModel.Part.SQL ? "SQL" : Messages.of("content.changes"),
                model.part);
        Visibility.when(
                parts, model.hasScript().flatMap(any -> model.changes().rows().map(all -> any && !all.isEmpty())));
        Visibility.when(changes, model.part.isEqualTo(ContentViewModel.Part.CHANGES));
        Visibility.when(writing, changes.visibleProperty().not());
        bind(
                caption,
                changes.visibleProperty()
                        .flatMap(comparison -> comparison
                                ? model.tally()
                                : new SimpleStringProperty(Messages.of("content.sqlOfEachStep"))));

        Cells.text(subjectColumn, Change::subject);
        Cells.node(
                kindColumn,
                change -> model.comparison
                        ? ChangeBadges.ofDifference(change.kind())
                        : ChangeBadges.ofChange(change.kind()));
        RowBindings.bind(changeTable, model.changes());
        Visibility.when(changeTable, model.changes().rows().map(all -> all.size() > 1 || model.comparison));
        comparing.follow(model.diff);
        bind(diff, model.diff.valueProperty());
        writing.follow(model.script);
        bind(script, model.script.valueProperty());
        Visibility.when(savePlan, writing.visibleProperty());
        onAction(savePlan, model::saveScript);
        bindSides(model.sides.valueProperty());
    }

    private void bindSides(ObservableValue<Change.Sides> both) {
        Visibility.when(sides, model.changes().selectedProperty().map(change -> change.sides() != null));
        Visibility.when(comparing, sides.visibleProperty().not());
        bind(
                structure,
                both.map(current -> String.join("\n", current.changes())).orElse(""));
        Visibility.when(structure, structure.textProperty().isNotEmpty());
        // Equal definitions are shown once, or the user would search them for a difference.
        ObservableValue<Boolean> equal =
                both.map(current -> current.before().equals(current.after())).orElse(false);
        Observe.forLifeOf(
                afterField,
                equal,
                same -> afterField.setCaption(
                        same ? Messages.of("content.sameDefinition") : Messages.of("content.asInBackup")));
        bind(
                before,
                both.map(current -> current.before().equals(current.after()) ? "" : current.before())
                        .orElse(""));
        Visibility.when(beforeField, before.textProperty().isNotEmpty());
        bind(after, both.map(Change.Sides::after).orElse(""));
        Visibility.when(afterField, after.textProperty().isNotEmpty());
    }
}
