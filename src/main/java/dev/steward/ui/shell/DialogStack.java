package dev.steward.ui.shell;

import static java.util.Objects.requireNonNullElse;

import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Views;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.dialog.FileRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.event.EventHandler;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;

/** Dialogs as sheets over the window's content. The job bar lies outside, and stays within reach. */
final class DialogStack implements Dialogs {
    private final StackPane layers = new StackPane();
    private final List<DialogModel> open = new ArrayList<>();
    private final FileChoosers choosers;
    private final CommandCopier commands;

    DialogStack(FileChoosers choosers, CommandCopier commands) {
        this.commands = commands;
        this.choosers = choosers;
        layers.setMinSize(0, 0);
    }

    /** The content with room for the sheets above it. */
    Parent over(Node content) {
        layers.getChildren().add(0, content);
        return layers;
    }

    @Override
    public void open(DialogModel dialog) {
        var sheet = (Pane) Views.of(dialog);
        sheet.setUserData(dialog);
        commands.addTo(sheet, dialog, this);
        Views.buttonIn(sheet, "dismiss").setOnAction(event -> dialog.dismiss());
        sheet.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        var scrim = Controls.styled(new StackPane(sheet), "scrim");

        open.add(dialog);
        Optional<Node> focused = Optional.ofNullable(layers.getScene().getFocusOwner());
        dialog.closedProperty().addListener((property, old, closed) -> {
            open.remove(dialog);
            layers.getChildren().remove(scrim);
            enableTopLayerOnly();
            giveEnterBack();
            focused.ifPresent(Node::requestFocus);
        });
        layers.getChildren().add(scrim);
        enableTopLayerOnly();
        // What lies in a tab is no part of the scene until the tabs have their skin.
        sheet.applyCss();
        requireNonNullElse(sheet.lookup(".first-focus"), sheet).requestFocus();
    }

    @Override
    public Optional<Path> choose(FileRequest request) {
        return choosers.choose(request);
    }

    @Override
    public void copy(String text) {
        Controls.copyToClipboard(text);
    }

    /**
     * Listens on the scene, because the control that had the focus may be gone. Lists and tables would swallow the
     * key, so a filter catches it for them.
     */
    void leaveOnEscape(Scene scene) {
        EventHandler<KeyEvent> leave = key -> {
            if (key.getCode() == KeyCode.ESCAPE && isAnyOpen()) {
                open.get(open.size() - 1).dismiss();
                key.consume();
            }
        };
        scene.addEventHandler(KeyEvent.KEY_PRESSED, leave);
        scene.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getTarget() instanceof ListView || key.getTarget() instanceof TableView) {
                leave.handle(key);
            }
        });
    }

    boolean isAnyOpen() {
        return !open.isEmpty();
    }

    boolean holdUnsavedWork() {
        return open.stream().anyMatch(DialogModel::hasUnsavedWork);
    }

    /** A scene has one default button. A sheet that closes leaves none, so the button beneath is registered again. */
    private void giveEnterBack() {
        for (Node node :
                layers.getChildren().get(layers.getChildren().size() - 1).lookupAll(".button")) {
            if (node instanceof Button button && button.isDefaultButton()) {
                button.setDefaultButton(false);
                button.setDefaultButton(true);
            }
        }
    }

    /** Keeps the mouse and the keyboard inside the newest sheet, and hides the earlier sheets. */
    private void enableTopLayerOnly() {
        List<Node> all = layers.getChildren();
        for (int index = 0; index < all.size(); index++) {
            boolean top = index == all.size() - 1;
            all.get(index).setDisable(!top);
            all.get(index).setVisible(top || index == 0);
        }
    }
}
