package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.schema.ObjectId;
import dev.steward.storage.Content;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes ch-backup's two catalogues, and reads the summary that both hold. The light one is the full one with its lists empty. */
final class CatalogueJson {
    static final Map<ObjectId.Group, String> LISTS = new EnumMap<>(Map.of(
            ObjectId.Group.FUNCTION,
            "user_defined_functions",
            ObjectId.Group.NAMED_COLLECTION,
            "named_collections",
            ObjectId.Group.WORKLOAD,
            "workload_entities"));

    private static final Pattern CH_BACKUP_VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,6})(\\..*)?");

    /** 2.680 */
    private static final long FIRST_WITH_TARBALLS = 2_000_680;

    private CatalogueJson() {}

    static Content write(BackupSummary summary, String pathRoot, Catalogue contents) {
        ObjectNode json = JsonWriter.object();
        ObjectNode byName = json.putObject("databases");
        contents.databases().forEach((name, database) -> byName.set(name, write(database)));
        json.putObject("access_controls");
        LISTS.forEach((group, field) -> json.set(
                field,
                JsonWriter.strings(contents.globals().stream()
                        .filter(id -> id.group() == group)
                        .map(ObjectId::name)
                        .toList())));
        json.putObject("cloud_storage")
                .put("encryption", false)
                .put("compression", false)
                .putArray("disks");
        json.putObject("meta")
                .put("name", summary.name())
                .put("path", (pathRoot.isEmpty() ? "" : pathRoot + "/") + summary.name())
                .put("version", summary.origin().writer())
                .put("ch_version", summary.origin().serverVersion())
                .put("hostname", summary.host())
                .put("time_format", CatalogueTime.DEFAULT_FORMAT)
                .put("date_fmt", CatalogueTime.DEFAULT_FORMAT)
                .put("start_time", CatalogueTime.write(summary.startedAt()))
                .put("end_time", CatalogueTime.write(summary.endedAt()))
                .put("bytes", 0)
                .put("real_bytes", 0)
                .put("state", summary.state())
                .put("exception", summary.error().isEmpty() ? null : summary.error())

                // To ch-backup it is, as it has no data parts.
                .put("schema_only", true)
                .put("encrypted", summary.traits().encrypted())
                .putObject("labels");
        json.putObject("steward")
                .put("layout", summary.traits().layout())
                .put("scope", summary.traits().scope())
                .put("key_id", summary.traits().keyId())
                .put("masked", summary.traits().masked())
                .put("covers", summary.traits().covers())
                .put("partial", summary.traits().partial())
                .put("rows", !summary.traits().schemaOnly())
                .put("bytes", summary.bytes());
        return Content.of(JsonWriter.compact(json));
    }

    static BackupSummary readSummary(String name, JsonNode json) {
        JsonNode meta = json.path("meta");
        JsonNode own = json.path("steward");
        if (!meta.path("state").isTextual()) {
            return BackupSummary.unreadable(name, "Its catalogue gives no state.");
        }
        String format = meta.path("time_format").asText(meta.path("date_fmt").asText(CatalogueTime.DEFAULT_FORMAT));
        String writer = meta.path("version").asText("");
        return new BackupSummary(
                name,
                meta.path("state").asText(),
                CatalogueTime.read(meta.path("start_time").asText(""), format),
                CatalogueTime.read(meta.path("end_time").asText(""), format),
                new BackupSummary.Origin(
                        meta.path("hostname").asText(""),
                        meta.path("ch_version").asText(""),
                        writer),
                new BackupSummary.Traits(
                        meta.path("schema_only").asBoolean(false)
                                && !own.path("rows").asBoolean(),
                        meta.path("encrypted").asBoolean(true),
                        own.path("layout").asText(layoutOf(writer)),
                        own.path("scope").asText(""),
                        own.path("key_id").asText(""),
                        own.path("masked").asBoolean(),
                        own.path("covers").asText(""),
                        own.path("partial").asBoolean()),
                own.path("bytes").asLong(meta.path("bytes").asLong()),
                meta.path("exception").asText(""));
    }

    private static String layoutOf(String writer) {
        Matcher version = CH_BACKUP_VERSION.matcher(writer);
        return !version.matches()
                ? ""
                : Long.parseLong(version.group(1)) * 1_000_000 + Long.parseLong(version.group(2)) >= FIRST_WITH_TARBALLS
                        ? BackupPaths.TAR_LAYOUT
                        : BackupPaths.LEGACY_LAYOUT;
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
}
