package dev.steward.archive;

import dev.steward.sql.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * What Steward recorded about the rows while it saved them.
 *
 * @param timeZone the server's time zone, on which a row's partition may depend; empty if it is not known
 * @param replicas only in a shard's part of a cluster's backup, for the replicated tables whose replicas the server could list
 */
public record RowIndex(String timeZone, SortedMap<TableName, SavedRows> tables, Map<TableName, SavedReplica> replicas) {
    public static final RowIndex NONE = new RowIndex("", Collections.emptySortedMap());

    public RowIndex(String timeZone, SortedMap<TableName, SavedRows> tables) {
        this(timeZone, tables, Map.of());
    }

    public List<SavedRows.Piece> pieces() {
        return tables.values().stream().flatMap(rows -> rows.pieces().stream()).toList();
    }

    public List<Slice> files() {
        return tables.values().stream().flatMap(rows -> rows.files().stream()).toList();
    }
}
