package dev.steward.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Mutation;
import dev.steward.rows.PartName;
import dev.steward.rows.Partition;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.rows.SliceScan;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.storage.Digests;
import dev.steward.table.HiddenRows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.io.output.ProxyOutputStream;

/** Reads one table's rows a partition at a time, each with a fingerprint if it did not change meanwhile. */
final class TableReader {
    private final TableName name;
    private final LiveObject holder;
    private final Session session;
    private final List<String> columns;
    private final boolean inParts;
    private final boolean filtered;
    private final boolean refreshed;
    private final List<String> hashed;
    private final boolean merging;
    private final boolean hasChangingDefaults;
    private volatile boolean sawFewer;

    /** A CLEAR COLUMN that is pending when a query begins shows it zeros in every partition, even if it ends before the query does. */
    static final class ColumnCleared extends Failure {
        ColumnCleared() {
            super(
                    "A CLEAR COLUMN began during the read, and the server may have shown that column as empty in all partitions.",
                    "");
        }
    }

    /** A table that each refresh of a view replaces is read in one piece, so that all its rows come from the same refresh. */
    TableReader(
            TableName name,
            LiveObject holder,
            boolean mayHavePolicy,
            boolean refreshed,
            List<String> computedOnReading,
            Session session) {
        this.refreshed = refreshed;
        this.name = name;
        this.holder = holder;
        this.session = session;
        columns = Rows.storedColumns(holder.definition());
        merging = Rows.areThinnedByMerges(holder.definition());
        inParts = !refreshed
                && holder.definition().isMergeTree()
                && Collections.disjoint(Rows.columnsOf(holder.definition()).keySet(), Set.of("_part", "_partition_id"));
        filtered = mayHavePolicy && HiddenRows.mayBeIn(holder.name(), inParts, session);
        List<String> computed = inParts ? computedOnReading : List.of();
        hasChangingDefaults = computed.stream()
                .map(Rows.columnsOf(holder.definition())::get)
                .anyMatch(column -> Tokenizer.significant(requireNonNull(column).expression()).stream()
                        .anyMatch(Token::isName));
        hashed = RowChecksum.hashable(holder.definition()).stream()
                .filter(column -> !computed.contains(column))
                .toList();
    }

    TableName name() {
        return name;
    }

    LiveObject holder() {
        return holder;
    }

    TableName holderName() {
        return holder.name();
    }

    /** Empty if the table cannot be saved as slices. */
    Optional<SliceScan> sliceScan() {
        return inParts ? SliceScan.of(holder.name(), holder.definition(), hashed, session) : Optional.empty();
    }

    /** False if a row policy, or a default that is computed on reading, can change the rows while the data parts stay the same. */
    boolean showsOnlyItsParts() {
        return !filtered && !hasChangingDefaults;
    }

    boolean hasChecksum() {
        return !hashed.isEmpty();
    }

    /** For a table whose parts are not known. */
    Partition whole() {
        return Partition.whole(Rows.count(holder.name(), session));
    }

    RowChecksum.Scope scopeOf(List<String> partitions) {
        return new RowChecksum.Scope(holder.name(), holder.definition(), hashed, partitions);
    }

    boolean hasParts() {
        return inParts;
    }

    boolean canShareParts(TableReader other) {
        return inParts && other.inParts && Set.copyOf(columns).equals(Set.copyOf(other.columns));
    }

    /** Called just before each partition is read. Empty if the server applies mutations on reading, because the saved rows then include them. */
    List<Mutation> unfinishedMutations() {
        return inParts && LosslessSettings.canReadUnmutated(session)
                ? Mutation.unfinishedOn(holder.name(), session).orElse(List.of())
                : List.of();
    }

    List<PendingMutation> pendingIn(Partition partition, List<Mutation> unfinished) {
        return Mutation.pendingIn(unfinished, holder, partition, session);
    }

    /** Equal in a later run only if that would read the same rows. */
    String identityOf(Partition partition, List<PendingMutation> pending) {
        UUID origin = holder.uuid() == null || partition.partsSignature().isEmpty() ? UUID.randomUUID() : holder.uuid();
        String reader = session.server().info().user()
                + (filtered ? " filtered" : "")
                + pending.stream().map(mutation -> " " + mutation.id()).collect(joining());
        List<String> facts = List.of(
                origin.toString(),
                name.toString(),
                holder.definition().body(),
                Sql.names(hashed).text(),
                partition.id(),
                partition.partsSignature(),
                reader);
        return Digests.sha256Of(JsonWriter.compact(JsonWriter.strings(facts)).getBytes(UTF_8));
    }

    /** The fingerprint takes a query of its own, so it is kept only if both queries are known to have seen the same rows. */
    SavedPartition read(Partition partition, List<Mutation> pending, OutputStream out, Job job) throws IOException {
        Set<String> finishedClearings = clearings(true);
        Optional<RowChecksum> before = checksumOf(partition);
        long rows = copy(partition.filter(), pending, out, job);
        if (!finishedClearings.containsAll(clearings(false))) {
            throw new ColumnCleared();
        }
        boolean unchanged = partition.hasStillItsParts(holder.name(), session);
        if (unchanged
                && before.filter(checksum -> rows < checksum.rows()).isPresent()
                && checksumOf(partition).equals(before)) {
            throw new Failure(
                    "Fewer rows of " + name + " arrived than the server counts.",
                    "Check any proxy on the way, and try again.");
        }
        if (unchanged) {
            noteRowsOf(partition, rows);
        }
        Predicate<RowChecksum> holds = checksum ->
                fits(checksum, rows) && (unchanged || checksumOf(partition).equals(before));
        return saved(partition, rows, before.filter(holds));
    }

