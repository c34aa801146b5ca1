package dev.steward.ui.shell;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.meltano.StateTables;
import dev.steward.sandbox.Sandbox;
import dev.steward.ui.command.Command;
import dev.steward.ui.connect.ConnectContext;
import dev.steward.ui.connect.Connector;
import dev.steward.ui.connect.WelcomeViewModel;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Frames;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.Ticker;
import dev.steward.ui.screen.Page;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Connections;
import dev.steward.workbench.Destination;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** Which connection and which page the window shows, and when it may close. */
public final class ShellViewModel implements Connector {
    final WelcomeViewModel welcome;
    final Menus menus;
    final JobBarViewModel jobBar;
    final BooleanProperty dark = new SimpleBooleanProperty();

    private final Connections connections;
    private final Sandbox sandbox;
    private final Clock clock;
    private final BiFunction<ShellViewModel, Connection, Workspace> workspaces;
    private final JobRunner jobs;
    private final Dialogs dialogs;
    private final ObjectProperty<@Nullable Workspace> workspace = new SimpleObjectProperty<>();
    private final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.OVERVIEW);

    ShellViewModel(
            ConnectContext context,
            Sandbox sandbox,
            Clock clock,
            Function<ShellViewModel, Menus> menus,
            BiFunction<ShellViewModel, Connection, Workspace> workspaces) {
        this.sandbox = sandbox;
        this.clock = clock;
        this.workspaces = workspaces;
        connections = context.connections();
        jobs = context.jobs();
        dialogs = context.dialogs();
        jobBar = new JobBarViewModel(jobs);
        this.menus = menus.apply(this);
        welcome = new WelcomeViewModel(context, this);
    }

    public ReadOnlyObjectProperty<@Nullable Workspace> workspaceProperty() {
        return workspace;
    }

    public ReadOnlyObjectProperty<Page> pageProperty() {
        return page;
    }

    /** Whether a job is running. The connection cannot be changed meanwhile. */
    public BooleanExpression busy() {
        return Bindings.isNotEmpty(jobs.running());
    }

    public void goTo(Page next) {
        page.set(next);
        refresh();
    }

    /** Opens a folder or a tarball that was dropped on the window. Returns false if there is no connection. */
    public boolean openBackups(Path path) {
        Workspace current = workspace.get();
        if (current != null) {
            current.backups().repositories().openPath(path);
            goTo(Page.BACKUPS);
        }
        return current != null;
    }

    public void refresh() {
        workspace().ifPresent(current -> current.screen(page.get()).refresh());
    }

    public void poll() {
        Ticker.advanceTo(clock.instant());
        workspace().ifPresent(current -> current.poll(page.get()));
    }

    @Override
    public JobItem connect(
            Destination destination, Server.Access access, Runnable onSuccess, Consumer<Failure> onFailure) {
        String title = destination instanceof Destination.Remote remote
                ? Messages.of("shell.connectTo", remote.settings().address())
                : Messages.of("common.openSandbox");
        return jobs.start(
                title,
                job -> connections.connectWithGrants(destination, access, job),
                connection -> Messages.of("shell.connected"),
                connection -> {
                    Workspace next = workspaces.apply(this, connection);
                    // Building the screens and showing the first of them are too much for one frame.
                    Frames.afterNext(() -> {
                        replaceWorkspace(next);
                        goTo(Page.OVERVIEW);
                        onSuccess.run();
                    });
                },
                onFailure);
    }

    public void openSandbox() {
        disconnect();
        welcome.connectTo(Destination.SANDBOX);
    }

    public void reconnect() {
        connection()
                .ifPresent(old -> connect(
                        old.destination(),
                        old.server().access(),
                        () -> {},
                        dialogs.showing(Messages.of("shell.couldNotReconnect"))));
    }

    public void disconnect() {
        replaceWorkspace(null);
    }

    public void resetSandbox() {
        var question = new ConfirmViewModel(
                Messages.of("shell.resetSandboxQuestion"),
                Messages.of("shell.everyDatabaseInIt"),
                Messages.of("shell.reset"),
                this::startReset);
        dialogs.open(question.runs(() -> Command.of("sandbox reset")));
    }

    private void startReset() {
        Optional<Connection> old = connection();
        workspace.set(null);
        jobs.start(
                Messages.of("shell.resetSandboxTitle"),
                job -> {
                    old.ifPresent(Connection::close);
                    sandbox.reset(job);
                    return Destination.SANDBOX;
                },
                destination -> Messages.of("shell.done"),
                welcome::connectTo,
                dialogs.showing(Messages.of("shell.sandboxWasNotReset")));
    }

    /** Closes at once if nothing is running; otherwise asks first. */
    public void requestClose(Runnable close) {
        if (jobs.running().isEmpty()) {
            close.run();
            return;
        }
        String running = jobs.running().stream().map(JobItem::title).collect(joining("; "));
        dialogs.open(new ConfirmViewModel(
                Messages.of("shell.quitWhileWorkIs"),
                Messages.of("shell.stillRunningQuittingCancels", running),
                Messages.of("shell.stopAndQuit"),
                close));
    }

    Optional<Workspace> workspace() {
        return Optional.ofNullable(workspace.get());
    }

    Optional<Connection> connection() {
        return workspace().map(Workspace::connection);
    }

    /** Shows the same server with other Meltano tables. */
    void useTables(StateTables tables) {
        connection().ifPresent(open -> workspace.set(workspaces.apply(this, open.withTables(tables))));
        refresh();
    }

    private void replaceWorkspace(@Nullable Workspace next) {
        connection()
                .ifPresent(old -> jobs.run(
                        job -> old.close(), () -> {}, dialogs.showing(Messages.of("shell.connectionDidNotClose"))));
        workspace.set(next);
    }
}
