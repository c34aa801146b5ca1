package dev.steward.ui.ingest;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.RowCounts;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.health.ScanResult;
import dev.steward.ingest.health.Scanner;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.job.Work;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** The CDC tables and their checks. Each check is a job of its own, and only a few run at a time. */
public final class CdcChecks extends ConnectedModel {
    private final Loadable<List<CdcTable>> tables = loadable();
    private final ObjectProperty<List<CdcRow>> rows = new SimpleObjectProperty<>(List.of());
    private final Map<TableName, ScanResult> outcomes = new HashMap<>();
    private final Set<TableName> queue = new LinkedHashSet<>();
    private final Map<TableName, JobItem> running = new HashMap<>();

    CdcChecks(ScreenContext context) {
        super(context);
        tables.onChange(current -> publish());
    }

    /** Reads the system tables, and no row. */
    public void refresh() {
        tables.update(job -> CdcTables.all(context.session(job)));
    }

    public Loadable<List<CdcTable>> tables() {
        return tables;
    }

    public ObservableValue<List<CdcRow>> rows() {
        return rows;
    }

    public ObservableValue<Boolean> busy() {
        return rows.map(all -> all.stream().anyMatch(row -> row.phase() != CdcRow.Phase.IDLE));
    }

    /** Checks the small tables first, so that results come early. */
    public void start(List<CdcRow> chosen) {
        chosen.stream()
                .sorted(Comparator.comparingLong(row -> row.table().size().rows()))
                .map(CdcRow::name)
                .filter(name -> !running.containsKey(name))
                .forEach(queue::add);
        proceed();
    }

    public void cancel(List<CdcRow> chosen) {
        for (CdcRow row : chosen) {
            queue.remove(row.name());
            jobOf(row).ifPresent(JobItem::cancel);
        }
        publish();
    }

    /** The rows and bytes that a check of these tables reads. */
    public static String costOf(List<CdcRow> chosen) {
        List<CdcTable.Size> sizes =
                chosen.stream().map(row -> row.table().size()).toList();
        long rows = sizes.stream().mapToLong(CdcTable.Size::rows).sum();
        long bytes = sizes.stream().mapToLong(CdcTable.Size::scanned).sum();
        return Messages.of("checks.about", Messages.count("noun.row", rows), Amounts.bytes(bytes));
    }

    Optional<JobItem> jobOf(CdcRow row) {
        return Optional.ofNullable(running.get(row.name()));
    }

    private void proceed() {
        while (running.size() < ScanLimits.TABLES_AT_ONCE && !queue.isEmpty()) {
            TableName name = queue.iterator().next();
            queue.remove(name);
            running.put(name, check(name));
        }
        publish();
    }

    private JobItem check(TableName name) {
        Work<Health> scan = job -> {
            Session session = context.session(job);
            return new Scanner(session, ScanLimits.DEFAULT).scan(CdcTables.named(name, session));
        };
        Consumer<Health> passed = health -> ended(name, table -> new ScanResult(health.table(), health, null));
        Consumer<Failure> failed = why ->
                ended(name, table -> why instanceof Cancelled ? outcomeOf(table) : new ScanResult(table, null, why));
        return jobs.start(Messages.of("checks.check", name), scan, CdcChecks::summaryOf, passed, failed);
    }

    private void ended(TableName name, Function<CdcTable, ScanResult> outcome) {
        running.remove(name);
        tables.get().orElse(List.of()).stream()
                .filter(table -> table.name().equals(name))
                .forEach(table -> outcomes.put(name, outcome.apply(table)));
        proceed();
        if (running.isEmpty()) {
            refresh();
        }
    }

    private void publish() {
        rows.set(tables.get().orElse(List.of()).stream()
                .map(table -> new CdcRow(
                        outcomeOf(table),
                        running.containsKey(table.name())
                                ? CdcRow.Phase.RUNNING
                                : queue.contains(table.name()) ? CdcRow.Phase.QUEUED : CdcRow.Phase.IDLE))
                .toList());
    }

    /** The figures of a table that has been replaced or altered since are not shown. */
    private ScanResult outcomeOf(CdcTable table) {
        ScanResult known = outcomes.get(table.name());
        return known != null && known.table().isDefinedAs(table)
                ? new ScanResult(table, known.health(), known.failure())
                : new ScanResult(table, null, null);
    }

    private static String summaryOf(Health health) {
        return Messages.count("noun.row", health.total().rows())
                + (health.hasKeys() ? Messages.of("checks.distinct", health.formatted(RowCounts::keys)) : ".");
    }
}
