package dev.steward.repair;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.PartName;
import dev.steward.rows.Partition;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a backup has recorded of the parts of one partition.
 *
 * @param digest of their names and files; empty if the backup's format has none
 */
record SavedParts(String partition, long lastBlock, long mutation, String digest) {
    private static final Pattern SIGNATURE = Pattern.compile("\\d+/(\\d{1,18})/(\\d{1,18})(?:/(\\w+))?");

    static Optional<SavedParts> of(SavedPartition saved) {
        return Optional.of(SIGNATURE.matcher(saved.partsSignature()))
                .filter(Matcher::matches)
                .map(fields -> new SavedParts(
                        saved.partition(),
                        Long.parseLong(fields.group(1)),
                        Long.parseLong(fields.group(2)),
                        requireNonNullElse(fields.group(3), "")));
    }

    /**
     * The partitions whose parts still have the saved files. A mutation renames every part, also if it changes nothing in it. So the
     * digest is computed with the names that the parts had at the time of the backup.
     */
    static Set<String> withTheSameFiles(List<SavedPartition> saved, TableName table, Session server) {
        Map<String, SavedParts> byId = saved.stream()
                .flatMap(partition -> of(partition).stream())
                .filter(parts -> !parts.digest.isEmpty())
                .collect(toMap(SavedParts::partition, parts -> parts, (one, same) -> one, HashMap::new));
        if (byId.isEmpty()) {
            return Set.of();
        }
        Sql query = Sql.of(
                """
                WITH transform(partition_id, [?], [?], toInt64(0)) AS mutation,
                    arrayStringConcat(arraySlice(splitByChar('_', name), 1, 4), '_') AS stem
                SELECT partition_id, hex(groupBitXor(sipHash64(if(min_block_number < mutation, concat(stem, '_', toString(mutation)), stem), hash_of_all_files))) AS digest
                FROM system.parts WHERE database = ? AND table = ? AND active AND rows > 0 GROUP BY partition_id""",
                Sql.join(", ", byId.keySet()),
                Sql.join(", ", byId.values().stream().map(SavedParts::mutation).toList()),
                table.database(),
                table.table());
        Map<String, String> digests = ServerFailure.unlessDenied(
                        () -> server.map(query, row -> row.string("partition_id"), row -> row.string("digest")))
                .orElse(Map.of());
        byId.values().removeIf(parts -> !parts.digest.equals(digests.get(parts.partition)));
        // A lightweight update changes values, and no file of the partition.
        digests.keySet().stream()
                .filter(PartName::isPatch)
                .map(PartName::patched)
                .forEach(byId::remove);
        return byId.keySet();
    }

    /** Whether the latest insert into the live partition is still the one that the backup saw. */
    boolean hasTheLastInsertOf(Partition live) {
        return live.lastBlock() == lastBlock;
    }
}
