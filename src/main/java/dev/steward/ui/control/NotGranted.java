package dev.steward.ui.control;

import static java.util.Objects.requireNonNull;

import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.event.EventHandler;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Control;
import javafx.scene.control.MenuItem;
import javafx.scene.control.Tooltip;
import javafx.scene.input.MouseEvent;
import org.jspecify.annotations.Nullable;

/** Disables what the user's grants do not allow, and says why. An empty reason denies nothing. */
public final class NotGranted {
    private NotGranted() {}

    /** Call it after the controls are bound, because it removes their binding of {@code disable}. */
    public static void because(String reason, Control... controls) {
        for (Control control : reason.isEmpty() ? List.<Control>of() : List.of(controls)) {
            control.disableProperty().unbind();
            control.setDisable(true);
            control.setAccessibleHelp(reason);
            requireNonNull(control.getParent()).addEventFilter(MouseEvent.ANY, explaining(() -> control, reason));
        }
    }

    public static void because(String reason, MenuItem... items) {
        for (MenuItem item : reason.isEmpty() ? List.<MenuItem>of() : List.of(items)) {
            item.disableProperty().unbind();
            item.setDisable(true);
            item.setText(Messages.of("denied.notGranted", item.getText()));
            EventHandler<MouseEvent> hover = explaining(item::getStyleableNode, reason);
            Consumer<@Nullable ContextMenu> watch =
                    popup -> Optional.ofNullable(popup).ifPresent(menu -> menu.addEventFilter(MouseEvent.ANY, hover));
            watch.accept(item.getParentPopup());
            item.parentPopupProperty().addListener((property, old, popup) -> watch.accept(popup));
        }
    }

    /** A disabled control gets no mouse events, so its parent shows the tooltip for it. */
    private static EventHandler<MouseEvent> explaining(Supplier<@Nullable Node> drawn, String reason) {
        Tooltip tip = Tooltips.of(reason);
        return mouse -> {
            Node control = drawn.get();
            Bounds place =
                    control == null || !control.isVisible() ? null : control.localToScreen(control.getLayoutBounds());
            if (control == null
                    || place == null
                    || mouse.getEventType() == MouseEvent.MOUSE_EXITED
                    || !place.contains(mouse.getScreenX(), mouse.getScreenY())) {
                tip.hide();
            } else if (!tip.isShowing()) {
                tip.show(control, place.getMinX(), place.getMaxY() + 4);
            }
        };
    }
}
