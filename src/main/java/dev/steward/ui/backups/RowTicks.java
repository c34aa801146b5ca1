package dev.steward.ui.backups;

import static java.util.stream.Collectors.toSet;

import dev.steward.backup.BackupItem;
import dev.steward.backup.Selection;
import dev.steward.journal.Note;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.ui.model.Messages;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The tables whose rows go into a new backup. */
public final class RowTicks {
    /** Up to this size on the server, rows are saved unless the user says otherwise. */
    private static final long TAKEN_UNASKED = 10_000_000_000L;

    final BooleanProperty wanted = new SimpleBooleanProperty();
    final ObjectBinding<List<BackupItem>> chosen;

    private final Supplier<Stream<BackupItem>> offered;
    private final ObjectProperty<Set<ObjectId>> leftOut = new SimpleObjectProperty<>(Set.of());

    RowTicks(ObservableValue<List<BackupItem>> all, ObservableValue<Set<ObjectId>> ticked) {
        offered = () -> all.getValue().stream()
                .filter(item -> item.hasRows() && ticked.getValue().contains(item.id()));
        chosen = Bindings.createObjectBinding(
                () -> offered.get().filter(item -> includes(item.id())).toList(), all, ticked, wanted, leftOut);
    }

    public boolean includes(ObjectId table) {
        return wanted.get() && !leftOut.get().contains(table);
    }

    public void toggle(ObjectId table) {
        var next = new HashSet<>(leftOut.get());
        if (!next.remove(table)) {
            next.add(table);
        }
        leftOut.set(next);
    }

    public ObservableValue<String> extent() {
        return chosen.map(tables -> tables.isEmpty()
                ? Messages.of("rowTicks.onlyDefinitionsAreSaved")
                : BackupItem.sizeInWords(tables) + ".");
    }

    public ObservableValue<List<Note>> advice() {
        return chosen.map(tables -> BackupItem.adviceOn(tables).stream().toList());
    }

    /** The earlier choice is null in a fresh form. */
    void start(List<BackupItem> all, @Nullable Set<ObjectId> earlier) {
        wanted.set(
                earlier == null
                        ? all.stream().mapToLong(BackupItem::bytes).sum() <= TAKEN_UNASKED
                        : !earlier.isEmpty());
        leftOut.set(
                earlier == null || earlier.isEmpty()
                        ? Set.of()
                        : all.stream()
                                .filter(BackupItem::hasRows)
                                .map(BackupItem::id)
                                .filter(id -> !earlier.contains(id))
                                .collect(toSet()));
    }

    /** Null for none. If most tables keep their rows, it names the others, so that a schedule saves the rows of later tables too. */
    @Nullable
    Selection selection() {
        List<TableName> with = tablesOf(chosen.get().stream());
        List<TableName> without = tablesOf(offered.get().filter(item -> !includes(item.id())));
        if (!wanted.get() || (with.isEmpty() && !leftOut.get().isEmpty())) {
            return null;
        }
        return without.isEmpty() || without.size() < with.size()
                ? Selection.EVERYTHING.without(without)
                : new Selection(List.of(), with, true);
    }

    private static List<TableName> tablesOf(Stream<BackupItem> items) {
        return items.map(item -> item.id().table()).toList();
    }
}
