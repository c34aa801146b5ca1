package dev.steward.ui.objects;

import dev.steward.restore.compare.Presence;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.EmptyState;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.model.Messages;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import javafx.beans.NamedArg;
import javafx.beans.binding.Bindings;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.kordamp.ikonli.feather.Feather;

/** Draws an {@link ObjectTree}. Left and Right fold a branch, and Space ticks. */
public final class ObjectTable extends TableView<ObjectTree.Row> {
    private final TableColumn<ObjectTree.Row, ObjectTree.Row> presence = column("", 140);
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
        Cells.reusing(name, () -> {
            var line = new ObjectLine(tree, ticks);
            return row -> {
                line.show(row);
                return line;
            };
        });
        Cells.exportAs(name, row -> row.isObject() ? row.id().toString() : ObjectLine.titleOf(row));
        Cells.reusing(presence, () -> {
            var badges = new EnumMap<Presence, Badge>(Presence.class);
            return row -> presenceOf(row)
                    .map(shown -> badges.computeIfAbsent(shown, ObjectTable::badgeOf))
                    .orElse(null);
        });
        presence.textProperty()
                .bind(Bindings.when(tree.shardedProperty())
                        .then(Messages.of("objectTable.onNode"))
                        .otherwise(Messages.of("objectTable.onServer")));
        getColumns().setAll(List.of(name, presence));
        RowBindings.bind(this, tree.rows());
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
            case ROWS_UNKNOWN -> new Badge(Messages.of("objectTable.rowsUnknown"), Feather.HELP_CIRCLE, Tone.NEUTRAL);
            case IDENTICAL -> new Badge(Messages.of("objectTable.same"), Feather.CHECK, Tone.NEUTRAL);
        };
    }

    private static Optional<Presence> presenceOf(ObjectTree.Row row) {
        return Optional.ofNullable(row.presence())
                .filter(presence -> !(row.branch() && row.open() && presence == Presence.IDENTICAL));
    }

    private static TableColumn<ObjectTree.Row, ObjectTree.Row> column(String title, double width) {
        var column = new TableColumn<ObjectTree.Row, ObjectTree.Row>(title);
        column.setPrefWidth(width);
        column.setSortable(false);
        return column;
    }
}
