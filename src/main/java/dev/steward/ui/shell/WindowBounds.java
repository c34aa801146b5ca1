package dev.steward.ui.shell;

import static java.util.Objects.requireNonNullElse;

import dev.steward.workbench.WindowLayout.Bounds;
import java.util.Optional;
import javafx.geometry.Dimension2D;
import javafx.geometry.Rectangle2D;
import javafx.stage.Screen;
import javafx.stage.Stage;

/** The stage's size and place, as the user left them and as far as today's screens allow. */
final class WindowBounds {
    private WindowBounds() {}

    static Dimension2D sizeIn(Bounds saved) {
        Rectangle2D screen = screenOf(saved).orElseGet(Screen::getPrimary).getVisualBounds();
        return new Dimension2D(
                Math.min(Math.max(1100, requireNonNullElse(saved.width(), 1440L).doubleValue()), screen.getWidth()),
                Math.min(
                        Math.max(640, requireNonNullElse(saved.height(), 860L).doubleValue()),
                        screen.getHeight() - 40));
    }

    static void show(Stage stage, Bounds saved) {
        Dimension2D size = sizeIn(saved);
        if (saved.x() != null && saved.y() != null && screenOf(saved).isPresent()) {
            stage.setX(saved.x().doubleValue());
            stage.setY(saved.y().doubleValue());
        }
        stage.show();
        // Under some window managers, a minimum size replaces any size that was not set after it.
        stage.setMinWidth(Math.min(1100, size.getWidth()));
        stage.setMinHeight(Math.min(640, size.getHeight()));
        stage.setWidth(size.getWidth());
        stage.setHeight(size.getHeight());
        stage.setMaximized(saved.maximized());
    }

    /** A maximized stage keeps the earlier place and size. */
    static Bounds of(Stage stage, Bounds earlier) {
        return stage.isMaximized()
                ? new Bounds(earlier.x(), earlier.y(), earlier.width(), earlier.height(), true)
                : new Bounds(
                        (long) stage.getX(),
                        (long) stage.getY(),
                        (long) stage.getWidth(),
                        (long) stage.getHeight(),
                        false);
    }

    /** The screen on which the saved title bar would be visible, if there still is one. */
    private static Optional<Screen> screenOf(Bounds saved) {
        Long x = saved.x();
        Long y = saved.y();
        return Screen.getScreens().stream()
                .filter(screen ->
                        x != null && y != null && screen.getVisualBounds().contains(x + 100.0, y + 10.0))
                .findFirst();
    }
}
