package dev.steward.ui.plan;

import static java.util.stream.Collectors.joining;

import dev.steward.journal.Change;
import dev.steward.journal.Plan;
import dev.steward.restore.compare.Comparison;
import dev.steward.text.Amounts;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What a plan consists of: its changes with their diffs, and its SQL. Either can be megabytes long. */
public final class ContentViewModel extends ConnectedModel {
    public enum Part {
        CHANGES,
        SQL
    }

    final boolean comparison;
    final ObjectProperty<Part> part = new SimpleObjectProperty<>(Part.SQL);
    final Loadable<Change.Sides> sides = loadable();
    final Loadable<String> diff = loadable();
    final Loadable<String> script = loadable();

    private final ObservableValue<@Nullable Plan> plan;
    private final SelectableRows<Change> changes = new SelectableRows<>(Change::subject);
    private final Loadable<String> tally = loadable();

    /** @param comparison whether the changes only show how something differs from a backup, and will not be made */
    public ContentViewModel(ScreenContext context, ObservableValue<@Nullable Plan> plan, boolean comparison) {
        super(context);
        this.comparison = comparison;
        this.plan = plan;
        changes.selectedProperty().addListener((property, old, change) -> {
            Optional.ofNullable(change)
                    .map(Change::sides)
                    .ifPresentOrElse(both -> sides.load(job -> both.get()), sides::clear);
            if (change == null || change.sides() != null) {
                diff.clear();
            } else {
                diff.load(job -> change.kind() == Change.Kind.UNCHANGED
                        ? Messages.of("content.noDifference")
                        : change.diff().get());
            }
        });
        part.addListener((property, old, current) -> writeScriptIfShown());
        plan.addListener((property, old, current) -> show(current == null ? List.of() : current.changes()));
    }

    public SelectableRows<Change> changes() {
        return changes;
    }

    public ObservableValue<Boolean> hasScript() {
        return plan.map(shown -> !shown.steps().isEmpty()).orElse(false);
    }

    public void saveScript() {
        script.get()
                .ifPresent(text ->
                        context.saveText(Messages.of("content.saveScriptTitle"), "plan.sql", job -> text + "\n"));
    }

    /** "2 new, 1 changed" */
    public ObservableValue<String> tally() {
        return tally.orElse("");
    }

    private void show(List<Change> all) {
        changes.setRows(all);
        changes.selectSomething();
        tally.load(job -> comparison ? differences(all) : Change.tally(all));
        part.set(all.isEmpty() ? Part.SQL : Part.CHANGES);
        writeScriptIfShown();
    }

    private static String differences(List<Change> all) {
        return all.stream()
                .map(Change::kind)
                .distinct()
                .map(kind -> Amounts.number(all.stream()
                                .filter(change -> change.kind() == kind)
                                .count()) + " " + Comparison.statusOf(kind))
                .collect(joining(", "));
    }

    private void writeScriptIfShown() {
        Plan shown = plan.getValue();
        if (shown != null && part.get() == Part.SQL) {
            script.load(job -> shown.script());
        }
    }
}
