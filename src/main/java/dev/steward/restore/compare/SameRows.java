package dev.steward.restore.compare;

import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.LoadMode;
import dev.steward.rows.Partition;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a live table has the rows of a backup and no others. Where that cannot be proved, the answer is no. */
final class SameRows {
    private SameRows() {}

    /** @param savedBy when the backup ended, if it is of this very table */
    static boolean areIn(
            TableName holder, RowLoad load, @Nullable Instant savedBy, LiveRows liveRows, Session session) {
        boolean whole = load.mode() == LoadMode.WHOLE;
        Map<String, String> saved =
                load.slices().stream().collect(toMap(SavedPartition::partition, SavedPartition::partsSignature));
        if (savedBy != null && !saved.containsValue("") && !Ttls.anyIn(load.storage())) {
            List<Partition> live = liveRows.partitions(holder).orElse(List.of()).stream()
                    .filter(partition -> whole || saved.containsKey(partition.id()))
                    .toList();
            if (live.size() == saved.size()
                    && live.stream()
                            .allMatch(partition ->
                                    partition.matchesSignature(saved.getOrDefault(partition.id(), ""), savedBy))) {
                return true;
            }
        }
        if (!canBeFingerprinted(load.storage(), load.source().hashed(), load.slices())) {
            return false;
        }
        return (whole ? liveRows.checksumIfSmall(holder) : Optional.<RowChecksum>empty())
                .map(live -> (Rows.areThinnedByMerges(load.storage())
                                || live.rows() == SavedPartition.rowsIn(load.slices()))
                        && live.fingerprint()
                                == SavedPartition.fingerprintOf(load.slices()).orElseThrow())
                .orElseGet(() -> haveFingerprintOf(
                        load.slices(),
                        holder,
                        load.storage(),
                        Partition.filterOf(whole ? List.of() : load.partitions()),
                        session));
    }

    /** A fingerprint that leaves a column out would not show a change to it. */
    static boolean canBeFingerprinted(Definition table, List<String> hashed, List<SavedPartition> slices) {
        return SavedPartition.fingerprintOf(slices).isPresent() && hashed.equals(Rows.storedColumns(table));
    }

    static boolean haveFingerprintOf(
            List<SavedPartition> slices, TableName holder, Definition table, Sql filter, Session session) {
        return (Rows.areThinnedByMerges(table)
                        || RowChecksum.of(holder, table, List.of(), filter, session)
                                        .rows()
                                == SavedPartition.rowsIn(slices))
                && RowChecksum.of(holder, table, Rows.storedColumns(table), filter, session)
                                .fingerprint()
                        == SavedPartition.fingerprintOf(slices).orElseThrow();
    }
}
