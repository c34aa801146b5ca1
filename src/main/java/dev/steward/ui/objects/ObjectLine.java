package dev.steward.ui.objects;

import dev.steward.backup.BackupItem;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.css.PseudoClass;
import javafx.geometry.Insets;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

/** A row's name, with what folds and ticks it. A cell keeps its line, because styling new icons is felt in a long list. */
final class ObjectLine extends HBox {
    private final ObjectTree tree;
    private final Icon chevron = new Icon(Feather.CHEVRON_DOWN);
    private final StackPane twisty = Controls.styled(new StackPane(chevron), "twisty");
    private final CheckBox tick = new CheckBox();
    private final Icon icon = new Icon(Feather.GRID);
    private final Label name = Controls.styled(new Label("", icon), "object-name");
    private final Label count = Controls.styled(new Label(), "small-print");

    ObjectLine(ObjectTree tree, boolean ticks) {
        this.tree = tree;
        tick.setFocusTraversable(false);
        Tooltips.whenClipped(name);
        count.setMinWidth(USE_PREF_SIZE);
        getChildren().addAll(ticks ? List.of(twisty, tick, name, count) : List.of(twisty, name, count));
        getStyleClass().add("row");
    }

    void show(ObjectTree.Row row) {
        chevron.setVisible(row.branch() && row.size() > 0);
        chevron.setRotate(row.open() ? 0 : -90);
        twisty.setOnMousePressed(event -> {
            if (chevron.isVisible()) {
                tree.setOpen(row, !row.open());
                event.consume();
            }
        });
        tick.setId("tick-" + String.join("-", row.id().parts()));
        tick.setAccessibleText(titleOf(row));
        tick.setSelected(row.tick() == ObjectTree.Tick.ALL);
        tick.setIndeterminate(row.tick() == ObjectTree.Tick.SOME);
        tick.setOnAction(event -> tree.toggle(row));
        icon.setIconCode(iconOf(row.item()));
        name.setText(titleOf(row));
        name.pseudoClassStateChanged(PseudoClass.getPseudoClass("branch"), row.branch());
        count.setText(row.branch() ? Amounts.number(row.size()) : "");
        setPadding(new Insets(0, 0, 0, row.branch() ? 0 : 16));
    }

    static String titleOf(ObjectTree.Row row) {
        ObjectId id = row.id();
        if (row.isObject()) {
            return Cells.printable(row.branch() ? id.database() : id.name());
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
}