    /** Whether the checksum can be of a read that gave this many rows. */
    boolean fits(RowChecksum checksum, long rows) {
        return merging ? checksum.rows() <= rows : checksum.rows() == rows;
    }

    static SavedPartition saved(Partition partition, long rows, Optional<RowChecksum> checksum) {
        Long fingerprint = checksum.map(RowChecksum::fingerprint).orElse(null);
        return new SavedPartition(partition.id(), partition.label(), rows, 0, partition.partsSignature(), fingerprint);
    }

    /** Sends the rows that a WHERE clause selects, and returns how many there were. */
    long copy(Sql filter, List<Mutation> pending, OutputStream out, Job job) throws IOException {
        var metered = new ProxyOutputStream(out) {
            @Override
            protected void afterWrite(int bytes) {
                job.advance(0, bytes);
            }
        };
        boolean inOrder = merging || !holder.definition().isMergeTree();
        Session reading = inOrder ? LosslessSettings.readingInOrder(session) : session;
        // A user who may not ask for one thread has to have the rows sorted into the order of their inserts.
        Sql order = merging && inParts && !LosslessSettings.canReadInOrder(session)
                ? Sql.of(" ORDER BY ?, _part_offset", PartName.FIRST_BLOCK)
                : Sql.of("");
        Sql from = Sql.of("???", holder.name(), filter, order);
        var sent = new ArrayList<>(columns);
        if (!pending.isEmpty()) {
            Sql marks = Sql.of("? AS ?", Mutation.pendingIdsExpression(pending), Sql.name(PendingMutation.COLUMN));
            from = Sql.of("(SELECT ?, ? FROM ?)", Sql.names(columns), marks, from);
            sent.add(PendingMutation.COLUMN);
        }
        return reading.copyOut(sent, from, metered, job::advance);
    }

    /** Reads several small partitions with one query. Those that the result lacks must be read on their own. */
    Map<String, PartitionSplit.Share> copyTogether(List<String> partitions) {
        if (merging && !LosslessSettings.canReadInOrder(session)) {
            return Map.of();
        }
        Session reading = merging ? LosslessSettings.readingInOrder(session) : session;
        Predicate<ServerFailure> mayWorkAlone = failure -> failure.isOfBrokenStream() || !failure.concernsAllRequests();
        return ServerFailure.unless(
                        mayWorkAlone, () -> new PartitionSplit(partitions).read(holder.name(), columns, reading))
                .orElse(Map.of());
    }

    /** For a partition whose parts did not change while it was read. If fewer rows came than it stores, a row policy hid the rest. */
    void noteRowsOf(Partition partition, long rows) {
        if (!partition.masked() && LosslessSettings.canReadUnmutated(session) && rows < partition.rows()) {
            sawFewer = true;
        }
    }

    /** A column that has been added meanwhile does no harm: the rows fit the definition that the backup has. */
    boolean isUnalteredAmong(Map<ObjectId, Definition> live) {
        Definition now = live.get(ObjectId.of(holder.name()));
        var saved = Rows.storedTypes(holder.definition()).entrySet();
        return now != null
                && (refreshed || Objects.equals(now.uuid(), holder.uuid()))
                && Rows.storedTypes(now).entrySet().containsAll(saved);
    }

    /** False for a table that was only renamed or detached. */
    boolean hasBeenDropped() {
        return holder.uuid() != null
                && !session.exists(Sql.of("SELECT 1 FROM system.tables WHERE uuid = ?", holder.uuid()))
                && new LiveSchema(session).detached(holder.name()).isEmpty();
    }

    SavedRows summary(Collection<SavedRows.Piece> pieces) {
        String user = session.server().info().user();
        String warning = sawFewer || filtered
                ? "User " + user + " cannot read all rows of " + name + ": " + SavedRows.PARTIAL
                        + ", and they are not in the backup."
                : "";
        List<SavedRows.Piece> withRows = pieces.stream()
                .filter(piece -> piece.partition().rows() > 0)
                .sorted(Comparator.comparing(piece -> piece.partition().partition()))
                .toList();
        return new SavedRows(name, columns, hashed, withRows, "", warning);
    }

    /** Empty if the server rejects the query, as for lack of memory. The rows are still worth saving. */
    Optional<RowChecksum> checksumOf(Partition partition) {
        return hashed.isEmpty()
                ? Optional.empty()
                : ServerFailure.unless(
                        failure -> failure.kind() == ServerFailure.Kind.REJECTED,
                        () -> RowChecksum.of(holder.name(), holder.definition(), hashed, partition.filter(), session));
    }

    private Set<String> clearings(boolean onlyFinished) {
        return inParts ? Mutation.hidingValuesOn(holder.name(), onlyFinished, session) : Set.of();
    }
}
