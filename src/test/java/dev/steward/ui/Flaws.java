package dev.steward.ui;

import java.util.stream.Stream;
import javafx.scene.AccessibleAttribute;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Control;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import javafx.scene.text.Text;

/** What no screen may have: a control that a screen reader cannot name, or a button or heading that is cut short. */
final class Flaws {
    private Flaws() {}

    static Stream<String> of(Node node) {
        if (node instanceof Control && node.isFocusTraversable() && !isNamed(node)) {
            return Stream.of(node + " has no accessible name");
        }
        boolean mustFit = (node instanceof ButtonBase && !(node instanceof MenuButton))
                || (node.getParent() != null && node.getParent().getStyleClass().contains("column-header"));
        return mustFit
                        && node instanceof Labeled label
                        && label.lookup(".text") instanceof Text drawn
                        && drawn.getText().endsWith("...")
                        && !label.getText().endsWith("...")
                ? Stream.of("\"" + label.getText() + "\" is cut short")
                : Stream.empty();
    }

    private static boolean isNamed(Node node) {
        return node.queryAccessibleAttribute(AccessibleAttribute.LABELED_BY) != null
                || Stream.of(node.getAccessibleText(), node instanceof Labeled label ? label.getText() : null)
                        .anyMatch(name -> name != null && !name.isBlank());
    }
}
