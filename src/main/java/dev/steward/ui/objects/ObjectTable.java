package dev.steward.ui.objects;

import dev.steward.backup.BackupItem;
import dev.steward.restore.Presence;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Choices;
import dev.steward.ui.control.EmptyState;
import dev.steward.ui.control.Tips;
import dev.steward.ui.control.Tone;
import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.beans.NamedArg;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Draws an {@link ObjectTree}. Left and Right fold a branch, and Space ticks. */
public final class ObjectTable extends TableView<ObjectTree.Row> {
    private final TableColumn<ObjectTree.Row, ObjectTree.Row> presence =
            column(Messages.of("objectTable.onServer"), 124);
    private final boolean ticks;

    public ObjectTable(@NamedArg("ticks") boolean ticks, @NamedArg("compared") boolean compared) {
        this.ticks = ticks;
        presence.setVisible(compared);
        presence.setMinWidth(presence.getPrefWidth());
        presence.setMaxWidth(presence.getPrefWidth());
        setPlaceholder(new EmptyState("fth-search", Messages.of("objectTable.noObjectsToShow")));
        getStyleClass().add("dense");
    }

    public void follow(ObjectTree tree) {
        TableColumn<ObjectTree.Row, ObjectTree.Row> name = column(Messages.of("objectTable.object"), 260);
        Cells.node(name, row -> lineOf(row, tree));
        Cells.exportAs(name, row -> row.isObject() ? row.id().toString() : titleOf(row));
        Cells.node(presence, row -> badgeOf(row));
        getColumns().setAll(List.of(name, presence));
        Choices.bind(this, tree.rows());
        addEventFilter(
                KeyEvent.KEY_PRESSED,
                key -> tree.rows().selected().ifPresent(row -> {
                    if (key.getCode() == KeyCode.LEFT || key.getCode() == KeyCode.RIGHT) {
                        tree.setOpen(row, key.getCode() == KeyCode.RIGHT);
                        key.consume();
                    } else if (key.getCode() == KeyCode.SPACE && ticks) {
                        tree.toggle(row);
                        key.consume();
                    }
                }));
    }

    /** After {@link #follow}. */
    public TableColumn<ObjectTree.Row, ObjectTree.Row> addColumn(String title, double width) {
        TableColumn<ObjectTree.Row, ObjectTree.Row> added = column(title, width);
        added.setMinWidth(width);
        added.setMaxWidth(width);
        getColumns().add(added);
        return added;
    }

    public static Badge badgeOf(Presence presence) {
        return switch (presence) {
            case MISSING -> new Badge(Messages.of("objectTable.missing"), Feather.X_CIRCLE, Tone.DANGER);
            case DIFFERENT -> new Badge(Messages.of("objectTable.different"), Feather.ALERT_TRIANGLE, Tone.WARNING);
            case OTHER_ROWS -> new Badge(Messages.of("objectTable.otherRows"), Feather.ALERT_TRIANGLE, Tone.WARNING);
            case IDENTICAL -> new Badge(Messages.of("objectTable.same"), Feather.CHECK, Tone.NEUTRAL);
        };
    }

    private static @Nullable Node badgeOf(ObjectTree.Row row) {
        Presence presence = row.presence();
        return presence == null || (row.branch() && row.open() && presence == Presence.IDENTICAL)
                ? null
                : badgeOf(presence);
    }

    private Node lineOf(ObjectTree.Row row, ObjectTree tree) {
        var twisty = new StackPane();
        twisty.getStyleClass().add("twisty");
        if (row.branch() && row.size() > 0) {
            twisty.getChildren().add(new FontIcon(row.open() ? Feather.CHEVRON_DOWN : Feather.CHEVRON_RIGHT));
            twisty.setOnMousePressed(event -> {
                tree.setOpen(row, !row.open());
                event.consume();
            });
        }
        var label = new Label(titleOf(row), new FontIcon(iconOf(row.item())));
        label.getStyleClass().addAll("object-name", row.branch() ? "strong" : "leaf");
        Tips.whenClipped(label);
        var count = new Label(row.branch() ? Amounts.number(row.size()) : "");
        count.getStyleClass().add("small-print");
        count.setMinWidth(USE_PREF_SIZE);
        var line = new HBox(twisty, label, count);
        if (ticks) {
            line.getChildren().add(1, tickOf(row, tree));
        }
        line.getStyleClass().add("row");
        line.setPadding(new Insets(0, 0, 0, row.branch() ? 0 : 16));
        return line;
    }

    private static Node tickOf(ObjectTree.Row row, ObjectTree tree) {
        var tick = new CheckBox();
        tick.setId("tick-" + String.join("-", row.id().parts()));
        tick.setAccessibleText(titleOf(row));
        tick.setSelected(row.tick() == ObjectTree.Tick.ALL);
        tick.setIndeterminate(row.tick() == ObjectTree.Tick.SOME);
        tick.setFocusTraversable(false);
        tick.setOnAction(event -> tree.toggle(row));
        return tick;
    }

    private static String titleOf(ObjectTree.Row row) {
        ObjectId id = row.id();
        if (row.isObject()) {
            return Words.replacingControls(row.branch() ? id.database() : id.name(), control -> "\uFFFD");
        }
        return id.group() == ObjectId.Group.ACCESS
                ? Messages.of("objectTable.usersAndRoles")
                : Words.capitalized(id.group().noun()) + "s";
    }

    private static Ikon iconOf(BackupItem item) {
        return switch (item.id().group()) {
            case DATABASE -> Feather.DATABASE;
            case FUNCTION -> Feather.CODE;
            case NAMED_COLLECTION -> Feather.KEY;
            case WORKLOAD -> Feather.SLIDERS;
            case ACCESS -> Feather.USERS;
            case TABLE ->
                switch (ObjectKind.ofEngine(item.engine())) {
                    case TABLE -> Feather.GRID;
                    case DICTIONARY -> Feather.BOOK;
                    case MATERIALIZED_VIEW -> Feather.ZAP;
                    default -> Feather.EYE;
                };
        };
    }

    private static TableColumn<ObjectTree.Row, ObjectTree.Row> column(String title, double width) {
        var column = new TableColumn<ObjectTree.Row, ObjectTree.Row>(title);
        column.setPrefWidth(width);
        column.setSortable(false);
        return column;
    }
}
