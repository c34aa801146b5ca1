package dev.steward.ui.control;

import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Labeled;
import javafx.scene.control.Tab;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;

/** Shows and hides nodes. A hidden node also gives up its place in the layout. */
public final class Visibility {
    private Visibility() {}

    /** A condition that holds null is false. */
    public static void when(Node node, ObservableValue<Boolean> condition) {
        node.visibleProperty().bind(condition.orElse(false));
        node.managedProperty().bind(node.visibleProperty());
    }

    public static void when(Node node, boolean condition) {
        node.setVisible(condition);
        node.setManaged(condition);
    }

    public static void whenPresent(Node node, ObservableValue<?> value) {
        when(node, value.map(any -> true));
    }

    public static void whenAny(Node node, ObservableValue<? extends Collection<?>> items) {
        when(node, items.map(all -> !all.isEmpty()));
    }

    /** Binds a label's text, and hides the label while there is none. */
    public static void text(Labeled label, ObservableValue<String> text) {
        label.textProperty().bind(text.orElse(""));
        when(label, label.textProperty().isNotEmpty());
    }

    /** Keeps the tab's content out of the scene until the tab is first selected. */
    public static void onceSelected(Tab tab) {
        Node content = tab.getContent();
        tab.setContent(null);
        tab.setOnSelectionChanged(event -> tab.setContent(content));
    }

    /** Like {@link #when}, but keeps the node out of the scene until it is first shown. Its parent must be a pane. */
    public static void onceShown(Node node, ObservableValue<Boolean> condition) {
        var parent = (Pane) node.getParent();
        List<Node> siblings = parent.getChildren();
        var standIn = new Region();
        when(standIn, false);
        when(node, condition);
        siblings.set(siblings.indexOf(node), standIn);
        Observe.once(parent, node.visibleProperty(), () -> siblings.set(siblings.indexOf(standIn), node));
    }

    /** Makes the node, and adds it, only once the condition holds. A hidden node would be built and styled all the same. */
    public static void onceNeeded(Pane parent, ObservableValue<Boolean> condition, Supplier<Node> making) {
        Observe.once(parent, condition, () -> {
            Node node = making.get();
            when(node, condition);
            parent.getChildren().add(node);
        });
    }
}
