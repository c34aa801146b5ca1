package dev.steward.ui.shell;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Server;
import dev.steward.desktop.DesktopNotice;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Parallel;
import dev.steward.ui.command.CommandWriter;
import dev.steward.ui.connect.ConnectContext;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.SavedSizes;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Views;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.dialog.FailureViewModel;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Profiles;
import dev.steward.workbench.WindowLayout;
import dev.steward.workbench.Workbench;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.PauseTransition;
import javafx.animation.Timeline;
import javafx.geometry.Dimension2D;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.input.DragEvent;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import org.controlsfx.control.NotificationPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Puts the shell on a stage. */
public final class MainWindow {
    static final javafx.util.Duration POLL_INTERVAL = javafx.util.Duration.seconds(2);
    private static final javafx.util.Duration NOTICE_TIME = javafx.util.Duration.seconds(8);
    private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(20);

    private final Stage stage;
    private final Workbench workbench;
    private final JobRunner jobs;
    private final Map<String, List<Long>> sizes;
    private final DialogStack dialogs;
    private final ShellViewModel model;
    private WindowLayout.Bounds bounds;
    private @Nullable ObjectNode lastConnection;
    private @Nullable DialogModel bugDialog;

    public MainWindow(
            Stage stage, Workbench workbench, WindowLayout layout, Server.Access access, FileChoosers choosers) {
        this.stage = stage;
        this.workbench = workbench;
        jobs = new JobRunner(workbench.log(), workbench.clock());
        bounds = layout.bounds();
        lastConnection = layout.last();
        sizes = new HashMap<>(layout.sizes());
        dialogs = new DialogStack(
                choosers,
                new CommandCopier(
                        jobs, new CommandWriter(workbench.profiles(), workbench.places(), workbench.environment())));
        var connecting = new ConnectContext(jobs, dialogs, workbench.profiles(), workbench.connections(), access);
        model = new ShellViewModel(
                connecting,
                workbench.sandbox(),
                workbench.clock(),
                shell -> new Menus(shell, workbench.log(), workbench.journal().folder(), jobs, dialogs),
                (shell, connection) -> new Workspace(workbench, connecting, connection, shell));
        model.dark.set(layout.dark());
    }

