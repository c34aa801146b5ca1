package dev.steward.ui.shell;

import dev.steward.ui.control.Controls;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.MenuAction;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.input.KeyCombination;
import javafx.stage.Window;
import javafx.stage.WindowEvent;

/** Draws the {@link Menus}, and their shortcuts. */
public final class MainMenu extends MenuBar {
    void follow(Menus menus) {
        setUseSystemMenuBar(true);
        var quit = new MenuAction(Messages.of("mainMenu.quit"), "Shortcut+Q", this::quit);
        var filter = new MenuAction(Messages.of("mainMenu.filterThisPage"), "Shortcut+F", this::focusFilter);
        Observe.forLifeOf(this, menus.all(), all -> {
            getMenus().setAll(all.stream().map(this::menuOf).toList());
            getMenus().get(0).getItems().addAll(new SeparatorMenuItem(), itemOf(quit));
            getMenus().get(1).getItems().add(1, itemOf(filter));
        });
    }

    private Menu menuOf(Menus.Menu model) {
        var menu = new Menu(model.title());
        for (List<MenuAction> group : model.groups()) {
            if (!menu.getItems().isEmpty()) {
                menu.getItems().add(new SeparatorMenuItem());
            }
            group.forEach(action -> menu.getItems().add(itemOf(action)));
        }
        menu.setDisable(model.groups().isEmpty());
        return menu;
    }

    private MenuItem itemOf(MenuAction action) {
        MenuItem item = Controls.menuItem(action.title(), action.action());
        item.setAccelerator(action.keys().isEmpty() ? null : KeyCombination.valueOf(action.keys()));
        // The bar is disabled under a dialog, but its shortcuts would still fire.
        item.disableProperty().bind(disabledProperty());

        NotGranted.because(action.denial(), item);
        return item;
    }

    private void quit() {
        Window window = getScene().getWindow();
        window.fireEvent(new WindowEvent(window, WindowEvent.WINDOW_CLOSE_REQUEST));
    }

    private void focusFilter() {
        Optional.ofNullable(getScene().lookup(".page .search-field")).ifPresent(Node::requestFocus);
    }
}
