package dev.steward.benchmark;

import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.TestServers;
import dev.steward.ui.shell.MainWindow;
import dev.steward.workbench.Workbench;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;

/** The real window, with a watch on its thread: a hold is how long a trivial task waits for it, garbage collection included. */
final class TimedWindow {
    private static final Duration BETWEEN_ACTIONS = Duration.ofMillis(600);

    private final Bench bench;
    private final AtomicLong longestHold = new AtomicLong();

    private Stage stage;

    TimedWindow(Bench bench) {
        this.bench = bench;
        Platform.startup(() -> {});
        var watch = new Thread(() -> {
            while (true) {
                long start = System.nanoTime();
                onFx(() -> true);
                longestHold.accumulateAndGet(System.nanoTime() - start, Math::max);
                LockSupport.parkNanos(2_000_000);
            }
        });
        watch.setDaemon(true);
        watch.start();
    }

    void open() {
        Workbench workbench = bench.workbench();

        stage = onFx(() -> {
            var opened = new Stage();
            new MainWindow(
                            opened,
                            workbench,
                            workbench.layout().read(),
                            Server.Access.READ_WRITE,
                            request -> Optional.empty())
                    .show(null);

            return opened;
        });
        // A person takes longer to find the button.
        Job.unwatched().sleep(Duration.ofSeconds(3));
    }

    void fillInConnection() {
        ConnectionSettings server = bench.engine.settings();
        click("#toServer");
        type("#host", TestServers.uriOf(server));
        type("#password", server.password().reveal());
    }

    void connect() {
        click("#connect");
        await("#concerns", VBox.class, concerns -> !concerns.getChildren().isEmpty());
    }

    /** Returns the seconds until rows are laid out. */
    double showState() {
        long start = System.nanoTime();
        Platform.runLater(() -> find("#navState", ToggleButton.class).fire());
        await(() -> stage.getScene().lookup("#stateTable .table-row-cell:filled") != null);
        return (System.nanoTime() - start) / 1e9;
    }

    void measure(String what, Runnable actions) {
        longestHold.set(0);
        actions.run();
        Job.unwatched().sleep(BETWEEN_ACTIONS);
        Bench.report("Window: longest hold while " + what, longestHold.get() / 1e6, "ms");
    }

    void act(Runnable action) {
        onFx(() -> {
            action.run();
            return true;
        });
        Job.unwatched().sleep(BETWEEN_ACTIONS);
    }

    void click(String selector) {
        act(() -> find(selector, ButtonBase.class).fire());
    }

    /** Sets each text in turn. */
    void type(String selector, String... texts) {
        Stream.of(texts)
                .forEach(text -> act(() -> find(selector, TextField.class).setText(text)));
    }

    void closeDialog() {
        act(() -> stage.getScene().getRoot().lookupAll("#dismiss").stream()
                .filter(button -> !button.isDisabled())
                .findFirst()
                .ifPresent(button -> ((Button) button).fire()));
    }

    void await(Supplier<Boolean> condition) {
        while (!onFx(condition)) {
            Job.unwatched().pause();
        }
    }

    <T> void await(String selector, Class<T> type, Predicate<T> condition) {
        await(() -> Optional.ofNullable(find(selector, type)).filter(condition).isPresent());
    }

    <T> T find(String selector, Class<T> type) {
        Supplier<T> lookup = () -> type.cast(stage.getScene().lookup(selector));
        return Platform.isFxApplicationThread() ? lookup.get() : onFx(lookup);
    }

    private static <T> T onFx(Supplier<T> reading) {
        return CompletableFuture.supplyAsync(reading, Platform::runLater).join();
    }
}
