package dev.steward.backup;

import dev.steward.archive.PieceWriter;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.rows.Exact;
import dev.steward.rows.Partition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.RowPolicies;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Clock;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** Saves the rows of tables whose statements have been read, a piece for each partition. */
final class RowBackup {
    /** Each keeps a core of the server busy, and some megabytes here. */
    private static final int AT_ONCE = 3;

    private final Session session;
    private final PieceWriter writer;
    private final Clock clock;
    private final Job job;
    private final Map<TableName, SavedRows> saved = new ConcurrentHashMap<>();
    private final Map<TableName, String> failed = new ConcurrentSkipListMap<>();

    /**
     * The rows of one table.
     *
     * @param name under which they are saved
     * @param holder that table itself, or a view's inner table
     * @param owner the table that the user would name, which differs for the inner tables of a TimeSeries table
     */
    record Table(TableName name, LiveObject holder, TableName owner) {}

    RowBackup(Session session, PieceWriter writer, Clock clock, Job job) {
        this.session = Exact.reading(session);
        this.writer = writer;
        this.clock = clock;
        this.job = job;
    }

    void leaveOut(TableName table, String why) {
        saved.put(table, SavedRows.none(table, why));
    }

    /** A table that the server will not give does not stop the others. */
    RowIndex save(List<Table> tables) {
        job.begin("Listing partitions");
        List<TableReader> readers = Parallel.map(
                        tables,
                        AT_ONCE,
                        job,
                        table -> attempt(table.name(), () -> new TableReader(table.name(), table.holder(), session)))
                .stream()
                .flatMap(Optional::stream)
                .toList();
        List<Map.Entry<TableReader, Partition>> work = readers.stream()
                .flatMap(reader -> reader.partitions().stream().map(partition -> Map.entry(reader, partition)))
                .toList();
        job.begin(
                "Backing up rows",
                work.stream().mapToLong(item -> item.getValue().rows()).sum(),
                Progress.Unit.ROWS);
        Iterator<Optional<SavedRows.Piece>> pieces = Parallel.map(
                        work,
                        AT_ONCE,
                        job,
                        item -> attempt(item.getKey().name(), () -> pieceOf(item.getKey(), item.getValue())))
                .iterator();
        Map<ObjectId, Definition> now = new LiveSchema(session)
                .definitions(tables.stream()
                        .map(table -> ObjectId.of(table.holder().name()))
                        .toList());
        RowPolicies policies = RowPolicies.read(session).orElse(new RowPolicies(List.of()));
        for (TableReader reader : readers) {
            List<SavedRows.Piece> own = reader.partitions().stream().map(partition -> pieces.next()).toList().stream()
                    .flatMap(Optional::stream)
                    .toList();
            if (!reader.isUnalteredAmong(now)) {
                failed.putIfAbsent(reader.name(), "It was altered or replaced during the backup.");
            }
            saved.put(
                    reader.name(),
                    reader.summary(own, !policies.on(reader.name()).isEmpty()));
        }
        failed.forEach(this::leaveOut);
        return new RowIndex(
                session.list(Sql.of("SELECT serverTimeZone() AS zone"), row -> row.string("zone"))
                        .get(0),
                new TreeMap<>(saved));
    }

    /** What should have been saved and was not. */
    List<String> skipped() {
        return failed.entrySet().stream()
                .map(table -> "the rows of " + table.getKey() + " ("
                        + table.getValue().replaceFirst("\\.$", "") + ")")
                .toList();
    }

    private SavedRows.Piece pieceOf(TableReader reader, Partition partition) {
        job.describe("Backing up " + reader.name());
        String identity = reader.identityOf(partition);
        Optional<SavedRows.Piece> earlier = writer.takeOver(identity);
        earlier.ifPresent(piece -> job.spare(partition.rows()));
        return earlier.orElseGet(() -> writer.write(
                reader.name(), partition.id(), identity, clock.instant(), out -> reader.read(partition, out, job)));
    }

    private <T> Optional<T> attempt(TableName table, Supplier<T> work) {
        try {
            return failed.containsKey(table) ? Optional.empty() : Optional.of(work.get());
        } catch (ServerFailure failure) {
            if (!ServerFailure.is(
                    failure,
                    ServerFailure.Kind.REJECTED,
                    ServerFailure.Kind.MISSING_GRANT,
                    ServerFailure.Kind.UNKNOWN_TABLE,
                    ServerFailure.Kind.UNKNOWN_COLUMN,
                    ServerFailure.Kind.UNKNOWN_DATABASE)) {
                throw failure;
            }
            failed.putIfAbsent(
                    table,
                    failure.kind() == ServerFailure.Kind.MISSING_GRANT
                            ? failure.problem() + " " + failure.remedy()
                            : failure.problem());
            return Optional.empty();
        }
    }
}
