package dev.steward.ui.control;

import dev.steward.ui.model.Frames;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;

/** Follows a value on behalf of a node. */
public final class Observe {
    private Observe() {}

    /**
     * Acts on the value now and at each change. The value holds the node only weakly, so a view that has been closed is
     * not kept alive by a view model that lives on.
     */
    public static <T> void forLifeOf(Node node, ObservableValue<T> value, Consumer<T> action) {
        var mirror = new SimpleObjectProperty<T>();
        mirror.bind(value);
        node.getProperties().put(new Object(), mirror);
        mirror.addListener((property, old, current) -> action.accept(current));
        action.accept(mirror.get());
    }

    /** Acts the first time that the condition holds, which may be now. */
    public static void once(Node node, ObservableValue<Boolean> condition, Runnable action) {
        var done = new AtomicBoolean();
        forLifeOf(node, condition, holds -> {
            if (holds && !done.getAndSet(true)) {
                action.run();
            }
        });
    }

    /** Like {@link #once}, but waits until the node has been drawn, so that the two do not share a frame. */
    public static void onceDrawn(Node node, ObservableValue<Boolean> condition, Runnable action) {
        once(node, node.sceneProperty().flatMap(scene -> condition).orElse(false), () -> Frames.afterNext(action));
    }
}