    /** With no destination, it stays on the welcome page. */
    public void show(@Nullable Destination destination) {
        var page = new StackPane(Views.of(model));
        var root = new BorderPane(dialogs.over(page));
        root.setBottom(Views.of(model.jobBar));
        root.getStyleClass().add("shell");

        Dimension2D size = WindowBounds.sizeIn(bounds);
        var whole = new StackPane(root);
        var scene = new Scene(whole, size.getWidth(), size.getHeight());

        Theme.install(scene, model.dark);
        SavedSizes.keepIn(sizes, scene);
        rememberConnections(root);
        new TableMenus(jobs, dialogs).install(scene);
        jobs.lastLongJobProperty().addListener((property, old, ended) -> {
            if (!dialogs.isAnyOpen()) {
                announce(ended.title() + ": " + ended.messageProperty().get(), JobLine.iconOf(ended), page);
            }
            notifyDesktop(
                    ended.statusProperty().get() == JobItem.Status.DONE
                            ? Messages.of("desktopNotice.stewardDone")
                            : Messages.of("desktopNotice.stewardFailed"),
                    ended.title());
        });
        Observe.forLifeOf(
                page,
                model.workspaceProperty()
                        .flatMap(workspace -> workspace.backups().schedules().alert()),
                news -> {
                    if (news != null) {
                        announce(news, new Icon(Feather.ALERT_OCTAGON, Tone.DANGER), page);
                        notifyDesktop(Messages.of("desktopNotice.scheduleNeedsAttention"), news);
                    }
                });
        acceptDrops(scene);
        dialogs.leaveOnEscape(scene);

        stage.setScene(scene);

        stage.getIcons().setAll(Theme.icons());
        stage.titleProperty()
                .bind(model.workspaceProperty()
                        .map(workspace -> Messages.of(
                                "mainWindow.steward", workspace.connection().name()))
                        .orElse(Messages.of("mainWindow.stewardTitle")));
        stage.setOnCloseRequest(request -> {
            request.consume();
            Runnable close = () -> model.requestClose(stage::hide);
            if (dialogs.holdUnsavedWork()) {
                dialogs.open(new ConfirmViewModel(
                        Messages.of("mainWindow.quitAndDiscardYour"),
                        Messages.of("mainWindow.itHasNotBeen"),
                        Messages.of("common.discard"),
                        close));
            } else {
                close.run();
            }
        });
        pollWhileVisible();
        if (destination != null) {
            model.welcome.connectTo(destination);
        }
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, event -> bounds = WindowBounds.of(stage, bounds));
        WindowBounds.show(stage, bounds);
        WarmUp.start(whole);
    }

    /**
     * Shows an exception that nothing has caught. Only one such dialog is open at a time, because the exception may
     * repeat with each frame.
     */
    public void showBug(Throwable thrown) {
        if (bugDialog == null || bugDialog.closedProperty().get()) {
            Failure bug = Failure.from(thrown);
            jobs.logBug(bug);
            bugDialog = new FailureViewModel(
                    Messages.of("mainWindow.somethingWentWrong"), bug, RemedyOffers.NONE, model.menus::copyDiagnostics);
            dialogs.open(bugDialog);
        }
    }

    /** Stops all work and closes the connection. Not for the JavaFX thread. */
    public void cleanUp() {
        jobs.shutDown(CLEAN_UP_PATIENCE);
        model.connection().ifPresent(Connection::close);
        try {
            workbench.layout().write(new WindowLayout(bounds, model.dark.get(), lastConnection, sizes));
        } catch (FileFailure unwritable) {
            workbench.log().failure("Saving the window's layout", unwritable);
        }
    }

    /** For a user who has turned to another window. */
    private void notifyDesktop(String heading, String text) {
        if (!stage.isFocused()) {
            var notice = new DesktopNotice(workbench.environment());
            Parallel.onOwnThread(() -> notice.show(heading, text));
        }
    }

    /** Shows a message for some seconds. The bar is made only now, so it costs nothing at the start. */
    private static void announce(String message, Node icon, StackPane page) {
        var notice = new NotificationPane();
        notice.setShowFromTop(false);
        notice.setFocusTraversable(false);
        // It lies over the whole page, and only its bar takes clicks.
        notice.setMaxSize(Double.MAX_VALUE, Double.MAX_VALUE);
        notice.setPickOnBounds(false);
        notice.setOnHidden(event -> page.getChildren().remove(notice));
        page.getChildren().add(notice);
        notice.applyCss();
        notice.show(message, icon);
        var stay = new PauseTransition(NOTICE_TIME);
        stay.setOnFinished(event -> notice.hide());
        stay.play();
    }

    private void rememberConnections(Node root) {
        Observe.forLifeOf(root, model.workspaceProperty(), workspace -> {
            if (workspace != null) {
                lastConnection = Profiles.remembering(workspace.connection().destination());
            }
            Optional.ofNullable(lastConnection).ifPresent(model.welcome::offerAgain);
        });
    }

    private void acceptDrops(Scene scene) {
        Predicate<DragEvent> acceptable = drag -> drag.getDragboard().getFiles().size() == 1
                && !dialogs.isAnyOpen()
                && model.workspaceProperty().get() != null;
        scene.setOnDragOver(drag -> {
            if (acceptable.test(drag)) {
                drag.acceptTransferModes(TransferMode.COPY);
            }
        });
        scene.setOnDragDropped(drag -> drag.setDropCompleted(acceptable.test(drag)
                && model.openBackups(drag.getDragboard().getFiles().get(0).toPath())));
    }

    private void pollWhileVisible() {
        var polling = new Timeline(new KeyFrame(POLL_INTERVAL, tick -> model.poll()));
        polling.setCycleCount(Animation.INDEFINITE);
        Observe.forLifeOf(
                stage.getScene().getRoot(),
                stage.showingProperty().and(stage.iconifiedProperty().not()),
                visible -> {
                    if (visible) {
                        polling.play();
                    } else {
                        polling.stop();
                    }
                });
    }
}
