package dev.steward.rows;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A partition of a live table.
 *
 * @param id empty for a whole table whose partitions are not known
 * @param rows the stored rows, including those that a lightweight delete hides
 * @param masked whether a lightweight delete hides any rows
 * @param digest a hash of the files of its parts
 */
public record Partition(
        String id,
        String label,
        long rows,
        long bytes,
        List<String> parts,
        boolean masked,
        String digest,
        Instant modifiedAt) {
    /** Returns the partitions that have rows. The result is empty if the user may not read {@code system.parts}. */
    public static Optional<List<Partition>> allOf(TableName table, Session session) {
        return read(table, Sql.of("1"), session);
    }

    /** Returns the partitions of all tables in these databases. */
    public static Optional<Map<TableName, List<Partition>>> allIn(List<String> databases, Session session) {
        return ServerFailure.unlessDenied(() -> where(Sql.of("database IN ?", databases), session));
    }

    public static Partition whole(long rows) {
        return new Partition("", "", rows, 0, List.of(), false, "", Instant.EPOCH);
    }

    /**
     * A signature of the parts, or an empty string if they are not known. It includes the file hashes, because part
     * names can recur after a table is emptied.
     */
    public String partsSignature() {
        String blocks = parts.isEmpty() ? "" : PartName.signatureOf(parts);
        return blocks.isEmpty() ? "" : blocks + "/" + digest;
    }

    /**
     * ch-backup's catalogue has only the names of parts, so for its signatures the modification time is compared too.
     */
    public boolean matchesSignature(String saved, Instant savedBy) {
        return saved.equals(partsSignature())
                || (saved.equals(PartName.signatureOf(parts)) && !modifiedAt.isAfter(savedBy));
    }

    /**
     * Whether the partition has had no insert, no mutation and no dropped part since the signature was taken. Merges
     * are allowed.
     */
    public boolean hasTheBlocksOf(String saved) {
        String[] then = saved.split("/", -1);
        String[] now = partsSignature().split("/", -1);
        return then.length > 2
                && now.length > 2
                && then[1].equals(now[1])
                && then[2].equals(now[2])
                && then[0].matches("\\d{1,18}")
                && Long.parseLong(now[0]) >= Long.parseLong(then[0]);
    }

    /** Whether the partition has had no mutation since the signature was taken, and has not been emptied. */
    public boolean hasOnlyGainedSince(String saved) {
        String[] then = saved.split("/", -1);
        String[] now = partsSignature().split("/", -1);
        return then.length > 2
                && now.length > 2
                && then[2].equals(now[2])
                && then[1].matches("\\d{1,18}")
                && dataParts().stream().anyMatch(part -> part.firstBlock() <= Long.parseLong(then[1]));
    }

    /** For example "partition 1" or "partitions 1, 2". */
    public static String inWords(List<String> ids) {
        return (ids.size() == 1 ? "partition " : "partitions ") + Amounts.some(ids);
    }

    /** A WHERE clause for these partitions. An empty list means all partitions. */
    public static Sql filterOf(List<String> ids) {
        return ids.isEmpty() ? Sql.of("") : Sql.of(" WHERE _partition_id IN ?", ids);
    }

    /** A WHERE clause for this partition, or nothing for a whole table. */
    public Sql filter() {
        return id.isEmpty() ? Sql.of("") : Sql.of(" WHERE _partition_id = ?", id);
    }

    /** A WHERE clause for the rows of this partition that meet the condition. */
    public Sql filter(Sql condition) {
        return id.isEmpty() ? Sql.of(" WHERE ?", condition) : Sql.of(" WHERE _partition_id = ? AND ?", id, condition);
    }

    /** Whether only inserts and merges lie between this state and the later one. */
    public boolean hasOnlyGainedBy(Partition later) {
        return later.hasOnlyGainedSince(partsSignature())
                && !hasLostRowsBy(later)
                && later.parts.stream().filter(PartName::isPatch).allMatch(parts::contains);
    }

    /**
     * Whether inserted rows are missing from the later state, other than by a merge. If the parts are not known, the
     * row counts are compared.
     */
    public boolean hasLostRowsBy(@Nullable Partition later) {
        return later == null || (parts.isEmpty() ? later.rows < rows : !areWithin(later));
    }

    public boolean hasGainedRowsSince(@Nullable Partition earlier) {
        return earlier == null || (parts.isEmpty() ? rows > earlier.rows : lastBlock() > earlier.lastBlock());
    }

    /** The block number of the latest insert, or -1 if the parts are not known. */
    public long lastBlock() {
        return dataParts().stream().mapToLong(PartName::lastBlock).max().orElse(-1);
    }

    public boolean hasStillItsParts(TableName table, Session session) {
        return now(table, session).filter(this::equals).isPresent();
    }

    /** The same partition as it is now. Empty if it has no rows any more, or if its parts are not known. */
    public Optional<Partition> now(TableName table, Session session) {
        return parts.isEmpty()
                ? Optional.empty()
                : read(table, Sql.of("endsWith(partition_id, ?)", id), session).orElse(List.of()).stream()
                        .filter(found -> found.id.equals(id))
                        .findFirst();
    }

    private static Optional<List<Partition>> read(TableName table, Sql condition, Session session) {
        return ServerFailure.unlessDenied(() -> where(
                        Sql.of("database = ? AND table = ? AND ?", table.database(), table.table(), condition),
                        session))
                .map(all -> all.getOrDefault(table, List.of()));
    }

    static Map<TableName, List<Partition>> where(Sql condition, Session session) {
        Sql query = Sql.of("""
        SELECT database, table, partition_id, any(partition) AS label, toInt64(sum(rows)) AS stored, toInt64(sum(bytes_on_disk)) AS size,
            arrayStringConcat(arraySort(groupArray(name)), ' ') AS names, max(has_lightweight_delete) AS masked,
            hex(groupBitXor(sipHash64(name, hash_of_all_files))) AS digest, max(modification_time) AS modified
        FROM system.parts WHERE active AND rows > 0 AND ? GROUP BY database, table, partition_id""", condition);
        return session.list(query, row -> Map.entry(row.table("table"), from(row))).stream()
                .collect(groupingBy(
                        Map.Entry::getKey,
                        Collectors.collectingAndThen(
                                mapping(Map.Entry::getValue, Collectors.toList()), Partition::withTheirPatches)));
    }

    private static Partition from(Row row) {
        return new Partition(
                row.string("partition_id"),
                row.string("label"),
                row.number("stored"),
                row.number("size"),
                List.of(row.string("names").split(" ", -1)),
                row.number("masked") > 0,
                row.string("digest"),
                row.instant("modified"));
    }

    private static List<Partition> withTheirPatches(List<Partition> ofOneTable) {
        var byId = new TreeMap<String, Partition>();
        ofOneTable.stream()
                .sorted(Comparator.comparing((Partition found) -> found.id.length())
                        .thenComparing(Partition::id))
                .forEach(found -> {
                    if (PartName.isPatch(found.id)) {
                        byId.computeIfPresent(PartName.patched(found.id), (id, known) -> known.patchedBy(found));
                    } else {
                        byId.put(found.id, found);
                    }
                });
        return List.copyOf(byId.values());
    }

    private boolean areWithin(Partition other) {
        List<PartName> others = other.dataParts();
        return dataParts().stream()
                .allMatch(own -> others.stream()
                        .anyMatch(
                                part -> part.firstBlock() <= own.firstBlock() && own.lastBlock() <= part.lastBlock()));
    }

    private List<PartName> dataParts() {
        return parts.stream()
                .flatMap(name -> PartName.parse(name).stream())
                .filter(part -> part.partition().equals(id))
                .toList();
    }

    private Partition patchedBy(Partition patch) {
        return new Partition(
                id,
                label,
                rows,
                bytes,
                Stream.concat(parts.stream(), patch.parts.stream()).toList(),
                true,
                digest + patch.digest,
                Collections.max(List.of(modifiedAt, patch.modifiedAt)));
    }
}
