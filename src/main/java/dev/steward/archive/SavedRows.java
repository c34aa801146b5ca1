package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;

/**
 * What one of Steward's backups says of a table's rows. A materialized view stands for its inner table.
 *
 * @param columns those that the pieces hold
 * @param hashed those that the fingerprints take in
 * @param whyNone why its rows were not saved; empty if they were, even if there were none
 * @param warning why there may be more rows than were saved; usually empty
 */
public record SavedRows(
        TableName table,
        List<String> columns,
        List<String> hashed,
        List<Piece> pieces,
        String whyNone,
        String warning) {
    /** The words by which a warning says that rows were left out for certain. Backups hold them, so they never change. */
    public static final String PARTIAL = "a row policy hides some";

    /** Why a table has no rows in the backup, where the user has left them out. Backups hold these words too. */
    public static final String NOT_CHOSEN = "They were not chosen.";

    /** One object of zstd-compressed {@code Native}, by its key within the backup. */
    public record Piece(SavedPartition slice, List<PendingMutation> pending, String key, Instant readAt) {
        static Piece fromJson(JsonNode json) {
            return new Piece(
                    SavedPartition.fromJson(json),
                    json.path("pending")
                            .valueStream()
                            .map(PendingMutation::fromJson)
                            .toList(),
                    json.path("key").asText(),
                    Instant.parse(json.path("read_at").asText()));
        }

        ObjectNode toJson() {
            return slice.toJson()
                    .put("key", key)
                    .put("read_at", readAt.toString())
                    .set("pending", JsonWriter.array(pending, PendingMutation::toJson));
        }
    }

    public static SavedRows none(TableName table, String why) {
        return new SavedRows(table, List.of(), List.of(), List.of(), why, "");
    }

    public boolean areSaved() {
        return whyNone.isEmpty();
    }

    public boolean areKnownToBePartial() {
        return warning.contains(PARTIAL);
    }

    public List<PendingMutation> pending() {
        return PendingMutation.together(pieces.stream().flatMap(piece -> piece.pending().stream()));
    }

    public List<SavedPartition> slices() {
        return pieces.stream().map(Piece::slice).toList();
    }

    static SavedRows fromJson(JsonNode json) {
        return new SavedRows(
                new TableName(json.path("database").asText(), json.path("table").asText()),
                Manifest.strings(json.path("columns")),
                Manifest.strings(json.path("hashed")),
                json.path("pieces").valueStream().map(Piece::fromJson).toList(),
                json.path("why_none").asText(),
                json.path("warning").asText());
    }

    ObjectNode toJson() {
        ObjectNode json = JsonWriter.object()
                .put("database", table.database())
                .put("table", table.table())
                .put("why_none", whyNone)
                .put("warning", warning);
        json.set("columns", JsonWriter.strings(columns));
        json.set("hashed", JsonWriter.strings(hashed));
        return json.set("pieces", JsonWriter.array(pieces, Piece::toJson));
    }
}
