package dev.steward.ui.control;

import dev.steward.ui.model.FocusRequest;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.scene.Node;

/** Carries out a view model's {@link FocusRequest}. */
public final class Focus {
    private Focus() {}

    /** {@code inputOf} brings a field into view, and returns its control. */
    public static <F> void follow(Node view, FocusRequest<F> request, Function<F, Node> inputOf) {
        Observe.forLifeOf(view, request.field(), field -> {
            if (field != null) {
                // Later, because a dialog that closes gives the keyboard back to the control that opened it.
                Platform.runLater(() -> inputOf.apply(field).requestFocus());
            }
        });
    }
}
