package dev.steward.ui.shell;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import dev.steward.ui.control.Observe;
import java.util.List;
import java.util.stream.Stream;
import javafx.application.Application;
import javafx.beans.value.ObservableValue;
import javafx.css.PseudoClass;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.scene.text.Font;

/**
 * The window's look: AtlantaFX's Primer theme, Steward's stylesheets, and bundled fonts that are the same on every
 * desktop.
 */
final class Theme {
    private static final List<String> FONTS =
            List.of("inter/Inter-Regular.otf", "inter/Inter-SemiBold.otf", "jetbrains_mono/JetBrainsMono-Regular.ttf");
    private static final PseudoClass DARK = PseudoClass.getPseudoClass("dark");

    private Theme() {}

    static void install(Scene scene, ObservableValue<Boolean> dark) {
        FONTS.forEach(font -> Font.loadFont(resource("/com/formdev/flatlaf/fonts/" + font), 13));
        scene.getStylesheets().addAll(resource("theme.css"), resource("controls.css"), resource("screens.css"));
        Observe.forLifeOf(scene.getRoot(), dark, isDark -> {
            Application.setUserAgentStylesheet(
                    (isDark ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheet());
            scene.getRoot().pseudoClassStateChanged(DARK, isDark);
        });
    }

    static List<Image> icons() {
        return Stream.of(32, 64, 256)
                .map(size -> new Image(resource("/dev/steward/ui/icons/steward-" + size + ".png")))
                .toList();
    }

    private static String resource(String name) {
        return requireNonNull(Theme.class.getResource(name), name).toExternalForm();
    }
}
