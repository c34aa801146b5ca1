package dev.steward.cli;

import dev.steward.archive.BackupInfo;
import dev.steward.backup.BackupItem;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.ObjectId;
import org.jspecify.annotations.Nullable;

/** Backups and their objects as JSON. Scripts rely on these field names. */
final class BackupJson {
    private BackupJson() {}

    static JsonObject of(BackupInfo backup) {
        return JsonObject.of("name", backup.name())
                .put("format", backup.isStewards() ? "steward" : backup.format())
                .put("state", backup.state())
                .put("started_at", backup.startedAt())
                .put("host", backup.host())
                .put("schema_only", backup.traits().schemaOnly())
                .put("scope", backup.covers())
                .put("partial", backup.traits().lacksRows())
                .put("encrypted", backup.traits().encrypted())
                .put("layout", backup.traits().layout())
                .put("bytes", backup.bytes())
                .put("incremental", backup.traits().incremental())
                .put("added_bytes", backup.addedBytes())
                .put("writer", backup.origin().writer());
    }

    static JsonObject of(BackupItem item) {
        return of(item.id())
                .put("engine", item.engine())
                .put("parts", item.parts())
                .put("bytes", item.bytes())
                .put("rows", counted(item.rows()))
                .put("why_no_rows", item.whyNoRows());
    }

    static JsonObject of(ObjectId id) {
        return JsonObject.of("kind", id.group().noun())
                .put("database", id.database())
                .put("name", id.name());
    }

    static @Nullable Long counted(long rows) {
        return rows == SavedPartition.UNCOUNTED ? null : rows;
    }
}
