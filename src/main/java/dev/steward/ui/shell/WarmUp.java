package dev.steward.ui.shell;

import dev.steward.ui.control.Cells;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.Syntax;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.tables.RowChart;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** The first use of a control loads hundreds of classes. This loads them off screen, while the user is still connecting. */
final class WarmUp {
    private WarmUp() {}

    /** One control at a time, so that the window answers in between. */
    static void start(Scene window) {
        next(
                List.<Supplier<Node>>of(
                                () -> new VBox(
                                        new TextField(),
                                        new CheckBox("Tick"),
                                        new ComboBox<>(),
                                        new ToggleButton("Choice")),
                                WarmUp::table,
                                () -> new SplitPane(new SearchField(), new MenuButton("Menu")),
                                () -> new TabPane(new Tab("Tab", new ListView<>())),
                                WarmUp::code,
                                RowChart::new,
                                () -> new ScrollPane(
                                        new VBox(new ProgressIndicator(), new TextArea(), new Hyperlink("Link"))))
                        .iterator(),
                window);
    }

    private static void next(Iterator<Supplier<Node>> controls, Scene window) {
        var pause = new PauseTransition(javafx.util.Duration.millis(30));
        pause.setOnFinished(event -> Platform.runLater(() -> {
            var unseen = new Scene(new StackPane(controls.next().get()), 400, 300);
            unseen.getStylesheets().setAll(window.getStylesheets());
            unseen.getRoot().applyCss();
            unseen.getRoot().layout();
            if (controls.hasNext()) {
                next(controls, window);
            }
        }));
        pause.play();
    }

    private static Node table() {
        var table = new TableView<String>();
        var column = new TableColumn<String, String>("Column");
        Cells.text(column, row -> row);
        table.getColumns().add(column);
        var rows = new SelectableRows<String>(row -> row);
        RowBindings.bind(table, rows);
        rows.setRows(List.of("Row"));
        rows.selectSomething();
        return table;
    }

    private static Node code() {
        var code = new CodeView(Syntax.JSON);
        code.textProperty().set("{}");
        return code;
    }
}
