package dev.steward.ui.control;

import dev.steward.ui.model.FocusRequest;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

/** Where the keyboard goes. */
public final class Focus {
    private Focus() {}

    /** {@code inputOf} brings a field into view, and returns its control. */
    public static <F> void follow(Node view, FocusRequest<F> request, Function<F, Node> inputOf) {
        Observe.forLifeOf(view, request.field(), field -> {
            if (field != null) {
                // Later, because a dialog that closes gives the keyboard back to the control that opened it.
                Platform.runLater(() -> {
                    // What lies in a split pane is no part of the scene until that has its skin.
                    Optional.ofNullable(view.getScene())
                            .ifPresent(scene -> scene.getRoot().applyCss());
                    give(inputOf.apply(field));
                });
            }
        });
    }

    /** Now, or as soon as the control has joined the scene. */
    public static void give(Node control) {
        if (control.getScene() != null) {
            control.requestFocus();
        } else {
            Observe.once(control, control.sceneProperty().isNotNull(), () -> Platform.runLater(control::requestFocus));
        }
    }

    /** Takes the key before the control sees it. */
    public static void onKey(Node control, KeyCode code, Runnable action) {
        control.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == code) {
                key.consume();
                action.run();
            }
        });
    }

    /** A list swallows Enter, so no default button would get it. A button inside the area keeps the key for itself. */
    public static void pressOnEnter(Node area, Supplier<ButtonBase> button) {
        area.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER && !(key.getTarget() instanceof ButtonBase)) {
                key.consume();
                button.get().fire();
            }
        });
    }
}
