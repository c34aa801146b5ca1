package dev.steward.ui.control;

import static java.util.Objects.requireNonNull;

import dev.steward.ui.model.Messages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Stream;
import javafx.fxml.FXMLLoader;
import javafx.scene.Parent;
import javafx.scene.control.ButtonBase;

/** Makes the view of a view model: {@code LocksViewModel} gets {@code Locks.fxml}, whose controller is {@code LocksView}. */
public final class Views {
    private Views() {}

    /** A layout with no view behind it, such as "connect/Connect". */
    public static Parent unbound(String layout) {
        var loader = new FXMLLoader(Views.class.getResource("/dev/steward/ui/" + layout + ".fxml"), Messages.BUNDLE);
        loader.setControllerFactory(view -> new Object());
        return load(loader);
    }

    public static Parent of(Object viewModel) {
        Class<?> type = viewModel.getClass();
        String stem = type.getSimpleName().replaceFirst("ViewModel$", "");
        var loader = new FXMLLoader(type.getResource(stem + ".fxml"), Messages.BUNDLE);
        loader.setControllerFactory(Views::construct);
        Parent layout = load(loader);
        Map<String, Object> controls = loader.getNamespace();
        View<Object> view = loader.getController();
        view.model = viewModel;
        view.bindControls();
        layout.getProperties().put(Views.class, controls);
        controls.forEach((id, control) -> SavedSizes.remember(stem + "." + id, control));
        return layout;
    }

    private static Parent load(FXMLLoader loader) {
        try {
            return loader.load();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** By its {@code fx:id}. A lookup would miss one that has not joined the scene yet. */
    public static ButtonBase buttonIn(Parent view, String id) {
        return (ButtonBase) requireNonNull(
                ((Map<?, ?>) requireNonNull(view.getProperties().get(Views.class))).get(id), id);
    }

    public static ButtonBase[] buttonsIn(Parent view, String... ids) {
        return Stream.of(ids).map(id -> buttonIn(view, id)).toArray(ButtonBase[]::new);
    }

    private static Object construct(Class<?> type) {
        try {
            var constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
