package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.sql.TableName;
import java.util.Collection;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** ch-backup's two catalogues. The light one is the full one without its databases. */
final class CatalogueJson {
    private CatalogueJson() {}

    static String write(BackupSummary summary, String path, Collection<DatabaseEntry> databases) {
        ObjectNode json = JsonWriter.object();
        ObjectNode byName = json.putObject("databases");
        databases.forEach(database -> byName.set(database.name(), write(database)));
        json.putObject("access_controls");
        json.putArray("user_defined_functions");
        json.putArray("named_collections");
        json.putObject("cloud_storage")
                .put("encryption", false)
                .put("compression", false)
                .putArray("disks");
        json.putObject("meta")
                .put("name", summary.name())
                .put("path", path)
                .put("version", summary.writer())
                .put("ch_version", summary.serverVersion())
                .put("hostname", summary.host())
                .put("time_format", CatalogueTime.DEFAULT_FORMAT)
                .put("date_fmt", CatalogueTime.DEFAULT_FORMAT)
                .put("start_time", CatalogueTime.write(summary.startedAt()))
                .put("end_time", CatalogueTime.write(summary.endedAt()))
                .put("bytes", 0)
                .put("real_bytes", 0)
                .put("state", summary.state())
                .put("exception", summary.error().isEmpty() ? null : summary.error())
                .put("schema_only", summary.schemaOnly())
                .put("encrypted", false)
                .putObject("labels");
        return JsonWriter.compact(json);
    }

    static BackupSummary readSummary(String name, JsonNode json) {
        JsonNode meta = json.path("meta");
        if (!meta.path("state").isTextual()) {
            return BackupSummary.unreadable(name, "Its light catalogue gives no state.");
        }
        String format = meta.path("time_format").asText(meta.path("date_fmt").asText(CatalogueTime.DEFAULT_FORMAT));
        return new BackupSummary(
                name,
                meta.path("state").asText(),
                CatalogueTime.read(meta.path("start_time").asText(""), format),
                CatalogueTime.read(meta.path("end_time").asText(""), format),
                meta.path("hostname").asText(""),
                meta.path("ch_version").asText(""),
                meta.path("version").asText(""),
                meta.path("schema_only").asBoolean(false),
                meta.path("exception").asText(""));
    }

    static SortedMap<String, DatabaseEntry> readDatabases(JsonNode json) {
        var databases = new TreeMap<String, DatabaseEntry>();
        json.path("databases").forEachEntry((name, database) -> {
            var tables = new TreeMap<String, TableEntry>();
            database.path("tables")
                    .forEachEntry((table, entry) -> tables.put(
                            table,
                            new TableEntry(
                                    new TableName(name, table),
                                    entry.path("engine").asText(""),
                                    uuidIn(entry),
                                    entry.path("parts").size())));
            databases.put(
                    name,
                    new DatabaseEntry(
                            name,
                            database.path("engine").asText(""),
                            database.path("engine_full").textValue(),
                            uuidIn(database),
                            tables));
        });
        return databases;
    }

    private static ObjectNode write(DatabaseEntry database) {
        ObjectNode json = JsonWriter.object()
                .put("engine", database.engine())
                .put("engine_full", database.engineWithArguments())
                .put("uuid", Objects.toString(database.uuid(), null))
                .putNull("metadata_path");
        ObjectNode tables = json.putObject("tables");
        database.tables()
                .forEach((name, table) -> tables.putObject(name)
                        .put("engine", table.engine())
                        .put("uuid", Objects.toString(table.uuid(), null))
                        .putObject("parts"));
        return json;
    }

    private static @Nullable UUID uuidIn(JsonNode entry) {
        String text = entry.path("uuid").asText("");
        return text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}") ? UUID.fromString(text) : null;
    }
}
