package dev.steward.ui.restore;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.backup.BackupItem;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchSpace;
import dev.steward.restore.request.RestoreOptions.IfExpired;
import dev.steward.restore.request.RestoreOptions.IfPending;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.ObjectId;
import dev.steward.text.Amounts;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** What the restore does with the rows that the backup has of the ticked tables. */
public final class RowChoice extends ConnectedModel {
    public enum Mode {
        RESTORE,
        APPEND,
        LEAVE
    }

    public static final int ALL_SHARDS = 0;

    final ObjectProperty<Mode> mode = new SimpleObjectProperty<>(Mode.RESTORE);
    final ObjectProperty<Integer> shard = new SimpleObjectProperty<>(ALL_SHARDS);
    final ObjectProperty<IfExpired> ifExpired = new SimpleObjectProperty<>(IfExpired.REFUSE);
    final ObjectProperty<IfPending> ifPending = new SimpleObjectProperty<>(IfPending.REFUSE);

    /** A line for each mutation; usually empty. */
    final ObservableValue<String> pending;

    /** The chosen partitions. Empty means all. */
    final ObjectProperty<List<SavedPartition>> chosen = new SimpleObjectProperty<>(List.of());

    private final Backup backup;
    private final ObservableValue<List<BackupItem>> tables;
    private final Loadable<List<SavedPartition>> partitions = loadable();

    RowChoice(
            ScreenContext context,
            ScratchSpace scratch,
            Backup backup,
            List<BackupItem> items,
            ObservableValue<Set<ObjectId>> ticked) {
        super(context);
        this.backup = backup;
        tables = ticked.map(ids -> items.stream()
                .filter(item -> item.hasRows() && item.bytes() > 0 && ids.contains(item.id()))
                .toList());
        pending = ticked.map(ids -> ids.stream()
                .filter(ObjectId::isTable)
                .sorted()
                .flatMap(id -> backup.pendingOf(id.table()).stream().map(mutation -> id + ": " + mutation.inWords()))
                .collect(joining("\n")));
        ticked.addListener((property, old, ids) -> {
            List<ObjectId> all = ids.stream().filter(ObjectId::isTable).limit(2).toList();
            chosen.set(List.of());
            partitions.load(job -> all.size() != 1
                    ? List.of()
                    : RowSource.of(backup, all.get(0).table(), scratch.engine())
                            .map(RowSource::slices)
                            .orElse(List.of()));
        });
    }

    /** Empty unless the backup is of several shards. */
    public List<Integer> shardChoices() {
        return backup.shards().size() < 2
                ? List.of()
                : Stream.concat(Stream.of(ALL_SHARDS), backup.shards().stream()).toList();
    }

    public ObservableValue<Boolean> anyInBackup() {
        return tables.map(all -> !all.isEmpty());
    }

    /** Whether the restore brings rows, which then take the place of the live rows. */
    public ObservableValue<Boolean> bringsRows() {
        return mode.flatMap(current -> anyInBackup().map(any -> any && current != Mode.LEAVE));
    }

    public ObservableValue<String> extent() {
        return chosen.flatMap(
                some -> tables.map(all -> some.isEmpty() ? extentOf(all) : SavedPartition.sizeInWords(some)));
    }

    /** The partitions to choose from. Empty unless exactly one table is ticked, and it has several. */
    public ObservableValue<List<SavedPartition>> partitions() {
        return partitions.map(all -> all.size() > 1 ? all : null).orElse(List.of());
    }

    /** The share of the backup that the chosen shard wrote, which must have these objects. */
    Supplier<Backup> source(Set<ObjectId> objects) {
        int number = shard.get();
        return () -> {
            Backup source = backup.ofShard(number);
            objects.forEach(id -> RestoreRequest.requireHeld(source, id));
            return source;
        };
    }

    Set<String> chosenIds() {
        return mode.get() == Mode.LEAVE
                ? Set.of()
                : chosen.get().stream().map(SavedPartition::partition).collect(toSet());
    }

    private static String extentOf(List<BackupItem> tables) {
        return tables.size() == 1
                ? tables.get(0).extent()
                : Messages.count("noun.table", tables.size()) + ", "
                        + Amounts.bytes(
                                tables.stream().mapToLong(BackupItem::bytes).sum());
    }
}
