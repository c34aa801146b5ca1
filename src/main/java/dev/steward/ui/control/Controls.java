package dev.steward.ui.control;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.InvalidationListener;
import javafx.beans.property.Property;
import javafx.beans.value.ObservableValue;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SelectionModel;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.Pane;
import javafx.util.StringConverter;
import org.controlsfx.control.CheckComboBox;
import org.jspecify.annotations.Nullable;

/** Makes the small controls that views build in code. */
public final class Controls {
    private Controls() {}

    public static <T extends Node> T styled(T node, String... styleClasses) {
        node.getStyleClass().addAll(styleClasses);
        return node;
    }

    /** The button looks like the main one while the condition holds. */
    public static void accentWhile(Button button, ObservableValue<Boolean> condition) {
        Observe.forLifeOf(
                button,
                condition,
                main -> button.getStyleClass().setAll(main ? List.of("button", "accent") : List.of("button")));
    }

    /** One line, whose whole text shows on hover if it is cut short. */
    public static Label line(String text, String styleClass) {
        Label label = styled(new Label(text), styleClass);
        Tooltips.whenClipped(label);
        return label;
    }

    /** The title may be a name from the server, so an underscore in it is no mnemonic. */
    public static Button button(String title, Runnable action) {
        var button = new Button(title);
        button.setMnemonicParsing(false);
        button.setOnAction(event -> action.run());
        return button;
    }

    /** Like {@link #button}. */
    public static MenuItem menuItem(String title, Runnable action) {
        var item = new MenuItem(title);
        item.setMnemonicParsing(false);
        item.setOnAction(event -> action.run());
        return item;
    }

    /** Keeps a node for each item in a box, which is hidden while there are none. */
    public static <T> void fill(Pane box, ObservableValue<List<T>> items, Function<T, ? extends Node> node) {
        Observe.forLifeOf(box, items.orElse(List.of()), all -> {
            box.getChildren().setAll(all.stream().map(node).toList());
            Visibility.when(box, !all.isEmpty());
        });
    }

    /** Keeps the node for one value in a box, which is hidden while the value is null. */
    public static <T> void hold(Pane box, ObservableValue<T> value, Function<T, ? extends Node> node) {
        fill(box, value.map(List::of), node);
    }

    /** Keeps the selected tab and the property equal. The values are in the order of the tabs. */
    public static <T> void bindTabs(TabPane tabs, List<T> values, Property<T> chosen) {
        SelectionModel<Tab> selection = tabs.getSelectionModel();
        Observe.forLifeOf(tabs, chosen, value -> selection.select(values.indexOf(value)));
        selection
                .selectedIndexProperty()
                .addListener(index -> chosen.setValue(values.get(selection.getSelectedIndex())));
    }

    /** Offers the choices, and keeps those that are ticked in the property. Other choices clear the ticks. */
    public static <T> void bindTicks(CheckComboBox<T> box, ObservableValue<List<T>> choices, Property<List<T>> ticked) {
        Observe.forLifeOf(box, choices, all -> {
            box.getCheckModel().clearChecks();
            box.getItems().setAll(all);
        });
        ObservableList<T> checked = box.getCheckModel().getCheckedItems();
        checked.addListener((InvalidationListener) changed -> ticked.setValue(List.copyOf(checked)));
        Observe.forLifeOf(box, ticked, wanted -> {
            if (!wanted.equals(checked)) {
                box.getCheckModel().clearChecks();
                wanted.forEach(box.getCheckModel()::check);
            }
        });
    }

    /** One of several buttons of which one is always selected. A second click does not deselect it. */
    public static <T> ToggleButton choice(
            ToggleButton button, ToggleGroup group, T value, ObservableValue<T> chosen, Consumer<T> choose) {
        button.setToggleGroup(group);
        button.setOnAction(event -> {
            button.setSelected(true);
            choose.accept(value);
        });
        Observe.forLifeOf(button, chosen, current -> button.setSelected(value.equals(current)));
        return button;
    }

    public static <T> ToggleButton choice(ToggleButton button, ToggleGroup group, T value, Property<T> chosen) {
        return choice(button, group, value, chosen, chosen::setValue);
    }

    public static void copyToClipboard(String text) {
        Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text));
    }

    /** For values that are only shown, such as the choices of a box that cannot be typed in. */
    public static <T> StringConverter<T> naming(Function<T, String> name) {
        return new StringConverter<>() {
            @Override
            public String toString(@Nullable T choice) {
                return choice == null ? "" : name.apply(choice);
            }

            @Override
            public T fromString(String text) {
                throw new UnsupportedOperationException();
            }
        };
    }
}
