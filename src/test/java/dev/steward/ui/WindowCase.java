package dev.steward.ui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.testing.Fx;
import dev.steward.testing.MemoryKeychain;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import dev.steward.ui.command.Pasted;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.model.Frames;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.shell.MainWindow;
import dev.steward.workbench.Destination;
import dev.steward.workbench.WindowLayout;
import dev.steward.workbench.Workbench;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javafx.event.ActionEvent;
import javafx.event.EventHandler;
import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.scene.control.Labeled;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextInputControl;
import javafx.scene.image.Image;
import javafx.scene.image.PixelFormat;
import javafx.scene.input.Clipboard;
import javafx.scene.input.MouseEvent;
import javafx.stage.Stage;
import javafx.stage.Window;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.testfx.api.FxRobot;
import org.testfx.util.WaitForAsyncUtils;

/** Drives the real window with a mouse and a keyboard, and photographs it into {@code target/screens}. */
abstract class WindowCase {
    private static final Logger TOOLKIT_LOG = Logger.getLogger("javafx");

    @TempDir
    Path home;

    final FxRobot robot = new FxRobot();
    final MemoryKeychain keychain = new MemoryKeychain();
    Workbench workbench;
    Stage stage;

    /** What the user picks in the desktop's next file or folder chooser. */
    Path picked;

