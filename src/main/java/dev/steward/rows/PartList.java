package dev.steward.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The data parts with rows that a table has at one moment, in the order in which their rows were inserted.
 *
 * @param mutationOfEmpty the last mutation of the parts without rows. A merge passes it on to a part with rows, where it would look like a new mutation.
 */
public record PartList(List<Part> parts, long mutationOfEmpty) {
    public static final PartList NONE = new PartList(List.of(), 0);

    /**
     * One data part.
     *
     * @param files a hash of its files. Unlike the name, it stays the same when the part is linked or moved into
     *     another table.
     * @param mutation 0 if it has had none
     */
    public record Part(String partition, String name, String files, long firstBlock, long lastBlock, long mutation) {
        /** A patch part holds a lightweight update, and no rows of its own. */
        public boolean isPatch() {
            return PartName.isPatch(partition);
        }
    }

    /** Lists the parts of these partitions, or of the whole table if none is given. */
    public static PartList of(TableName table, Collection<String> partitions, Session session) {
        Sql query = Sql.of("""
                SELECT partition_id, name, hash_of_all_files, min_block_number, max_block_number,
                    if(data_version = min_block_number, 0, data_version) AS mutation, rows
                FROM system.parts WHERE database = ? AND table = ? AND active ORDER BY partition_id, min_block_number""", table.database(), table.table());
        Set<String> wanted = Set.copyOf(partitions);
        var parts = new ArrayList<Part>();
        long mutationOfEmpty = 0;
        for (Map.Entry<Part, Long> found : session.list(
                query,
                row -> Map.entry(
                        new Part(
                                row.string("partition_id"),
                                row.string("name"),
                                row.string("hash_of_all_files"),
                                row.number("min_block_number"),
                                row.number("max_block_number"),
                                row.number("mutation")),
                        row.number("rows")))) {
            Part part = found.getKey();
            if (!wanted.isEmpty() && !wanted.contains(PartName.patched(part.partition()))) {
                continue;
            }
            if (found.getValue() > 0) {
                parts.add(part);
            } else {
                mutationOfEmpty = Math.max(mutationOfEmpty, part.mutation());
            }
        }
        return new PartList(List.copyOf(parts), mutationOfEmpty);
    }

    public PartList where(Predicate<Part> wanted) {
        return new PartList(parts.stream().filter(wanted).toList(), mutationOfEmpty);
    }

    public PartList withoutPatches() {
        return where(part -> !part.isPatch());
    }

    public boolean isEmpty() {
        return parts.isEmpty();
    }

    public List<String> partitions() {
        return withoutPatches().parts.stream().map(Part::partition).distinct().toList();
    }

    public List<String> names() {
        return parts.stream().map(Part::name).toList();
    }

    /**
     * Returns the parts that have no identical part in the other list. Equal inserts make equal parts, so each other
     * part cancels only one.
     */
    public PartList minus(PartList others) {
        Map<List<String>, Long> twins =
                others.parts.stream().collect(groupingBy(part -> List.of(part.partition, part.files), counting()));
        return where(part -> twins.merge(List.of(part.partition, part.files), -1L, Long::sum) < 0);
    }

    /** Returns the parts that hold only rows inserted after the earlier list was made. */
    public PartList insertedSince(PartList earlier) {
        Map<String, Long> last = earlier.lastBlocks();
        return withoutPatches().where(part -> part.firstBlock > last.getOrDefault(part.partition, -1L));
    }

    /** A hash that changes with each insert, but not with a merge or a mutation. */
    public String insertsSignature() {
        return Digests.sha256Of(lastBlocks().entrySet().stream()
                .map(partition -> partition.getKey() + "=" + partition.getValue())
                .collect(joining(","))
                .getBytes(UTF_8));
    }

    /**
     * A patch part stays for a while after it has been applied. It is unapplied only while some part has an older
     * version.
     */
    public boolean hasUnappliedPatches() {
        return parts.stream()
                .filter(Part::isPatch)
                .anyMatch(patch -> parts.stream()
                        .anyMatch(part -> part.partition.equals(PartName.patched(patch.partition))
                                && Math.max(part.firstBlock, part.mutation)
                                        < Math.max(patch.lastBlock, patch.mutation)));
    }

    /** A number that grows with each mutation and lightweight update. */
    public long lastMutation() {
        return parts.stream()
                .mapToLong(part -> part.isPatch() ? Math.max(part.lastBlock, part.mutation) : part.mutation)
                .reduce(mutationOfEmpty, Math::max);
    }

    /** The block number of the latest insert, by partition. */
    public Map<String, Long> lastBlocks() {
        return withoutPatches().parts.stream()
                .collect(toMap(Part::partition, Part::lastBlock, Math::max, TreeMap::new));
    }
}
