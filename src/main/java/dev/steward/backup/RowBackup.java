package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Omission;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.rows.ManyTables;
import dev.steward.rows.Partition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.RowPolicies;
import dev.steward.sql.TableName;
import dev.steward.table.ReplicaStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Saves the rows of tables whose statements have been read, a piece for each partition. */
final class RowBackup {
    /** Each query keeps one core of the server busy, and needs some megabytes here. */
    static final int AT_ONCE = 3;

    /** A partition that has been moved on more often than this during one backup is not followed further. */
    private static final int MOST_ROUNDS = 6;

    private final Session session;
    private final PartitionReads reads;
    private final Predicate<TableName> isNew;
    private final List<TableName> dropped = new ArrayList<>();
    private final Job job;
    private final Map<TableName, SavedRows> saved = new ConcurrentHashMap<>();
    private final RowFailures failures;
    private final Map<TablePartition, SavedRows.Piece> pieces = new ConcurrentHashMap<>();

    /**
     * The rows of one table.
     *
     * @param name under which they are saved
     * @param holder that table itself, or a view's inner table
     * @param owner the table that the user would name, which differs for the inner tables of a TimeSeries table
     */
    record Table(TableName name, LiveObject holder, TableName owner) {}

    /** The predicate is true for a table that was chosen, and was not there when the definitions were read. */
    RowBackup(PartitionReads reads, Predicate<TableName> isNew) {
        this.reads = reads;
        this.isNew = isNew;
        session = reads.session();
        failures = reads.failures();
        job = session.job();
    }

    void leaveOut(TableName table, String why) {
        saved.put(table, SavedRows.none(table, why));
    }

    /** A table that cannot be read is recorded in the failures, and does not stop the others. */
    RowIndex save(List<Table> tables, List<ReplicaStatus> behind) {
        job.begin("Listing partitions");
        List<TableReader> readers = readersOf(tables);
        Map<TablePartition, Partition> listed = list(readers);
        job.begin("Backing up rows", rowsIn(listed), Progress.Unit.ROWS);
        pieces.putAll(reads.save(listed));
        readWhatHasMoved(readers.stream().filter(TableReader::hasParts).toList(), listed);
        List<ObjectId> holders =
                tables.stream().map(table -> ObjectId.of(table.holder().name())).toList();
        Map<ObjectId, Definition> now = new LiveSchema(session).definitions(holders);
        Map<TableReader, List<SavedRows.Piece>> byTable = pieces.entrySet().stream()
                .collect(
                        groupingBy(piece -> piece.getKey().table(), mapping(Map.Entry::getValue, Collectors.toList())));
        for (TableReader reader : readers) {
            saved.put(reader.name(), reader.summary(byTable.getOrDefault(reader, List.of())));
            if (reader.isUnalteredAmong(now)) {
                continue;
            }
            if (!reader.hasBeenDropped()) {
                failures.fail(reader.name(), "It was altered or replaced during the backup.");
            } else if (failures.wasNotFound(reader.name())
                    || (!byTable.containsKey(reader) && !failures.hasFailed(reader.name()))) {
                failures.forget(reader.name());
                dropped.add(reader.name());
                leaveOut(reader.name(), "The table was dropped during the backup.");
            }
        }
        for (Table table : tables) {
            behind.stream()
                    .filter(status -> status.table().equals(table.holder().name()))
                    .forEach(status -> saved.computeIfPresent(
                            table.name(),
                            (name, rows) -> rows.warnedOf("This replica of " + name + " " + status.fault() + ", so "
                                    + SavedRows.BEHIND + ".")));
        }
        failures.reasons().forEach(this::leaveOut);
        return new RowIndex(session.timeZone(), new TreeMap<>(saved));
    }

    /** The tables of which no rows, or only some, can be saved however often it is tried. */
    SortedMap<TableName, Omission.Kind> incomplete() {
        var incomplete = new TreeMap<TableName, Omission.Kind>();
        saved.values().stream()
                .filter(SavedRows::areKnownToBePartial)
                .forEach(rows -> incomplete.put(rows.table(), Omission.Kind.SOME_ROWS));
        failures.impossible().forEach(table -> incomplete.put(table, Omission.Kind.ALL_ROWS));
        return incomplete;
    }

    /** The tables that were dropped before their rows had been read. */
    List<TableName> dropped() {
        return dropped;
    }

