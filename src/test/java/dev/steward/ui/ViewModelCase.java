package dev.steward.ui;

import dev.steward.app.Wiring;
import dev.steward.clickhouse.Server;
import dev.steward.diagnostics.Log;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.Fx;
import dev.steward.testing.MemoryKeychain;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import dev.steward.ui.command.Pasted;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.dialog.FileRequest;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** View models on a real server, with no stage. */
abstract class ViewModelCase implements Dialogs {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @TempDir
    Path home;

    Workbench workbench;
    JobRunner jobs;
    StateTables tables;
    Path picked;

    private final Deque<DialogModel> dialogs = new ConcurrentLinkedDeque<>();
    private final List<Connection> connections = new ArrayList<>();

    @BeforeEach
    void startToolkit() throws TimeoutException {
        Fx.start();
        jobs = new JobRunner(new Log(home.resolve("logs")), Clock.systemUTC());
        workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC());
        tables = scratch.meltano();
    }

    @AfterEach
    void stopJobs() {
        jobs.shutDown(Duration.ofSeconds(30));
        connections.forEach(Connection::close);
    }

    ScreenContext context() {
        return context(TestServers.main(), Server.Access.READ_WRITE);
    }

    ScreenContext context(ConnectionSettings settings, Server.Access access) {

        Connection connection =
                workbench.connections().connect(new Destination.Remote(settings, tables), access, Job.unwatched());
        connections.add(connection);
        return new ScreenContext(connection, jobs, this, workbench.clock(), (on, afterwards) -> RemedyOffers.NONE);
    }

    PlanReviews reviews(ScreenContext context) {
        return new PlanReviews(context, workbench.plans(), workbench.undo(), workbench.history(), Map::of);
    }

    Pasted pasted() {
        return new Pasted(TestServers.environment(home), new MemoryKeychain());
    }

    /** The newest dialog, once it is of this type. */
    <T extends DialogModel> T dialog(Class<T> type) {
        Waiting.eventually().until(() -> type.isInstance(dialogs.peekLast()));
        return type.cast(dialogs.removeLast());
    }

    PlanViewModel.Phase applyAndWait(PlanViewModel review) {
        Fx.loaded(review.plan());
        Fx.run(review::apply);
        Fx.waitUntil(() -> review.phaseProperty().get() != PlanViewModel.Phase.RUNNING);
        return Fx.get(review.phaseProperty()::get);
    }

    @Override
    public void open(DialogModel dialog) {
        dialogs.add(dialog);
    }

    @Override
    public Optional<Path> choose(FileRequest request) {
        return Optional.ofNullable(picked);
    }

    @Override
    public void copy(String text) {
        throw new AssertionError("No view model test expects to copy");
    }
}
