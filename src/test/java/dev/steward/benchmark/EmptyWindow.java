package dev.steward.benchmark;

import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.control.Label;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;

/** The floor of {@link StartBenchmark}. With an argument, it closes by itself. */
public final class EmptyWindow {
    private EmptyWindow() {}

    public static void main(String[] arguments) throws InterruptedException {
        Platform.startup(() -> {
            var stage = new Stage();
            stage.setScene(new Scene(new StackPane(new Label("Empty")), 1440, 860));
            stage.show();
        });
        if (arguments.length > 0) {
            Thread.sleep(3000);
            System.exit(0);
        }
    }
}
