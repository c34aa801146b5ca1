package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.json.JsonWriter;
import dev.steward.sql.TableName;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * {@code rows.json}. It is apart from {@code steward.json} so that it can be encrypted: it tells of the rows' values.
 *
 * @param timeZone the server's, on which a row's partition may depend; empty where it is not known
 */
public record RowIndex(String timeZone, SortedMap<TableName, SavedRows> tables) {
    static final RowIndex NONE = new RowIndex("", Collections.emptySortedMap());
    private static final int FORMAT = 2;

    static RowIndex read(BackupObjects objects, BackupObjects.Sealed sealing) {
        String key = objects.keys().rowIndex();
        if (!objects.manifest().objects().containsKey(objects.keys().relative(key))) {
            return NONE;
        }
        JsonNode json = Manifest.requireKnown(
                objects.keys().backup(), objects.readJson(key, sealing).orElseThrow(), FORMAT);
        var tables = new TreeMap<TableName, SavedRows>();
        json.path("tables").valueStream().map(SavedRows::fromJson).forEach(rows -> tables.put(rows.table(), rows));
        return new RowIndex(json.path("time_zone").asText(), tables);
    }

    public List<SavedRows.Piece> pieces() {
        return tables.values().stream().flatMap(rows -> rows.pieces().stream()).toList();
    }

    String toJson() {
        return JsonWriter.compact(JsonWriter.object()
                .put("format", FORMAT)
                .put("time_zone", timeZone)
                .set("tables", JsonWriter.array(List.copyOf(tables.values()), SavedRows::toJson)));
    }
}