    /** Leaves out the tables that fail already. */
    private List<TableReader> readersOf(List<Table> tables) {
        Optional<RowPolicies> policies = RowPolicies.read(session);
        List<LiveObject> views = new LiveSchema(session).viewsAndDictionaries();
        Set<TableName> refreshed = views.stream()
                .filter(view ->
                        view.definition().isRefreshable() && !view.definition().appendsOnRefresh())
                .map(view -> view.definition().target().orElse(view.name()))
                .collect(toSet());
        Map<TableName, Definition> inParts = tables.stream()
                .map(Table::holder)
                .filter(holder -> holder.definition().isMergeTree())
                .collect(toMap(LiveObject::name, LiveObject::definition));
        Map<TableName, List<String>> computed = ManyTables.computedOnReading(inParts, session);
        Function<Table, Optional<TableReader>> opening = table -> failures.attempt(table.name(), () -> {
            TableName holder = table.holder().name();
            boolean mayHavePolicy =
                    policies.map(known -> !known.on(holder).isEmpty()).orElse(true);
            List<String> own = computed.getOrDefault(holder, List.of());
            return new TableReader(
                    table.name(), table.holder(), mayHavePolicy, refreshed.contains(table.name()), own, session);
        });
        return Parallel.map(tables, AT_ONCE, job, opening).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private Map<TablePartition, Partition> list(List<TableReader> readers) {
        List<TableName> holders = readers.stream()
                .filter(TableReader::hasParts)
                .map(TableReader::holderName)
                .toList();
        Map<TableName, List<Partition>> inParts =
                ManyTables.partitions(holders, session).orElse(Map.of());
        var found = new ConcurrentHashMap<TableReader, List<Partition>>();
        Parallel.forEach(readers, AT_ONCE, job, reader -> {
            List<Partition> known = inParts.get(reader.holderName());
            failures.attempt(reader.name(), () -> known != null ? known : List.of(reader.whole()))
                    .ifPresent(partitions -> found.put(reader, partitions));
        });
        var listed = new LinkedHashMap<TablePartition, Partition>();
        for (TableReader reader : readers) {
            found.getOrDefault(reader, List.of())
                    .forEach(partition -> listed.put(new TablePartition(reader, partition.id()), partition));
        }
        return listed;
    }

    private void readWhatHasMoved(List<TableReader> readers, Map<TablePartition, Partition> listed) {
        var moved = new MovedRows(listed, this::savedRowsOf);
        for (int rounds = 1; ; rounds++) {
            MovedRows.Round round = moved.next(() -> list(readers)).orElse(null);
            if (round == null) {
                failWhatWentToNewTables(moved.unreceived(), listed);
                return;
            }
            if (rounds > MOST_ROUNDS) {
                round.receivers()
                        .keySet()
                        .forEach(key -> failures.fail(key.table().name(), "Partitions kept moving in and out of it."));
                return;
            }
            job.reduceTotal(-rowsIn(round.receivers()) - rowsIn(round.givers()));
            pieces.putAll(reads.save(round.receivers()));
            pieces.putAll(reads.save(round.givers()));
            pieces.keySet().removeAll(round.emptied());
        }
    }

    /** Rows that moved to a table created during the backup would be saved under neither table. */
    private void failWhatWentToNewTables(Set<TablePartition> emptied, Map<TablePartition, Partition> listed) {
        List<TablePartition> missed = emptied.stream()
                .filter(key -> listed.containsKey(key)
                        && savedRowsOf(key) < requireNonNull(listed.get(key)).rows())
                .toList();
        if (missed.isEmpty()) {
            return;
        }
        List<String> databases = new LiveSchema(session)
                .databases().stream().map(LiveDatabase::name).toList();
        Partition.allIn(databases, session).orElse(Map.of()).forEach((table, partitions) -> {
            List<String> ids = partitions.stream().map(Partition::id).toList();
            String why = "A partition may have moved from it to " + table + ", which was created during the backup.";
            missed.stream()
                    .filter(key -> isNew.test(table) && ids.contains(key.partition()))
                    .forEach(key -> failures.failEvenIfDropped(key.table().name(), why));
        });
    }

    private long savedRowsOf(TablePartition key) {
        SavedRows.Piece piece = pieces.get(key);
        return piece == null ? 0 : piece.partition().rows();
    }

    private static long rowsIn(Map<TablePartition, Partition> partitions) {
        return partitions.values().stream().mapToLong(Partition::rows).sum();
    }
}
