package dev.steward.ui.tables;

import dev.steward.activity.ListedTable;
import dev.steward.activity.PartitionComparison;
import dev.steward.activity.PartitionComparison.Line;
import dev.steward.activity.PartitionComparison.Status;
import dev.steward.activity.SavedTable;
import dev.steward.extract.ScratchSpace;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A table's partitions, against those in one of its backups. */
final class PartitionsViewModel extends ConnectedModel implements TableTab {
    final Loadable<PartitionComparison> comparison = loadable();
    final SelectableRows<SavedTable> backups =
            new SelectableRows<>(saved -> List.of(saved.repositoryName(), saved.backup(), saved.name()));
    final SelectableRows<Line> lines = new SelectableRows<>(Line::id);

    private final ScratchSpace scratch;
    private @Nullable ListedTable table;

    PartitionsViewModel(ScreenContext context, ScratchSpace scratch) {
        super(context);
        this.scratch = scratch;
        // What is lost comes first.
        comparison.onChange(current -> lines.setRows(
                current == null
                        ? List.of()
                        : current.lines().stream()
                                .sorted(Comparator.comparing(
                                        line -> line.status() != Status.MISSING && line.status() != Status.SHRUNK))
                                .toList()));
        backups.selectedProperty().addListener((property, old, current) -> {
            comparison.clear();
            Optional.ofNullable(table).ifPresent(this::read);
        });
    }

    @Override
    public void show(ListedTable current) {
        table = current;
        backups.setRows(
                current.allBackups().stream().filter(SavedTable::hasRows).toList());
        if (backups.selected().isEmpty()) {
            backups.select(current.bestBackup().stream().toList());
        }
    }

    @Override
    public void read(ListedTable current) {
        SavedTable saved = backups.selectedProperty().get();
        comparison.update(job -> PartitionComparison.of(current.name(), saved, scratch, context.session(job)));
    }

    @Override
    public void clear() {
        table = null;
        backups.setRows(List.of());
        comparison.clear();
    }

    ObservableValue<String> tally() {
        return comparison.map(current -> Words.listed(
                Messages.count("noun.partition", current.lines().size()),
                current.count(Status.MISSING) == 0
                        ? ""
                        : Messages.of("partitions.missingCount", Amounts.number(current.count(Status.MISSING))),
                current.count(Status.SHRUNK) == 0
                        ? ""
                        : Messages.of("partitions.shrunkCount", Amounts.number(current.count(Status.SHRUNK))),
                backups.selected().isEmpty() ? Messages.of("partitions.noBackup") : ""));
    }
}
