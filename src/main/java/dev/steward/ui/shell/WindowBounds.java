package dev.steward.ui.shell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import javafx.geometry.Dimension2D;
import javafx.geometry.Rectangle2D;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;

/** The stage's size and place, as the user left them and as far as today's screens allow. */
final class WindowBounds {
    private WindowBounds() {}

    static Dimension2D sizeIn(JsonNode saved) {
        Rectangle2D screen =
                screenOf(saved).orElseGet(javafx.stage.Screen::getPrimary).getVisualBounds();
        return new Dimension2D(
                Math.min(Math.max(1100, saved.path("width").asDouble(1440)), screen.getWidth()),
                Math.min(Math.max(640, saved.path("height").asDouble(860)), screen.getHeight() - 40));
    }

    /** Shows the stage, and writes its size and position into {@code saved} when it closes. */
    static void show(Stage stage, ObjectNode saved) {
        Dimension2D size = sizeIn(saved);
        if (screenOf(saved).isPresent()) {
            stage.setX(saved.path("x").asDouble());
            stage.setY(saved.path("y").asDouble());
        }
        stage.show();
        // Under some window managers, a minimum size replaces any size that was not set after it.
        stage.setMinWidth(Math.min(1100, size.getWidth()));
        stage.setMinHeight(Math.min(640, size.getHeight()));
        stage.setWidth(size.getWidth());
        stage.setHeight(size.getHeight());
        stage.setMaximized(saved.path("maximized").asBoolean());
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, event -> {
            saved.put("maximized", stage.isMaximized());
            if (!stage.isMaximized()) {
                saved.put("x", (int) stage.getX())
                        .put("y", (int) stage.getY())
                        .put("width", (int) stage.getWidth())
                        .put("height", (int) stage.getHeight());
            }
        });
    }

    /** The screen on which the saved title bar would be visible, if there still is one. */
    private static Optional<javafx.stage.Screen> screenOf(JsonNode saved) {
        return javafx.stage.Screen.getScreens().stream()
                .filter(screen -> saved.has("x")
                        && screen.getVisualBounds()
                                .contains(
                                        saved.path("x").asDouble() + 100,
                                        saved.path("y").asDouble() + 10))
                .findFirst();
    }
}
