package dev.steward.ui.shell;

import static java.util.Objects.requireNonNull;

import dev.steward.meltano.StateTables;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.connect.LinkViewModel;
import dev.steward.ui.ingest.IngestViewModel;
import dev.steward.ui.journal.JournalViewModel;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.overview.OverviewViewModel;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.state.StateViewModel;
import dev.steward.workbench.Connection;
import java.util.Map;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;

/** The screens of one connection. */
public final class Workspace {
    /** Where no lock is in view, only the count in the navigation needs them. */
    private static final int POLLS_PER_BACKGROUND_READ = 5;

    private final Connection connection;
    private final LinkViewModel link;
    private final LocksViewModel locks;
    private final BackupsViewModel backups;
    private final Map<Page, Screen> screens;
    private int polls;

    Workspace(ScreenContext context, Consumer<Page> navigate, Consumer<StateTables> useTables, Runnable refresh) {
        connection = context.connection();
        link = new LinkViewModel(context.jobs(), connection.server(), refresh);
        locks = new LocksViewModel(context);
        var state = new StateViewModel(context, locks, useTables);
        backups = new BackupsViewModel(context);
        var ingest = new IngestViewModel(context);
        screens = Map.of(
                Page.OVERVIEW,
                new OverviewViewModel(context, state, locks, backups, ingest, navigate),
                Page.STATE,
                state,
                Page.LOCKS,
                locks,
                Page.BACKUPS,
                backups,
                Page.INGEST,
                ingest,
                Page.JOURNAL,
                new JournalViewModel(context));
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
        if (link.poll() && (screen(page).showsLocks() || ++polls % POLLS_PER_BACKGROUND_READ == 0)) {
            locks.poll();
        }
    }

    LinkViewModel link() {
        return link;
    }

    ObservableValue<Boolean> answering() {
        return link.outage().isNull();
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
}
