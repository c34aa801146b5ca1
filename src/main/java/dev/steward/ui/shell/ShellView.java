package dev.steward.ui.shell;

import dev.steward.profile.Colour;
import dev.steward.text.Words;
import dev.steward.ui.connect.Banners;
import dev.steward.ui.connect.Swatch;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.Page;
import dev.steward.workbench.Connection;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TableView;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

final class ShellView extends View<ShellViewModel> {
    private final Map<Page, Parent> pages = new EnumMap<>(Page.class);

    @FXML
    private MainMenu mainMenu;

    @FXML
    private Button search;

    @FXML
    private MenuButton connectionMenu;

    @FXML
    private MenuItem otherServer;

    @FXML
    private MenuItem openProject;

    @FXML
    private MenuItem openSandbox;

    @FXML
    private MenuItem reconnect;

    @FXML
    private MenuItem resetSandbox;

    @FXML
    private MenuItem disconnect;

    @FXML
    private Label serverSummary;

    @FXML
    private Label productionMark;

    @FXML
    private Label readOnly;

    @FXML
    private Label silent;

    @FXML
    private Button theme;

    @FXML
    private Icon themeIcon;

    @FXML
    private VBox navigation;

    @FXML
    private StackPane stage;

    @Override
    protected void bindControls() {
        bindHeader();
        mainMenu.follow(model.menus);
        search.setText(
                search.getText() + "   " + KeyCombination.valueOf("Shortcut+K").getDisplayText());
        onAction(search, model.menus::search);
        var group = new ToggleGroup();
        Stream.of(Page.values()).forEach(page -> navigation.getChildren().add(buttonFor(page, group)));
        Visibility.when(navigation, model.workspaceProperty().isNotNull());
        Observe.forLifeOf(stage, model.workspaceProperty(), workspace -> {
            pages.clear();
            showPage();
        });
        Observe.forLifeOf(stage, model.pageProperty(), page -> {
            showPage();
            takeKeyboard();
        });
        stage.addEventHandler(KeyEvent.KEY_PRESSED, this::enterList);
    }

    private void bindHeader() {
        ObservableValue<Connection> connection = model.workspaceProperty().map(Workspace::connection);
        ObservableValue<Boolean> inSandbox =
                connection.map(Connection::isSandbox).orElse(false);
        Observe.forLifeOf(
                connectionMenu,
                connection.map(Connection::colour).orElse(Colour.NONE),
                colour -> Swatch.paint(connectionMenu.getParent(), colour));
        bind(connectionMenu, connection.map(Connection::name).orElse(Messages.of("shell.notConnected")));
        ObservableValue<Boolean> answering = model.workspaceProperty().flatMap(Workspace::answering);
        Tone.bind(
                connectionMenu,
                answering.map(alive -> alive ? Tone.SUCCESS : Tone.DANGER).orElse(Tone.NEUTRAL));
        Visibility.when(Tone.DANGER.applyTo(silent), answering.map(alive -> !alive));
        connectionMenu.getItems().forEach(item -> item.disableProperty().bind(model.busy()));
        onAction(otherServer, model.welcome::askForServer);
        onAction(openProject, model.welcome::askForProject);
        openSandbox.visibleProperty().bind(inSandbox.map(inside -> !inside));
        onAction(openSandbox, model::openSandbox);
        reconnect.visibleProperty().bind(model.workspaceProperty().isNotNull());
        onAction(reconnect, model::reconnect);
        resetSandbox
                .visibleProperty()
                .bind(connection
                        .map(open -> open.isSandbox() && !open.server().isReadOnly())
                        .orElse(true));
        onAction(resetSandbox, model::resetSandbox);
        disconnect.visibleProperty().bind(model.workspaceProperty().isNotNull());
        onAction(disconnect, model::disconnect);

        Visibility.when(Tone.DANGER.applyTo(productionMark), connection.map(Connection::isProduction));
        bind(serverSummary, model.workspaceProperty().map(Workspace::summary));
        Visibility.when(
                Tone.WARNING.applyTo(readOnly),
                connection.map(open -> open.server().isReadOnly()));
        bind(theme, Bindings.when(model.dark).then(Messages.of("shell.light")).otherwise(Messages.of("shell.dark")));
        themeIcon.iconCodeProperty().bind(model.dark.map(dark -> dark ? Feather.SUN : Feather.MOON));
        onAction(theme, () -> model.dark.set(!model.dark.get()));
    }

    private Node buttonFor(Page page, ToggleGroup group) {
        Ikon icon = switch (page) {
            case OVERVIEW -> Feather.HOME;
            case TABLES -> Feather.GRID;
            case STATE -> Feather.BOOKMARK;
            case LOCKS -> Feather.LOCK;
            case BACKUPS -> Feather.ARCHIVE;
            case INGEST -> Feather.DOWNLOAD_CLOUD;
            case JOURNAL -> Feather.BOOK_OPEN;
        };
        var button = new ToggleButton(page.title(), new Icon(icon));
        button.setId("nav" + Words.capitalized(page.name()));
        Controls.choice(button, group, page, model.pageProperty(), model::goTo);
        return switch (page) {
            case TABLES -> new StackPane(button, countOf(Workspace::unprotectedTables));
            case LOCKS -> new StackPane(button, countOf(Workspace::blockingLocks));
            case BACKUPS ->
                new StackPane(
                        button,
                        countOf(workspace -> workspace.backups().schedules().needingAttention()));
            default -> button;
        };
    }

    private Node countOf(Function<Workspace, ObservableValue<Long>> troubles) {
        var count = Controls.styled(new Label(), "count");
        count.setMouseTransparent(true);
        Visibility.text(
                count, model.workspaceProperty().flatMap(troubles).map(number -> number == 0 ? "" : number.toString()));
        StackPane.setAlignment(count, Pos.CENTER_RIGHT);
        StackPane.setMargin(count, new Insets(0, 8, 0, 0));
        return count;
    }

    private void showPage() {
        Workspace workspace = model.workspaceProperty().get();
        Page page = model.pageProperty().get();
        Parent view = workspace == null
                ? Views.of(model.welcome)
                : pages.computeIfAbsent(page, absent -> viewOf(workspace, page));
        stage.getChildren().setAll(view);
    }

    private static Parent viewOf(Workspace workspace, Page page) {
        return Banners.above(Views.of(workspace.screen(page)), page, workspace.connection(), workspace.status);
    }

    /** The focused control has left with its page. Without this, JavaFX would move the focus to the top of the window. */
    private void takeKeyboard() {
        if (!navigation.isFocusWithin()) {
            stage.requestFocus();
        }
    }

    private void enterList(KeyEvent key) {
        if (key.getCode() == KeyCode.DOWN && stage.equals(key.getTarget())) {
            stage.lookupAll("*").stream()
                    .filter(node -> node instanceof TableView || node instanceof ListView)
                    .filter(Node::isFocusTraversable)
                    .findFirst()
                    .ifPresent(list -> {
                        list.requestFocus();
                        key.consume();
                    });
        }
    }
}
