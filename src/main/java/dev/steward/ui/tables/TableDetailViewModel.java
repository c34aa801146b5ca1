package dev.steward.ui.tables;

import static java.util.Objects.requireNonNull;

import dev.steward.activity.ListedTable;
import dev.steward.activity.MaskedRows;
import dev.steward.backup.BackupItem;
import dev.steward.clickhouse.Session;
import dev.steward.protect.coverage.TableCoverage;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.Ticker;
import dev.steward.ui.restore.RestoreWizard;
import dev.steward.ui.screen.ConnectedModel;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The selected table: what can be done with it, and its tabs. */
public final class TableDetailViewModel extends ConnectedModel {
    /** In the order of the tabs. */
    public enum Part {
        HISTORY,
        PARTITIONS,
        ROWS,
        UNDER_WAY,
        DEFINITION
    }

    /** Something to know about the table, whichever tab is in view. */
    record Remark(String text, RemedyOffers.Offer offer) {}

    final ObservableValue<@Nullable ListedTable> table;
    final ObjectProperty<Part> part = new SimpleObjectProperty<>(Part.HISTORY);

    private final TableActions actions;
    private final TableListing source;
    private final Map<Part, TableTab> tabs = new EnumMap<>(Part.class);
    private final Set<Part> upToDate = EnumSet.noneOf(Part.class);
    private final Loadable<List<Remark>> remarks = loadable();

    TableDetailViewModel(TableActions actions, TableListing source, ObservableValue<@Nullable ListedTable> table) {
        super(actions.context());
        this.source = source;
        this.actions = actions;
        this.table = table;
        RestoreWizard wizard = actions.wizard();
        tabs.put(Part.HISTORY, new TableHistoryViewModel(actions));
        tabs.put(Part.PARTITIONS, new PartitionsViewModel(context, wizard.scratch()));
        tabs.put(
                Part.ROWS,
                new RowsViewModel(context, wizard.scratch(), wizard.reviews().journal()));
        tabs.put(Part.UNDER_WAY, new UnderWayViewModel(actions));
        tabs.put(Part.DEFINITION, new DefinitionViewModel(context));
        table.addListener((property, old, current) -> {
            if (old == null
                    || current == null
                    || !old.name().equals(current.name())
                    || old.isLive() != current.isLive()) {
                tabs.values().forEach(TableTab::clear);
                remarks.clear();
                refresh();
            } else {
                showTab();
            }
        });
        part.addListener((property, old, current) -> showTab());
    }

    TableTab tab(Part wanted) {
        return requireNonNull(tabs.get(wanted));
    }

    ObservableValue<List<Remark>> remarks() {
        return remarks.orElse(List.of());
    }

    ObservableValue<String> facts() {
        return table.map(current -> {
            BackupItem live = current.live();
            DroppedTable dropped = current.dropped();
            String backups = Messages.count("noun.backup", current.allBackups().size());
            return live != null
                    ? Words.listed(live.engine(), live.extent(), backups)
                    : dropped != null
                            ? Words.listed(
                                    Messages.of("tables.droppedKeptFor", Times.span(dropped.timeLeft())), backups)
                            : Words.listed(Messages.of("tables.notOnServer"), backups);
        });
    }

    /** Null for a table that stores no rows, and while a repository that may protect it has yet to answer. */
    ObservableValue<@Nullable TableCoverage> coverage() {
        return table.flatMap(current -> source.listing()
                .map(listing -> listing.coverage()
                        .of(current.name())
                        .filter(found ->
                                !found.needsAttention() || listing.reading().isEmpty())
                        .orElse(null)));
    }

    ObservableValue<String> protection() {
        return Ticker.steps().flatMap(step -> coverage().map(this::inWords));
    }

    boolean isReadOnly() {
        return context.isReadOnly();
    }

    void toggleMark() {
        Optional.ofNullable(coverage().getValue())
                .ifPresent(current -> source.mark(current.name(), current.status() != TableCoverage.Status.NOT_NEEDED));
    }

    ObservableValue<Boolean> repairable() {
        return table.map(current -> current.backupToRepairFrom().isPresent()).orElse(false);
    }

    void repair() {
        selected()
                .ifPresent(current -> current.backupToRepairFrom().ifPresent(saved -> actions.repair(current, saved)));
    }

    void restore() {
        selected().flatMap(ListedTable::bestBackup).ifPresent(actions::restore);
    }

    void undrop() {
        selected().ifPresent(current -> actions.undrop(current.name()));
    }

    void refresh() {
        upToDate.clear();
        showTab();
        selected()
                .filter(ListedTable::isLive)
                .ifPresent(current -> remarks.update(job -> {
                    Session session = context.session(job);
                    return MaskedRows.in(current.name(), session).stream()
                            .flatMap(masked -> remarkOn(masked, session).stream())
                            .toList();
                }));
    }

    private String inWords(TableCoverage coverage) {
        if (coverage.status() == TableCoverage.Status.NOT_NEEDED) {
            return Messages.of("coverage.marked");
        }
        Instant now = clock().instant();
        return coverage.backupWithRows()
                .filter(saved -> !coverage.needsAttention())
                .map(saved -> Words.listed(
                        Messages.of("coverage.protectedBy", saved.backup().name()),
                        Optional.ofNullable(coverage.verifiedAt())
                                .map(time -> Messages.of("coverage.verified", Times.relative(time, now)))
                                .orElse(Messages.of("coverage.notVerified")),
                        Optional.ofNullable(coverage.rehearsedAt())
                                .map(time -> Messages.of("coverage.rehearsed", Times.relative(time, now)))
                                .orElse(Messages.of("coverage.notRehearsed")),
                        coverage.reason()))
                .orElse(coverage.reason());
    }

    private Optional<Remark> remarkOn(MaskedRows masked, Session session) {
        Optional<Long> hidden = masked.count(session);
        String text = hidden.map(rows -> Messages.of("tables.maskedCount", Messages.count("noun.row", rows)))
                .orElse(Messages.of("tables.maskedUncounted"));
        return hidden.equals(Optional.of(0L))
                ? Optional.empty()
                : Optional.of(new Remark(text, actions.undelete(masked.table(), actions.afterwards())));
    }

    private void showTab() {
        selected().ifPresent(current -> {
            TableTab tab = tab(part.get());
            tab.show(current);
            if (upToDate.add(part.get())) {
                tab.read(current);
            }
        });
    }

    private Optional<ListedTable> selected() {
        return Optional.ofNullable(table.getValue());
    }
}
