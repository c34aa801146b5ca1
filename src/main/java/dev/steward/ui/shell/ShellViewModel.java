package dev.steward.ui.shell;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.ui.connect.Connector;
import dev.steward.ui.connect.WelcomeViewModel;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.Ticker;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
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
    private final Workbench workbench;
    private final JobRunner jobs;
    private final Dialogs dialogs;
    private final WelcomeViewModel welcome;
    private final JobBarViewModel jobBar;
    private final Menus menus;
    private final ObjectProperty<@Nullable Workspace> workspace = new SimpleObjectProperty<>();
    private final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.OVERVIEW);
    private final BooleanProperty dark = new SimpleBooleanProperty();

    public ShellViewModel(Workbench workbench, JobRunner jobs, Dialogs dialogs, Server.Access access) {
        this.workbench = workbench;
        this.jobs = jobs;
        this.dialogs = dialogs;
        jobBar = new JobBarViewModel(jobs);
        menus = new Menus(this, workbench, jobs, dialogs);
        welcome = new WelcomeViewModel(this, jobs, dialogs, workbench, access);
    }

    public WelcomeViewModel welcome() {
        return welcome;
    }

    public Menus menus() {
        return menus;
    }

    public JobBarViewModel jobBar() {
        return jobBar;
    }

    public ReadOnlyObjectProperty<@Nullable Workspace> workspaceProperty() {
        return workspace;
    }

    public ReadOnlyObjectProperty<Page> pageProperty() {
        return page;
    }

    public BooleanProperty darkProperty() {
        return dark;
    }

    /** The connection cannot be changed under a job. */
    public BooleanExpression busy() {
        return Bindings.isNotEmpty(jobs.running());
    }

    public void goTo(Page next) {
        page.set(next);
        refresh();
    }

    /** Takes what was dropped on the window. False while there is nowhere to show it. */
    public boolean openBackups(Path path) {
        Workspace current = workspace.get();
        if (current != null) {
            page.set(Page.BACKUPS);
            current.backups().repositories().openPath(path);
        }
        return current != null;
    }

    public void refresh() {
        currentScreen().ifPresent(Screen::refresh);
    }

    public void poll() {
        Ticker.advanceTo(workbench.clock().instant());
        Optional.ofNullable(workspace.get()).ifPresent(current -> current.poll(page.get()));
    }

    @Override
    public JobItem connect(
            Destination destination, Server.Access access, Runnable onSuccess, Consumer<Failure> onFailure) {
        String title = destination instanceof Destination.Remote remote
                ? Messages.of("shell.connectTo", remote.settings().address())
                : Messages.of("common.openSandbox");
        return jobs.start(
                title,
                job -> workbench.connectWithGrants(destination, access, job),
                connection -> Messages.of("shell.connected"),
                connection -> {
                    replaceWorkspace(workspaceOn(connection));
                    goTo(Page.OVERVIEW);
                    onSuccess.run();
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
                        failure -> dialogs.showFailure(Messages.of("shell.couldNotReconnect"), failure)));
    }

    public void disconnect() {
        replaceWorkspace(null);
    }

    public void resetSandbox() {
        dialogs.open(new ConfirmViewModel(
                Messages.of("shell.resetSandboxQuestion"),
                Messages.of("shell.everyDatabaseInIt"),
                Messages.of("shell.reset"),
                () -> {
                    Optional<Connection> old = connection();
                    workspace.set(null);
                    jobs.start(
                            Messages.of("shell.resetSandboxTitle"),
                            job -> {
                                old.ifPresent(Connection::close);
                                workbench.sandbox().reset(job);
                                return Destination.SANDBOX;
                            },
                            sandbox -> Messages.of("shell.done"),
                            welcome::connectTo,
                            failure -> dialogs.showFailure(Messages.of("shell.sandboxWasNotReset"), failure));
                }));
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

    Optional<Connection> connection() {
        return Optional.ofNullable(workspace.get()).map(Workspace::connection);
    }

    private Workspace workspaceOn(Connection connection) {
        return new Workspace(
                new ScreenContext(workbench, connection, jobs, dialogs),
                this::goTo,
                tables -> {
                    workspace.set(workspaceOn(connection.withTables(tables)));
                    refresh();
                },
                this::refresh);
    }

    private void replaceWorkspace(@Nullable Workspace next) {
        connection()
                .ifPresent(old -> jobs.read(
                        job -> {
                            old.close();
                            return old;
                        },
                        closed -> {},
                        failure -> dialogs.showFailure(Messages.of("shell.connectionDidNotClose"), failure)));
        workspace.set(next);
    }

    private Optional<Screen> currentScreen() {
        return Optional.ofNullable(workspace.get()).map(current -> current.screen(page.get()));
    }
}
