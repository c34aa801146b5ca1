package dev.steward.testing;

import dev.steward.ui.jobs.Loadable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javafx.application.Platform;
import org.testfx.api.FxToolkit;

/** The JavaFX thread, for tests. If the toolkit cannot start, they fail. */
public final class Fx {
    private Fx() {}

    public static void start() throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        Platform.setImplicitExit(false);
    }

    public static <T> T get(Supplier<T> reading) {
        return CompletableFuture.supplyAsync(reading, Platform::runLater).join();
    }

    public static void run(Runnable action) {
        CompletableFuture.runAsync(action, Platform::runLater).join();
    }

    public static void waitUntil(Supplier<Boolean> condition) {
        Waiting.eventually().until(() -> get(condition));
    }

    public static <T> T loaded(Loadable<T> source) {
        waitUntil(() -> !source.loadingProperty().get());
        return get(() -> source.get()
                .orElseThrow(() -> new AssertionError(source.failureProperty().get())));
    }
}
