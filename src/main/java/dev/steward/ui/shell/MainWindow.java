package dev.steward.ui.shell;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Watch;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.screen.Page;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.time.Duration;
import java.util.HashMap;
import java.util.function.Predicate;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.geometry.Rectangle2D;
import javafx.scene.Scene;
import javafx.scene.input.DragEvent;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.BorderPane;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** Puts the shell on a stage. */
public final class MainWindow {
    private static final javafx.util.Duration POLL_INTERVAL = javafx.util.Duration.seconds(2);
    private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(20);

    private final Stage stage;
    private final JobRunner jobs = new JobRunner();
    private final Sheets sheets;
    private final ShellViewModel model;

    public MainWindow(Stage stage, Workbench workbench, Server.Access access, FileChoosers choosers) {
        this.stage = stage;
        sheets = new Sheets(choosers);
        model = new ShellViewModel(workbench, jobs, sheets, access);
    }

    /** With no destination, it stays on the welcome page. */
    public void show(@Nullable Destination destination) {
        var root = new BorderPane(sheets.over(Views.of(model)));
        root.setBottom(Views.of(model.jobBar()));
        root.getStyleClass().add("shell");
        Rectangle2D screen = javafx.stage.Screen.getPrimary().getVisualBounds();
        double width = Math.min(1440, screen.getWidth());
        double height = Math.min(860, screen.getHeight() - 40);
        var scene = new Scene(root, width, height);
        Theme.install(scene, model.darkProperty());
        addShortcuts(scene);
        acceptDrops(scene);
        sheets.leaveOnEscape(scene);

        stage.setScene(scene);

        stage.getIcons().setAll(Theme.icons());
        stage.titleProperty()
                .bind(model.workspaceProperty()
                        .map(workspace -> workspace.connection().name() + " - Steward")
                        .orElse("Steward"));
        stage.setOnCloseRequest(request -> {
            request.consume();
            Runnable close = () -> model.requestClose(stage::hide);
            if (sheets.holdUnsavedWork()) {
                sheets.open(new ConfirmViewModel(
                        "Quit and discard your edit?", "It has not been saved.", "Discard", close));
            } else {
                close.run();
            }
        });
        pollWhileVisible();
        if (destination != null) {
            model.welcome().connectTo(destination);
        }
        stage.show();
        // Under some window managers, a minimum size replaces any size that was not set after it.
        stage.setMinWidth(Math.min(1100, width));
        stage.setMinHeight(Math.min(640, height));
        stage.setWidth(width);
        stage.setHeight(height);
        WarmUp.start(scene);
    }

    /** The last resort, for an exception on the JavaFX thread. */
    void showBug(Throwable thrown) {
        sheets.showFailure("Something went wrong", Failure.from(thrown));
    }

    /** Stops all work and closes the connection. Not for the JavaFX thread. */
    public void cleanUp() {
        jobs.shutDown(CLEAN_UP_PATIENCE);
        model.connection().ifPresent(Connection::close);
    }

    private void addShortcuts(Scene scene) {
        var shortcuts = new HashMap<KeyCombination, Runnable>();
        shortcuts.put(KeyCombination.valueOf("F5"), model::refresh);
        int digit = 1;
        for (Page page : Page.values()) {
            shortcuts.put(KeyCombination.valueOf("Shortcut+" + digit++), () -> model.goTo(page));
        }
        shortcuts.forEach((keys, action) -> scene.getAccelerators().put(keys, () -> {
            if (!sheets.isAnyOpen()) {
                action.run();
            }
        }));
    }

    private void acceptDrops(Scene scene) {
        Predicate<DragEvent> welcome = drag -> drag.getDragboard().getFiles().size() == 1
                && !sheets.isAnyOpen()
                && model.workspaceProperty().get() != null;
        scene.setOnDragOver(drag -> {
            if (welcome.test(drag)) {
                drag.acceptTransferModes(TransferMode.COPY);
            }
        });
        scene.setOnDragDropped(drag -> drag.setDropCompleted(welcome.test(drag)
                && model.openBackups(drag.getDragboard().getFiles().get(0).toPath())));
    }

    private void pollWhileVisible() {
        var polling = new Timeline(new KeyFrame(POLL_INTERVAL, tick -> model.poll()));
        polling.setCycleCount(Animation.INDEFINITE);
        Watch.forLifeOf(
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
