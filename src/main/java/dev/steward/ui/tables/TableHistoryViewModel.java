package dev.steward.ui.tables;

import static java.util.stream.Collectors.toMap;

import dev.steward.activity.ListedTable;
import dev.steward.activity.SavedTable;
import dev.steward.activity.Statement;
import dev.steward.activity.Statements;
import dev.steward.activity.TableHistory;
import dev.steward.activity.TableHistory.Event;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.protect.coverage.CheckLog;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A table's backups and statements, and how its row count has changed. */
final class TableHistoryViewModel extends ConnectedModel implements TableTab {
    private static final int MOST_CHARTED = 40;

    /** The rows that the table had at one time. */
    record Point(Instant time, long rows, String source) {}

    final Loadable<Statements> statements = loadable();
    final SelectableRows<Event> events =
            new SelectableRows<>(event -> event instanceof TableHistory.Changed changed ? changed.statement() : event);

    private final TableActions actions;
    private final Loadable<Map<SavedTable, CheckLog.Checks>> checks = loadable();
    private final Loadable<Optional<Point>> liveRows = loadable();
    private final Loadable<Map<SavedTable, Long>> savedRows = loadable();
    private @Nullable ListedTable table;

    TableHistoryViewModel(TableActions actions) {
        super(actions.context());
        this.actions = actions;
        statements.onChange(current -> showEvents());
    }

    @Override
    public void show(ListedTable current) {
        boolean sameBackups = table != null && table.backups().equals(current.backups());
        table = current;
        showEvents();
        if (!sameBackups) {
            Map<SavedTable, Long> known = savedRows.get().orElse(Map.of());
            savedRows.update(job -> count(current.backups(), known, job));
            readChecks(current);
        }
    }

    @Override
    public void read(ListedTable current) {
        readChecks(current);
        statements.update(job -> Statements.of(current.name(), context.session(job)));
        liveRows.update(job -> TableHistory.liveRows(current.name(), context.session(job))
                .map(rows -> new Point(clock().instant(), rows, Messages.of("tableHistory.liveTable"))));
    }

    @Override
    public void clear() {
        table = null;
        statements.clear();
        liveRows.clear();
        savedRows.clear();
        checks.clear();
    }

    /** Oldest first. */
    ObservableValue<List<Point>> points() {
        return Bindings.createObjectBinding(
                () -> Stream.concat(
                                savedRows.get().orElse(Map.of()).entrySet().stream()
                                        .map(saved -> new Point(
                                                saved.getKey().time(),
                                                saved.getValue(),
                                                saved.getKey().backup().name())),
                                liveRows.get().flatMap(point -> point).stream())
                        .sorted(Comparator.comparing(Point::time))
                        .toList(),
                savedRows.valueProperty(),
                liveRows.valueProperty());
    }

    /** Without the name of the table's database, to leave room for what the statement did. */
    String summaryOf(Statement statement) {
        if (statement.isStewards()) {
            return Messages.of("tableHistory.stewards");
        }
        String summary = statement.summary();
        if (table == null || !statement.targets().tables().equals(List.of(table.name()))) {
            return summary;
        }
        TableName name = table.name();
        return summary.replace(" " + name + " ", " " + TableName.readable(name.table()) + " ");
    }

    ObservableValue<@Nullable Map<SavedTable, CheckLog.Checks>> checks() {
        return checks.valueProperty();
    }

    /** Whether the backup holds this very table, and how its checks ended. */
    String remarksOn(SavedTable saved) {
        Optional<CheckLog.Checks> done = checks.get().map(all -> all.get(saved));
        return Words.listed(
                table == null
                        ? ""
                        : !saved.name().equals(table.name())
                                ? Messages.of("tableHistory.formerName", saved.name())
                                : table.isAnotherTableIn(saved) ? Messages.of("tableHistory.otherUuid") : "",
                done.flatMap(CheckLog.Checks::verified)
                        .map(check -> check.ok()
                                ? Messages.of("coverage.verified", ago(check))
                                : Messages.of("coverage.failedVerification"))
                        .orElse(""),
                done.flatMap(all -> all.rehearsalOf(saved.name()))
                        .map(check -> check.ok()
                                ? Messages.of("coverage.rehearsed", ago(check))
                                : Messages.of("coverage.failedRehearsal"))
                        .orElse(""));
    }

    Optional<Long> rowsIn(SavedTable saved) {
        return savedRows
                .get()
                .map(counts -> counts.get(saved))
                .or(() -> Optional.of(saved.item().rows()).filter(rows -> rows >= 0));
    }

    /** The selected backup, or the last backup before the selected statement. */
    ObservableValue<@Nullable SavedTable> backup() {
        return events.selectedProperty()
                .map(event -> event instanceof TableHistory.Changed changed
                        ? changed.backupBefore()
                        : ((TableHistory.Saved) event).table());
    }

    ObservableValue<String> hint() {
        return events.selectedProperty().map(event -> {
            if (event instanceof TableHistory.Changed changed) {
                SavedTable before = changed.backupBefore();
                return before == null
                        ? Messages.of("tableHistory.noBackupBefore")
                        : Messages.of(
                                "tableHistory.backupBefore", before.backup().name());
            }
            return Times.exact(event.time());
        });
    }

    ObservableValue<Boolean> repairable() {
        return backup().map(saved -> table != null && table.canBeRepairedFrom(saved))
                .orElse(false);
    }

    void repair() {
        SavedTable saved = backup().getValue();
        if (table != null && saved != null) {
            actions.repair(table, saved);
        }
    }

    void restore() {
        Optional.ofNullable(backup().getValue()).ifPresent(actions::restore);
    }

    void showStatement() {
        if (events.selectedProperty().get() instanceof TableHistory.Changed changed) {
            Statement statement = changed.statement();
            context.open(new FullTextViewModel(
                    Messages.of("tableHistory.statement"),
                    Words.listed(Times.exact(statement.startedAt()), statement.user()),
                    statement.text(),
                    true));
        }
    }

    private String ago(CheckLog.Check check) {
        return Times.relative(check.at(), clock().instant());
    }

    private void readChecks(ListedTable current) {
        TableListing listing = actions.listing();
        checks.update(job -> current.backups().stream()
                .flatMap(saved -> listing.checksOf(saved).map(done -> Map.entry(saved, done)).stream())
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, (one, same) -> one)));
    }

    private void showEvents() {
        Statements read = statements.get().orElse(null);
        events.setRowsFollowingNewest(
                table == null || read == null
                        ? List.of()
                        : TableHistory.of(table, read.all()).events());
    }

    private static Map<SavedTable, Long> count(List<SavedTable> backups, Map<SavedTable, Long> known, Job job) {
        var counts = new HashMap<SavedTable, Long>();
        for (SavedTable saved :
                backups.stream().filter(SavedTable::hasRows).limit(MOST_CHARTED).toList()) {
            try {
                Optional.ofNullable(known.get(saved))
                        .or(() -> saved.countRows(job))
                        .ifPresent(rows -> counts.put(saved, rows));
            } catch (Failure unreadable) {
                // The list shows the backup as not counted.
                job.throwIfCancelled();
            }
        }
        return counts;
    }
}
