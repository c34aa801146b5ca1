package dev.steward.ui.control;

import static java.util.Objects.requireNonNull;

import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.geometry.Bounds;
import javafx.scene.Parent;
import javafx.scene.control.Control;
import javafx.scene.control.MenuItem;
import javafx.scene.control.Tooltip;
import javafx.scene.input.MouseEvent;

/** Disables what the user's grants do not allow, and says why. An empty reason denies nothing. */
public final class Denied {
    private Denied() {}

    /** Call it last: it outranks whatever else would enable the controls. */
    public static void because(String reason, Control... controls) {
        for (Control control : reason.isEmpty() ? List.<Control>of() : List.of(controls)) {
            control.disableProperty().unbind();
            control.setDisable(true);
            control.setAccessibleHelp(reason);
            explainOnHover(control, Tips.of(reason));
        }
    }

    public static void because(String reason, MenuItem... items) {
        for (MenuItem item : reason.isEmpty() ? List.<MenuItem>of() : List.of(items)) {
            item.disableProperty().unbind();
            item.setDisable(true);
            item.setText(Messages.of("denied.notGranted", item.getText()));
        }
    }

    /** A disabled control gets no mouse events, so its parent watches for it. */
    private static void explainOnHover(Control control, Tooltip tip) {
        Parent parent = requireNonNull(control.getParent());
        parent.addEventFilter(MouseEvent.ANY, mouse -> {
            Bounds place = control.localToScreen(control.getLayoutBounds());
            if (place == null
                    || !control.isVisible()
                    || mouse.getEventType() == MouseEvent.MOUSE_EXITED
                    || !place.contains(mouse.getScreenX(), mouse.getScreenY())) {
                tip.hide();
            } else if (!tip.isShowing()) {
                tip.show(parent, place.getMinX(), place.getMaxY() + 4);
            }
        });
    }
}
