package dev.steward.ui.shell;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.NamedRepository;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.backups.RepositoryContext;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.connect.ConnectContext;
import dev.steward.ui.connect.ConnectionStatusViewModel;
import dev.steward.ui.ingest.IngestViewModel;
import dev.steward.ui.journal.JournalViewModel;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.overview.Alerts;
import dev.steward.ui.overview.OverviewViewModel;
import dev.steward.ui.overview.ProtectionViewModel;
import dev.steward.ui.overview.TableAlerts;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.restore.RestoreWizard;
import dev.steward.ui.schedule.ScheduleContext;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.screen.Tasks;
import dev.steward.ui.state.StateViewModel;
import dev.steward.ui.tables.TableListing;
import dev.steward.ui.tables.TablesViewModel;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Workbench;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;

/** Builds the screens of one connection, and hands each view model the features that it needs. */
public final class Workspace {
    /** On a page that shows no locks, only the count in the navigation needs them, so they are read less often. */
    private static final int POLLS_PER_BACKGROUND_READ = 5;

    final ConnectionStatusViewModel status;
    final Map<Page, Screen> screens = new EnumMap<>(Page.class);

    private final Connection connection;
    private final LocksViewModel locks;
    private final BackupsViewModel backups;
    private final TableListing listing;
    private final Tasks tasks;
    private int polls;

    Workspace(Workbench workbench, ConnectContext connecting, Connection connection, ShellViewModel shell) {
        this.connection = connection;
        var context = new ScreenContext(
                connection, connecting.jobs(), connecting.dialogs(), workbench.clock(), this::tasksOn);
        var reviews =
                new PlanReviews(context, workbench.plans(), workbench.undo(), workbench.history(), this::repositories);

        status = new ConnectionStatusViewModel(context.jobs(), connection.server(), shell::refresh);
        locks = new LocksViewModel(reviews);
        var wizard = new RestoreWizard(reviews, workbench::planRestore, workbench.repairs(), connecting);
        backups = new BackupsViewModel(
                new RepositoryContext(
                        workbench.places(),
                        workbench.profiles(),
                        workbench.environment(),
                        workbench.sandbox().backups(),
                        workbench.checks(),
                        workbench.schedules()),
                workbench.backups(),
                wizard,
                workbench.serverRestorer(),
                new ScheduleContext(
                        workbench.schedules(), workbench.scheduleRunner(), workbench::installer, workbench.profiles()));
        tasks = new TaskDialogs(reviews, workbench.serverRestorer(), locks, backups, shell);
        var state = new StateViewModel(reviews, locks, shell::useTables);
        var ingest = new IngestViewModel(reviews);
        listing = new TableListing(
                context, workbench.coverage(), workbench.schedules(), backups.repositories(), backups::newBackupOf);
        var tables = new TablesViewModel(wizard, listing);
        var protection = new ProtectionViewModel(
                context,
                listing,
                () -> {
                    shell.goTo(Page.TABLES);
                    tables.revealUnprotected();
                },
                schedule -> {
                    backups.schedules().select(schedule);
                    shell.goTo(Page.BACKUPS);
                });
        var overview = new OverviewViewModel(
                context,
                workbench.sandbox(),
                state,
                locks,
                backups,
                ingest,
                status.outage().isNull(),
                Stream.of(Alerts.Kind.values())
                        .map(kind -> new Alerts(reviews, kind))
                        .toList(),
                new TableAlerts(context, tables, shell::goTo),
                protection,
                shell::goTo);
        screens.put(Page.OVERVIEW, overview);
        screens.put(Page.TABLES, tables);
        screens.put(Page.STATE, state);
        screens.put(Page.LOCKS, locks);
        screens.put(Page.BACKUPS, backups);
        screens.put(Page.INGEST, ingest);
        screens.put(Page.JOURNAL, new JournalViewModel(reviews));
    }

    public Connection connection() {
        return connection;
    }

    public Screen screen(Page page) {
        return requireNonNull(screens.get(page));
    }

    BackupsViewModel backups() {
        return backups;
    }

    void poll(Page page) {
        boolean backgroundRead = ++polls % POLLS_PER_BACKGROUND_READ == 0;
        if (status.poll() && (screen(page).showsLocks() || backgroundRead)) {
            locks.poll();
        }
        if (backgroundRead) {
            backups.schedules().poll();
        }
    }

    ObservableValue<Long> unprotectedTables() {
        return listing.unprotected();
    }

    ObservableValue<Boolean> answering() {
        return status.outage().isNull();
    }

    ObservableValue<Long> blockingLocks() {
        return locks.count(LockStatus.BLOCKING);
    }

    /** "ClickHouse 26.7 · admin" */
    String summary() {
        return Messages.of(
                "workspace.clickhouse",
                connection.server().info().release(),
                connection.server().info().user());
    }

    private Map<NamedRepository, BackupSource> repositories() {
        return listing.searchedRepositories();
    }

    /** The screens need the tasks, and the tasks need some of the screens. */
    private RemedyOffers tasksOn(ScreenContext context, Runnable afterwards) {
        return tasks.on(context, afterwards);
    }
}
