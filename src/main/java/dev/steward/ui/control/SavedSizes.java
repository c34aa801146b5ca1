package dev.steward.ui.control;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TableView;
import javafx.scene.input.MouseEvent;

/** Remembers the sizes to which the user has dragged splits and columns. Sizes that the layout chose are not saved. */
public final class SavedSizes {
    private static final double PER_MILLE = 1000;

    private final Map<String, List<Long>> saved;

    private SavedSizes(Map<String, List<Long>> saved) {
        this.saved = saved;
    }

    /** The scene's controls read their sizes from {@code saved}, and write changes back to it. */
    public static void keepIn(Map<String, List<Long>> saved, Scene scene) {
        scene.getProperties().put(SavedSizes.class, new SavedSizes(saved));
    }

    static void remember(String key, Object control) {
        if (control instanceof SplitPane split) {
            follow(
                    split,
                    key,
                    () -> split.getDividers().stream()
                            .map(divider -> Math.round(divider.getPosition() * PER_MILLE))
                            .toList(),
                    (index, position) -> split.setDividerPosition(index, position / PER_MILLE));
        } else if (control instanceof TableView<?> table) {
            follow(
                    table,
                    key,
                    () -> table.getColumns().stream()
                            .map(column -> Math.round(column.getWidth()))
                            .toList(),
                    (index, width) -> table.getColumns().get(index).setPrefWidth(width));
        }
    }

    private static void follow(
            Node node, String key, Supplier<List<Long>> current, BiConsumer<Integer, Double> restore) {
        node.sceneProperty().addListener((property, old, scene) -> {
            List<Long> sizes = of(node).map(all -> all.saved.get(key)).orElse(List.of());
            if (sizes.size() == current.get().size() && sizes.stream().allMatch(size -> size >= 0)) {
                for (int index = 0; index < sizes.size(); index++) {
                    restore.accept(index, sizes.get(index).doubleValue());
                }
            }
        });
        var pressed = new AtomicReference<List<Long>>(List.of());
        node.addEventFilter(MouseEvent.MOUSE_PRESSED, event -> pressed.set(current.get()));
        node.addEventFilter(
                MouseEvent.MOUSE_RELEASED,
                event -> of(node).filter(sizes -> !current.get().equals(pressed.get()))
                        .ifPresent(sizes -> sizes.saved.put(key, current.get())));
    }

    private static Optional<SavedSizes> of(Node node) {
        return Optional.ofNullable(node.getScene())
                .map(scene -> (SavedSizes) scene.getProperties().get(SavedSizes.class));
    }
}
