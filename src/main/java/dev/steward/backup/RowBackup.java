package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Omission;
import dev.steward.archive.PieceWriter;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.ManyTables;
import dev.steward.rows.Mutation;
import dev.steward.rows.Partition;
import dev.steward.rows.PendingMutation;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.RowPolicies;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.table.ReplicaStatus;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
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
    private final PieceWriter writer;
    private final SliceBackup slices;
    private final boolean keepsSecrets;
    private final Predicate<TableName> isNew;
    private final List<TableName> dropped = new ArrayList<>();
    private final Clock clock;
    private final Job job;
    private final Map<TableName, SavedRows> saved = new ConcurrentHashMap<>();
    private final RowFailures failures;
    private final Map<MovedRows.TablePartition, SavedRows.Piece> pieces = new ConcurrentHashMap<>();

    /**
     * The rows of one table.
     *
     * @param name under which they are saved
     * @param holder that table itself, or a view's inner table
     * @param owner the table that the user would name, which differs for the inner tables of a TimeSeries table
     */
    record Table(TableName name, LiveObject holder, TableName owner) {}

    /** The predicate is true for a table that was chosen, and was not there when the definitions were read. */
    RowBackup(
            Session session,
            PieceWriter writer,
            SliceBackup slices,
            RowFailures failures,
            boolean keepsSecrets,
            Predicate<TableName> isNew,
            Clock clock) {
        this.failures = failures;
        this.keepsSecrets = keepsSecrets;
        this.isNew = isNew;
        this.session = LosslessSettings.reading(session);
        this.writer = writer;
        this.slices = slices;
        this.clock = clock;
        this.job = session.job();
    }

    void leaveOut(TableName table, String why) {
        saved.put(table, SavedRows.none(table, why));
    }

    /** A table that cannot be read is recorded in the failures, and does not stop the others. */
    RowIndex save(List<Table> tables, List<ReplicaStatus> behind) {
        job.begin("Listing partitions");
        Optional<RowPolicies> policies = RowPolicies.read(session);
        Set<TableName> refreshed = new LiveSchema(session)
                .viewsAndDictionaries().stream()
                        .filter(view -> view.definition().isRefreshable()
                                && !view.definition().appendsOnRefresh())
                        .map(view -> TableName.tryParse(
                                        ParsedDefinition.of(view.definition()).clause("TO"))
                                .orElse(view.name()))
                        .collect(toSet());
        Map<TableName, List<String>> computed = ManyTables.computedOnReading(
                tables.stream()
                        .map(Table::holder)
                        .filter(holder -> TableEngine.of(holder.definition()).isMergeTree())
                        .collect(toMap(LiveObject::name, LiveObject::definition)),
                session);
        Function<Table, TableReader> opening = table -> {
            boolean mayHavePolicy = policies.map(
                            known -> !known.on(table.holder().name()).isEmpty())
                    .orElse(true);
            return new TableReader(
                    table.name(),
                    table.holder(),
                    mayHavePolicy,
                    refreshed.contains(table.name()),
                    computed.getOrDefault(table.holder().name(), List.of()),
                    session);
        };
        List<TableReader> readers =
                Parallel.map(tables, AT_ONCE, job, table -> failures.attempt(table.name(), () -> opening.apply(table)))
                        .stream()
                        .flatMap(Optional::stream)
                        .toList();
        Map<MovedRows.TablePartition, Partition> listed = list(readers);
        job.begin("Backing up rows", rowsIn(listed), Progress.Unit.ROWS);
        read(listed);
        readWhatHasMoved(readers.stream().filter(TableReader::hasParts).toList(), listed);
        Map<ObjectId, Definition> now = new LiveSchema(session)
                .definitions(tables.stream()
                        .map(table -> ObjectId.of(table.holder().name()))
                        .toList());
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

    private Map<MovedRows.TablePartition, Partition> list(List<TableReader> readers) {
        var listed = new LinkedHashMap<MovedRows.TablePartition, Partition>();
        Map<TableName, List<Partition>> inParts = ManyTables.partitions(
                        readers.stream()
                                .filter(TableReader::hasParts)
                                .map(reader -> reader.holder().name())
                                .toList(),
                        session)
                .orElse(Map.of());
        Iterator<List<Partition>> partitions = Parallel.map(
                        readers,
                        AT_ONCE,
                        job,
                        reader -> failures.attempt(
                                        reader.name(),
                                        () -> Optional.ofNullable(inParts.get(
                                                        reader.holder().name()))
                                                .orElseGet(() -> List.of(reader.whole())))
                                .orElse(List.of()))
                .iterator();
        readers.forEach(reader -> partitions
                .next()
                .forEach(partition -> listed.put(new MovedRows.TablePartition(reader, partition.id()), partition)));
        return listed;
    }

    private void read(Map<MovedRows.TablePartition, Partition> partitions) {
        var open = new LinkedHashMap<>(partitions);
        Consumer<Map<MovedRows.TablePartition, SavedRows.Piece>> keeping = done -> {
            pieces.putAll(done);
            open.keySet().removeAll(done.keySet());
        };
        keeping.accept(slices.unchangedAmong(open, clock.instant()));
        keeping.accept(new GroupedRead(session, writer, slices, failures, clock).save(open));
        readEach(open);
    }

    private void readEach(Map<MovedRows.TablePartition, Partition> partitions) {
        Parallel.forEach(partitions.entrySet(), AT_ONCE, job, partition -> {
            TableReader reader = partition.getKey().table();
            Optional<SavedRows.Piece> sliced = failures.attempt(
                            reader.name(), () -> slices.read(reader, partition.getValue(), clock.instant()))
                    .flatMap(piece -> piece);
            if (sliced.isPresent()) {
                pieces.put(partition.getKey(), sliced.orElseThrow());
                return;
            }
            failures.attempt(reader.name(), reader::unfinishedMutations).ifPresent(unfinished -> {
                if (unfinished.stream().noneMatch(Mutation::hidesValues)) {
                    try {
                        failures.attempt(reader.name(), () -> pieceOf(reader, partition.getValue(), unfinished))
                                .ifPresent(piece -> pieces.put(partition.getKey(), piece));
                    } catch (TableReader.ColumnCleared cleared) {
                        failures.fail(reader.name(), cleared.problem());
                    }
                } else {
                    failures.fail(reader.name(), "The server shows a column as empty in all partitions.");
                }
                unfinished.stream().findFirst().ifPresent(mutation -> failures.noteMutation(reader.name(), mutation));
            });
        });
    }

    private void readWhatHasMoved(List<TableReader> readers, Map<MovedRows.TablePartition, Partition> listed) {
        var moved = new MovedRows(listed);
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
            read(round.receivers());
            read(round.givers());
            pieces.keySet().removeAll(round.emptied());
        }
    }

    /** Rows that moved to a table created during the backup would be saved under neither table. */
    private void failWhatWentToNewTables(
            Set<MovedRows.TablePartition> emptied, Map<MovedRows.TablePartition, Partition> listed) {
        List<MovedRows.TablePartition> missed = emptied.stream()
                .filter(key -> listed.containsKey(key)
                        && Optional.ofNullable(pieces.get(key))
                                        .map(piece -> piece.partition().rows())
                                        .orElse(0L)
                                < requireNonNull(listed.get(key)).rows())
                .toList();
        if (missed.isEmpty()) {
            return;
        }
        List<String> databases = new LiveSchema(session)
                .databases().stream().map(LiveDatabase::name).toList();
        Partition.allIn(databases, session)
                .orElse(Map.of())
                .forEach((table, partitions) -> missed.stream()
                        .filter(key -> isNew.test(table)
                                && partitions.stream()
                                        .anyMatch(partition -> partition.id().equals(key.partition())))
                        .forEach(key -> failures.failEvenIfDropped(
                                key.table().name(),
                                "A partition may have moved from it to " + table
                                        + ", which was created during the backup.")));
    }

    private static long rowsIn(Map<MovedRows.TablePartition, Partition> partitions) {
        return partitions.values().stream().mapToLong(Partition::rows).sum();
    }

    private SavedRows.Piece pieceOf(TableReader reader, Partition partition, List<Mutation> unfinished) {
        job.describe("Backing up " + reader.name());
        List<PendingMutation> pending = reader.pendingIn(partition, unfinished).stream()
                .map(mutation -> keepsSecrets ? mutation : mutation.withoutCredentials())
                .toList();
        String identity = reader.identityOf(partition, pending);
        Optional<SavedRows.Piece> earlier = writer.reuse(identity);
        if (earlier.isPresent()) {
            job.reduceTotal(partition.rows());
            return earlier.orElseThrow();
        }
        return spoolingIfBroken(spooled -> writer.write(
                reader.name(),
                partition.id(),
                identity,
                pending,
                clock.instant(),
                spooled,
                out -> reader.read(partition, pending.isEmpty() ? List.of() : unfinished, out, job)));
    }

    /** A server cuts a stream that the storage holds up. The second try goes through a temporary file. */
    static <T> T spoolingIfBroken(Function<Boolean, T> writing) {
        try {
            return writing.apply(false);
        } catch (ServerFailure failure) {
            if (!failure.isOfBrokenStream()) {
                throw failure;
            }
            return writing.apply(true);
        }
    }
}
