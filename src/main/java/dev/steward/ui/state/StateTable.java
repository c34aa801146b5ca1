package dev.steward.ui.state;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.Objects.requireNonNull;

import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.state.StateName;
import dev.steward.text.Amounts;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Badges;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.model.Messages;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.jspecify.annotations.Nullable;

/** The columns of the state list. */
public final class StateTable extends TableView<StateRow> {
    /** In a narrower table a flag is only its icon, which leaves room for every column. */
    private static final double ROOM_FOR_WORDS = 690;

    private static final PseudoClass NARROW = PseudoClass.getPseudoClass("narrow");

    private final BooleanBinding narrow = widthProperty().lessThan(ROOM_FOR_WORDS);
    private final Map<TableColumn<StateRow, ?>, Comparator<StateRow>> orders = new HashMap<>();

    void follow(StateViewModel model) {
        addText(Messages.of("stateTable.env"), 66, StateName::environment);
        addText(Messages.of("stateTable.extractor"), 132, StateName::extractor);
        addText(Messages.of("stateTable.loader"), 140, StateName::loader).setMinWidth(126);
        addText(Messages.of("stateTable.suffix"), 58, StateName::suffix);
        TableColumn<StateRow, StateRow> flags =
                column(Messages.of("stateTable.flags"), 118, comparing(StateRow::worstFlag, nullsLast(naturalOrder())));
        Cells.node(flags, this::flagsOf);
        Observe.forLifeOf(this, narrow, tight -> {
            pseudoClassStateChanged(NARROW, tight);
            flags.setMinWidth(0);
            flags.setMaxWidth(Double.MAX_VALUE);
            flags.setPrefWidth(tight ? 48 : 118);
            fixed(flags);
            refresh();
        });
        addLocks(model.locks());
        Cells.time(
                alignedRight(column(
                        Messages.of("stateTable.lastWrite"),
                        84,
                        comparing(row -> row.summary().updatedAt()))),
                row -> row.summary().updatedAt(),
                model.clock());
        TableColumn<StateRow, StateRow> size = alignedRight(column(
                Messages.of("common.size"),
                62,
                comparingLong(row -> row.summary().bytes())));

        Cells.text(size, row -> Amounts.bytes(row.summary().bytes()));
        TableColumn<StateRow, StateRow> exported =
                column(Messages.of("common.stateId"), 0, comparing(StateRow::stateId));
        exported.setVisible(false);
        Cells.text(exported, StateRow::stateId);
        // The view model sorts, off this thread.
        setSortPolicy(table -> true);
        comparatorProperty()
                .addListener((property, old, current) -> model.list().sortBy(chosenOrder()));
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        // Making the cells takes as long as styling the rest of the page, so they get a frame of their own.
        Observe.onceDrawn(
                this,
                model.list().reading().loaded(),
                () -> RowBindings.bindMany(this, model.list().rows()));
    }

    /** Locks come and go every second, so they are looked up by the cells and are no part of the rows. */
    private void addLocks(ObservableValue<Map<String, LockStatus>> locks) {
        var known = new AtomicReference<Map<String, LockStatus>>(Map.of());
        Observe.forLifeOf(this, locks, current -> {
            known.set(current);
            refresh();
        });
        Function<StateRow, Optional<LockStatus>> lockOf =
                row -> Optional.ofNullable(requireNonNull(known.get()).get(row.stateId()));
        TableColumn<StateRow, StateRow> column =
                fixed(column(Messages.of("stateTable.lock"), 46, comparing(StateRow::stateId)));
        column.setSortable(false);
        Cells.node(
                column,
                row -> lockOf.apply(row)
                        .map(status -> Badges.of(status).iconOnly(Messages.of("stateTable.lockWord")))
                        .orElse(null));
    }

    /** A copy, because the table's own comparator reads its columns, which only this thread may. */
    private @Nullable Comparator<StateRow> chosenOrder() {
        return getSortOrder().stream()
                .map(column -> {
                    Comparator<StateRow> ascending = requireNonNull(orders.get(column));
                    return column.getSortType() == TableColumn.SortType.ASCENDING ? ascending : ascending.reversed();
                })
                .reduce(Comparator::thenComparing)
                .orElse(null);
    }

    private TableColumn<StateRow, StateRow> addText(String title, double width, Function<StateName, String> part) {
        Function<StateRow, String> text = row -> part.apply(row.name());
        TableColumn<StateRow, StateRow> column = column(title, width, comparing(text));
        column.setMinWidth(Math.min(width, 110) - 8);
        Cells.text(column, text);
        return column;
    }

    private TableColumn<StateRow, StateRow> column(String title, double width, Comparator<StateRow> order) {
        var column = new TableColumn<StateRow, StateRow>(title);
        column.setPrefWidth(width);
        orders.put(column, order);
        getColumns().add(column);
        return column;
    }

    private static TableColumn<StateRow, StateRow> fixed(TableColumn<StateRow, StateRow> column) {
        column.setMinWidth(column.getPrefWidth());
        column.setMaxWidth(column.getPrefWidth());
        return column;
    }

    private static TableColumn<StateRow, StateRow> alignedRight(TableColumn<StateRow, StateRow> column) {
        column.getStyleClass().add("align-right");
        return fixed(column);
    }

    private @Nullable Node flagsOf(StateRow row) {
        if (row.flags().isEmpty()) {
            return null;
        }
        Badge worst = Badges.of(row.flags().get(0));
        if (row.flags().size() > 1) {
            worst.setText(worst.getText() + " +");
        }
        return narrow.get() ? worst.iconOnly("") : worst;
    }
}
