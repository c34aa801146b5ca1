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

    public static Parent of(Object viewModel) {
        Class<?> type = viewModel.getClass();
        String stem = type.getSimpleName().replaceFirst("ViewModel$", "");
        var loader = new FXMLLoader(type.getResource(stem + ".fxml"), Messages.BUNDLE);
        loader.setControllerFactory(view -> construct(view, viewModel));
        try {
            Parent view = loader.load();
            view.getProperties().put(Views.class, loader.getNamespace());
            loader.getNamespace().forEach((id, control) -> SavedSizes.remember(stem + "." + id, control));
            return view;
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

    @SuppressWarnings("unchecked")
    private static View<Object> construct(Class<?> type, Object viewModel) {
        try {
            var constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            var view = (View<Object>) constructor.newInstance();
            view.model = viewModel;
            return view;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
