package dev.steward.ui.overview;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.activity.Activity;
import dev.steward.activity.DetachedPart;
import dev.steward.activity.Disk;
import dev.steward.activity.MaskedRows;
import dev.steward.activity.Statement;
import dev.steward.activity.TableMutation;
import dev.steward.clickhouse.Session;
import dev.steward.meltano.StateTables;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.overview.Alerts.Alert;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.tables.TableDetailViewModel.Part;
import dev.steward.ui.tables.TablesViewModel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Failing mutations, broken parts, nearly full disks, and deleted rows that are still on disk. */
public final class TableAlerts extends ConnectedModel {
    private static final int MOST_OF_A_KIND = 3;

    private final TablesViewModel tables;
    private final Consumer<Page> navigate;
    private final Loadable<List<Alert>> alerts = loadable();

    /** Read apart, because it scans rows and must not hold up the other alerts. */
    private final Loadable<List<Alert>> deleted = loadable();

    public TableAlerts(ScreenContext context, TablesViewModel tables, Consumer<Page> navigate) {
        super(context);
        this.tables = tables;
        this.navigate = navigate;
    }

    List<AlertSource> sources() {
        return List.of(
                new AlertSource(alerts, Messages.of("tableAlerts.faultsUnread")),
                new AlertSource(deleted, Messages.of("tableAlerts.deletedUnread")));
    }

    void refresh() {
        StateTables meltano = context.connection().tables();
        alerts.update(job -> {
            Activity activity = Activity.ofAll(meltano, context.session(job));
            return Stream.of(
                            activity.disks().stream().filter(Disk::isNearlyFull).map(TableAlerts::alertOn),
                            few(byTable(activity.failingMutations(), TableMutation::table), this::alertOnMutations),
                            few(byTable(activity.brokenParts(), DetachedPart::table), this::alertOnParts),
                            // An alert on a missing grant would never go away.
                            activity.faults().stream().map(fault -> new Alert(fault, List.of())))
                    .flatMap(some -> some)
                    .toList();
        });
        deleted.update(job -> {
            Session session = context.session(job);
            var open = new ArrayList<MaskedRows>();
            for (MaskedRows masked : Activity.ofAll(meltano, session).masked()) {
                // Only the tables that get a line of their own are scanned.
                if (open.size() >= MOST_OF_A_KIND || !masked.areBack(session)) {
                    open.add(masked);
                }
            }
            return few(open, rows -> alertOn(rows, session)).toList();
        });
    }

    private static Alert alertOn(Disk disk) {
        return new Alert(
                Messages.of("tableAlerts.disk", disk.name(), disk.percentUsed(), Amounts.bytes(disk.freeBytes())),
                List.of());
    }

    private Alert alertOnMutations(List<TableMutation> failing) {
        TableMutation oldest = failing.get(failing.size() - 1);
        return new Alert(
                Messages.of("tableAlerts.mutation", oldest.table(), Statement.summaryOf(oldest.statement())),
                List.of(linkTo(Messages.of("tableAlerts.showMutation"), oldest.table(), Part.UNDER_WAY)));
    }

    private Alert alertOnParts(List<DetachedPart> broken) {
        TableName table = broken.get(0).table();
        return new Alert(
                Messages.of("tableAlerts.broken", Messages.count("noun.part", broken.size()), table),
                List.of(linkTo(Messages.of("tableAlerts.showParts"), table, Part.UNDER_WAY)));
    }

    private Alert alertOn(MaskedRows masked, Session session) {
        String latest = masked.latestDelete(session)
                .map(delete ->
                        Messages.of("tableAlerts.latestDelete", Times.exact(delete.startedAt()), delete.summary()))
                .orElse("");
        return new Alert(
                Messages.of("tableAlerts.masked", masked.table(), latest).strip(),
                List.of(
                        linkTo(Messages.of("tableAlerts.showHistory"), masked.table(), Part.HISTORY),
                        tables.undeleteOffer(masked.table(), this::refresh)));
    }

    private <T> Stream<Alert> few(List<T> findings, Function<T, Alert> alert) {
        int more = findings.size() - MOST_OF_A_KIND;
        return Stream.concat(
                findings.stream().limit(MOST_OF_A_KIND).map(alert),
                more <= 0
                        ? Stream.empty()
                        : Stream.of(new Alert(
                                Messages.of("tableAlerts.more", Messages.count("noun.table", more)),
                                List.of(new RemedyOffers.Offer(
                                        Messages.of("tableAlerts.showTables"), () -> navigate.accept(Page.TABLES))))));
    }

    private RemedyOffers.Offer linkTo(String title, TableName table, Part part) {
        return new RemedyOffers.Offer(title, () -> show(table, part));
    }

    void show(TableName table, Part part) {
        navigate.accept(Page.TABLES);
        tables.reveal(table, part);
    }

    private static <T> List<List<T>> byTable(List<T> findings, Function<T, TableName> table) {
        return List.copyOf(findings.stream()
                .collect(groupingBy(table, LinkedHashMap::new, Collectors.toList()))
                .values());
    }
}