    private final List<String> toolkitWarnings = new CopyOnWriteArrayList<>();
    private final Handler warningCollector = new Handler() {
        @Override
        public void publish(LogRecord record) {
            if (record.getLevel().intValue() >= Level.WARNING.intValue()) {
                toolkitWarnings.add(record.getMessage());
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };
    private final List<String> flaws = new ArrayList<>();
    MainWindow window;
    Clock clock = Clock.systemUTC();

    /** Variables beyond the usual ones. */
    final Map<String, String> variables = new HashMap<>();

    /** As Steward was started. */
    Server.Access access = Server.Access.READ_WRITE;

    void open(Destination destination) throws TimeoutException {
        Fx.start();
        TOOLKIT_LOG.addHandler(warningCollector);
        variables.putAll(TestServers.environment(home));
        workbench = Wiring.workbench(variables, clock, () -> keychain);
        if (workbench.layout().read().equals(WindowLayout.NONE)) {
            // The smallest screen that Steward is made for.
            workbench
                    .layout()
                    .write(new WindowLayout(
                            new WindowLayout.Bounds(null, null, 1100L, 700L, false), false, null, Map.of()));
        }
        Fx.run(() -> {
            stage = new Stage();
            window =
                    new MainWindow(stage, workbench, workbench.layout().read(), access, request -> Optional.of(picked));
            window.show(destination);
            stage.setX(0);
            stage.setY(0);
        });
    }

    @AfterEach
    void closeWindow(TestInfo test) throws Throwable {
        photograph(Path.of(
                "target", "last-seen", test.getTestMethod().orElseThrow().getName() + ".png"));
        Fx.run(stage::hide);
        window.cleanUp();
        workbench.sandbox().close(Job.unwatched());
        TOOLKIT_LOG.removeHandler(warningCollector);
        WaitForAsyncUtils.checkException();
        assertThat(toolkitWarnings).isEmpty();
        assertThat(flaws).isEmpty();
    }

    /** Takes a CSS selector, or the text on a control. */
    void click(String query) {
        if (query.equals("#apply")) {
            assertCommandPlansTheSame();
        }
        Waiting.eventually().alias("a click on " + query).until(() -> hits(usable(query)));
    }

    /** Every plan that a test applies is first compared with a dry run of its "Copy as command". */
    void assertCommandPlansTheSame() {
        usable("#apply");
        pasted().assertPlansTheSame(plan());
    }

    PlanViewModel plan() {
        return (PlanViewModel) usable(".sheet").getUserData();
    }

    Pasted pasted() {
        return new Pasted(variables, keychain);
    }

    /** Presses the dialog's "Copy as command". */
    String copiedCommand() {
        Fx.run(() -> Clipboard.getSystemClipboard().clear());
        click("#copyCommand");
        Fx.waitUntil(() -> Clipboard.getSystemClipboard().hasString());
        return Fx.get(() -> Clipboard.getSystemClipboard().getString());
    }

    /**
     * A page that is still loading can move under the mouse. A click that would miss goes nowhere. A button can also
     * move or be disabled while it is pressed, so it counts as hit only when it has fired.
     */
    private boolean hits(Node node) {
        var missed = new AtomicBoolean();
        var fired = new AtomicBoolean();
        EventHandler<ActionEvent> witness = action -> fired.set(true);
        EventHandler<MouseEvent> guard = mouse -> {
            if (!node.localToScene(node.getLayoutBounds()).contains(mouse.getSceneX(), mouse.getSceneY())) {
                missed.set(true);
                mouse.consume();
            }
        };
        Scene scene = Fx.get(node::getScene);
        if (scene == null) {
            return false;
        }
        Fx.run(() -> {
            scrollTo(node);
            scene.addEventFilter(MouseEvent.MOUSE_PRESSED, guard);
            node.addEventFilter(ActionEvent.ACTION, witness);
        });
        // A list may have drawn its rows anew meanwhile.
        Point2D place =
                Fx.get(() -> node.getScene() == null ? null : robot.point(node).query());
        if (place != null) {
            // At once: the robot would draw a frame for each step of the way.
            robot.robotContext().getMouseRobot().move(place);
            robot.clickOn();
        }
        Fx.run(() -> {
            scene.removeEventFilter(MouseEvent.MOUSE_PRESSED, guard);
            node.removeEventFilter(ActionEvent.ACTION, witness);
        });
        return node instanceof Button ? fired.get() : place != null && !missed.get();
    }

    private static void scrollTo(Node node) {
        Stream.iterate(node.getParent(), Objects::nonNull, Parent::getParent)
                .filter(ScrollPane.class::isInstance)
                .map(ScrollPane.class::cast)
                .forEach(pane -> {
                    Bounds view = pane.localToScene(pane.getLayoutBounds());
                    Bounds place = node.localToScene(node.getLayoutBounds());
                    double hidden = pane.getContent().getLayoutBounds().getHeight()
                            - pane.getViewportBounds().getHeight();
                    if (hidden > 0
                            && (place.getCenterY() < view.getMinY() || place.getCenterY() > view.getMaxY() - 4)) {
                        pane.setVvalue(Math.max(
                                0, Math.min(1, pane.getVvalue() + (place.getCenterY() - view.getCenterY()) / hidden)));
                        pane.layout();
                    }
                });
    }

    void type(String query, String text) {
        click(query);
        var field = (TextInputControl) usable(query);
        // Only the last key is really pressed: each costs a frame.
        Fx.run(() -> {
            field.setText(text.substring(0, text.length() - 1));
            field.end();
        });
        robot.write(text.substring(text.length() - 1), 0);
        Fx.waitUntil(() -> field.getText().equals(text));
    }

    Node usable(String query) {
        WaitForAsyncUtils.waitForFxEvents();
        Waiting.eventually().alias(query).until(() -> find(query).isPresent());
        Fx.run(() -> stage.getScene().getRoot().layout());
        return find(query).orElseThrow();
    }

    /** Waits until the words can be read in the window. */
    void see(String words) {
        Waiting.eventually().untilAsserted(() -> assertThat(visibleText()).contains(words));
    }

    void assertFocusOn(String id) {
        Waiting.eventually()
                .untilAsserted(() -> assertThat(
                                Fx.get(() -> stage.getScene().getFocusOwner().getId()))
                        .isEqualTo(id));
    }

    String visibleText() {
        return Fx.get(() -> shown(stage.getScene().getRoot())
                .map(node -> node instanceof Labeled label
                        ? label.getText()
                        : node instanceof CodeView code ? code.shownText() : null)
                .filter(Objects::nonNull)
                .collect(joining("\n")));
    }

    void screenshot(String name) throws IOException {
        robot.robotContext().getMouseRobot().move(new Point2D(700, 20));
        awaitFrames();
        Fx.get(this::flawsShown).forEach(flaw -> flaws.add(name + ": " + flaw));
        for (String theme : List.of("light", "dark")) {
            photograph(Path.of("target", "screens", name + "-" + theme + ".png"));
            // Not by a click, because a dialog may cover the button.
            Fx.run(() ->
                    ((Button) stage.getScene().lookup("#theme")).getOnAction().handle(new ActionEvent()));
        }
    }

    /** A part that has only just joined the page gets its style and its size first. */
    private List<String> flawsShown() {
        Parent root = stage.getScene().getRoot();
        root.applyCss();
        root.layout();
        return shown(root).flatMap(Flaws::of).toList();
    }

    /** A page joins the scene a piece at a time. */
    private static void awaitFrames() {
        for (int frame = 0; frame < 4; frame++) {
            var drawn = new CompletableFuture<Boolean>();
            Fx.run(() -> Frames.afterNext(() -> drawn.complete(true)));
            drawn.join();
        }
    }

    private void photograph(Path file) throws IOException {
        WaitForAsyncUtils.waitForFxEvents(15);
        Image image = Fx.get(() -> stage.getScene().snapshot(null));
        int width = (int) image.getWidth();
        int height = (int) image.getHeight();
        int[] pixels = new int[width * height];
        image.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        var png = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        png.setRGB(0, 0, width, height, pixels, 0, width);
        Files.createDirectories(file.getParent());
        ImageIO.write(png, "png", file.toFile());
    }

    private Optional<Node> find(String query) {
        return Fx.get(() -> Window.getWindows().stream()
                .flatMap(open -> {
                    Parent root = open.getScene().getRoot();
                    Set<Node> selected = query.matches("[#.].*") ? root.lookupAll(query) : Set.of();
                    return shown(root)
                            .filter(node -> selected.contains(node)
                                    || (node instanceof Labeled label && query.equals(label.getText())));
                })
                .filter(node -> !node.isDisabled())
                .findFirst());
    }

    private static Stream<Node> shown(Node node) {
        if (!node.isVisible()) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(node),
                node instanceof Parent parent
                        ? parent.getChildrenUnmodifiable().stream().flatMap(WindowCase::shown)
                        : Stream.empty());
    }
}
