package dev.steward.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.lock.Lock;
import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Fx;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import dev.steward.ui.connect.ConnectContext;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.dialog.FileRequest;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.overview.Finding;
import dev.steward.ui.overview.OverviewViewModel;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import javafx.beans.value.ObservableValue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The screens of one connection together, with no stage. */
class WorkspaceTest implements Dialogs {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    private final List<DialogModel> dialogs = new CopyOnWriteArrayList<>();
    private Workbench workbench;
    private JobRunner jobs;
    private ConnectContext connecting;
    private ShellViewModel shell;

    @BeforeEach
    void createShell(@TempDir Path home) throws TimeoutException {
        Fx.start();
        workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC());
        jobs = new JobRunner(workbench.log(), workbench.clock());
        connecting =
                new ConnectContext(jobs, this, workbench.profiles(), workbench.connections(), Server.Access.READ_WRITE);
        shell = Fx.get(() -> new ShellViewModel(
                connecting,
                workbench.sandbox(),
                workbench.clock(),
                model -> new Menus(model, workbench.log(), home, jobs, this),
                (model, connection) -> new Workspace(workbench, connecting, connection, model)));
    }

    @AfterEach
    void stopJobs() {
        Fx.run(() -> dialogs.forEach(DialogModel::dismiss));
        jobs.shutDown(Duration.ofSeconds(30));
    }

    @Test
    void aRemedyForASecondServerNeverActsOnTheFirst() {
        StateTables elsewhere = scratch.meltano();
        scratch.lock(elsewhere, "second:a", "orphan", 100);
        Workspace first = workspaceOn(TestServers.main(), new StateTables(scratch.database("first"), "state"));
        var own = new ScreenContext(first.connection(), jobs, this, workbench.clock(), (on, then) -> RemedyOffers.NONE);
        var tasks = new TaskDialogs(
                new PlanReviews(own, workbench.plans(), workbench.undo(), workbench.history(), Map::of),
                workbench.serverRestorer(),
                (LocksViewModel) first.screen(Page.LOCKS),
                first.backups(),
                shell);
        RemedyOffers second = tasks.on(own.on(connection(TestServers.main(), elsewhere)), () -> {});

        Fx.run(second.offersFor(Remedy.of("", Action.CLEAR_LOCKS)).get(0).action());

        var locks = (LocksViewModel) ((PageSheetViewModel) dialogs.get(0)).screen;
        assertThat(Fx.loaded(locks.all())).extracting(Lock::stateId).containsExactly("second:a");
        Remedy ofTheWindow = Remedy.of("", Action.STEWARD_BACKUP, Action.NAME_STATE_TABLES);
        assertThat(second.offersFor(ofTheWindow)).isEmpty();
        assertThat(tasks.on(own, () -> {}).offersFor(ofTheWindow)).hasSize(2);
    }

    @Test
    void theStateCardIsFineOnlyOnceTheStatesAreChecked() throws IOException {
        StateTables tables = scratch.meltano();
        scratch.state(tables, "prod:a", "{\"singer_state\": {\"bookmarks\": {\"users\": {\"id\": 7}}}}", null);
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.hold("isValidJSON(");
            Workspace workspace = workspaceOn(proxy.settings(), tables);
            ObservableValue<Finding> card = Fx.get(overviewOf(workspace)::onState);
            Fx.run(workspace.screen(Page.STATE)::refresh);
            Fx.waitUntil(() -> card.getValue().headline().equals("1 state"));
            Finding.Level meanwhile = Fx.get(card::getValue).level();
            proxy.release();
            assertThat(meanwhile).isEqualTo(Finding.Level.UNKNOWN);
            Fx.waitUntil(() -> card.getValue().level() == Finding.Level.FINE);

            proxy.rewrite("isValidJSON(", "broken(");
            Fx.run(workspace.screen(Page.STATE)::refresh);

            Fx.waitUntil(() -> card.getValue().explanation().contains("could not be checked"));
            assertThat(Fx.get(card::getValue).level()).isEqualTo(Finding.Level.UNKNOWN);
        }
    }

    @Test
    void aLostConnectionAddsNoAlerts() throws IOException {
        Workspace workspace;
        try (var proxy = new FaultyProxy(TestServers.main())) {
            workspace = workspaceOn(proxy.settings(), scratch.meltano());
        }
        OverviewViewModel overview = overviewOf(workspace);

        Fx.run(overview::refresh);

        Fx.waitUntil(() -> !workspace.answering().getValue());
        Waiting.eventually()
                .during(Duration.ofMillis(500))
                .until(() -> Fx.get(() -> overview.alerts().getValue().isEmpty()));
    }

    private static OverviewViewModel overviewOf(Workspace workspace) {
        return (OverviewViewModel) workspace.screen(Page.OVERVIEW);
    }

    private Workspace workspaceOn(ConnectionSettings settings, StateTables tables) {
        Connection connection = connection(settings, tables);
        return Fx.get(() -> new Workspace(workbench, connecting, connection, shell));
    }

    private Connection connection(ConnectionSettings settings, StateTables tables) {
        return new Connection(new Destination.Remote(settings, tables), scratch.connect(settings), tables);
    }

    @Override
    public void open(DialogModel dialog) {
        dialogs.add(dialog);
    }

    @Override
    public Optional<Path> choose(FileRequest request) {
        return Optional.empty();
    }

    @Override
    public void copy(String text) {
        throw new AssertionError("Nothing is copied here");
    }
}
