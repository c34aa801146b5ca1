package dev.steward.ui.shell;

import dev.steward.ui.control.Cells;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.Syntax;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Frames;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.tables.RowChart;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ListView;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCombination;
import javafx.scene.layout.Pane;
import javafx.scene.layout.StackPane;

/**
 * The first use of a control loads hundreds of classes, runs code that is not compiled yet, and searches the style sheets for its
 * rules. This does all that unseen, while the user is still connecting.
 */
final class WarmUp {
    /** The largest layouts, in the order in which a user tends to meet them. */
    private static final List<String> LAYOUTS = List.of(
            "connect/Connect",
            "overview/Overview",
            "overview/Protection",
            "tables/Tables",
            "tables/TableDetail",
            "tables/TableHistory",
            "state/State",
            "state/Detail",
            "backups/Backups",
            "backups/Contents",
            "restore/Restore",
            "plan/Plan",
            "repair/Repair",
            "backups/NewBackup",
            "schedule/ScheduleEditor");

    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private WarmUp() {}

    /** The samples must be styled in the window itself, because each scene has its own cache of rules. */
    static void start(Pane root) {
        if (!STARTED.getAndSet(true)) {
            // One kind of control at a time first, because a whole layout of unused kinds would hold the window itself.
            var samples = new ArrayList<Supplier<Node>>(List.of(
                    TextField::new,
                    CheckBox::new,
                    ToggleButton::new,
                    ListView::new,
                    ScrollPane::new,
                    () -> new TabPane(new Tab("Tab")),
                    ComboBox::new,
                    SearchField::new,
                    SplitPane::new,
                    WarmUp::table,
                    RowChart::new));
            LAYOUTS.forEach(layout -> samples.add(() -> withFirstTabs(Views.unbound(layout))));
            samples.add(WarmUp::code);
            var unseen = new StackPane();
            Visibility.when(unseen, false);
            unseen.resize(root.getScene().getWidth(), root.getScene().getHeight());
            root.getChildren().add(unseen);
            next(samples.iterator(), unseen);
        }
    }

    /** A sample is made in one frame and styled in the next, so that the window answers in between. */
    private static void next(Iterator<Supplier<Node>> samples, Pane unseen) {
        Frames.afterNext(() -> {
            Node sample = samples.next().get();
            Frames.afterNext(() -> {
                style(sample, unseen);
                if (samples.hasNext()) {
                    next(samples, unseen);
                }
            });
        });
    }

    /** The default button of a sample takes Enter from the dialog that is open, so the keys are put back. */
    private static void style(Node sample, Pane unseen) {
        Map<KeyCombination, Runnable> keys = unseen.getScene().getAccelerators();
        Map<KeyCombination, Runnable> before = Map.copyOf(keys);
        unseen.getChildren().add(sample);
        unseen.applyCss();
        unseen.layout();
        unseen.getChildren().clear();
        keys.keySet().retainAll(before.keySet());
        keys.putAll(before);
    }

    /** The other tabs would double the work, and the real view builds them only when they are selected. */
    private static Node withFirstTabs(Parent layout) {
        for (Node node : layout.lookupAll(".tab-pane")) {
            ((TabPane) node).getTabs().stream().skip(1).forEach(tab -> tab.setContent(null));
        }
        return layout;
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
