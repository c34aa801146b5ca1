package dev.steward.archive.altinity;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupFormat;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.UnfinishedBackup;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.util.List;
import java.util.Optional;

/** The format of Altinity's clickhouse-backup: one folder for each backup, with {@code metadata.json} at its top. */
public final class AltinityFormat implements BackupFormat {
    private static final String NAME = "altinity";
    private static final String UNFINISHED =
            "It has no " + BackupJson.FILE + ", so clickhouse-backup is still writing it, or was stopped while it did.";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<BackupInfo> recognize(BackupStore store, String name) {
        Storage storage = store.storage();
        if (!storage.exists(name + "/" + BackupJson.FILE)) {
            return unfinished(storage, name);
        }
        return BackupFolder.read(storage, List.of(), name).map(AltinityFormat::infoOf);
    }

    @Override
    public Backup open(BackupStore store, BackupInfo info, Job job) {
        BackupFolder folder = BackupFolder.read(store.storage(), store.elsewhere(), info.name())
                .orElseThrow(() -> new UnfinishedBackup(info.name(), UNFINISHED));
        return folder.json().isEmbedded() && !info.traits().schemaOnly()
                ? EmbeddedBackup.open(store, info, folder, job)
                : new AltinityBackup(info, folder, job);
    }

    @Override
    public boolean isOneBackup(Storage storage) {
        return storage.exists(BackupJson.FILE);
    }

    private static BackupInfo infoOf(BackupFolder folder) {
        BackupJson json = folder.json();
        var origin = new BackupInfo.Origin(
                "", json.clickhouseVersion().replaceFirst("^v", ""), ("clickhouse-backup " + json.version()).strip());
        var traits = BackupInfo.Traits.of(isSchemaOnly(folder), false, json.layout(), json.wasUploadedWithoutParts());
        return BackupInfo.complete(folder.name(), NAME, json.createdAt().orElseThrow(), origin, traits, json.bytes());
    }

    /** Only the files of the tables say so. In a backup without data they all say the same, so one is enough. */
    private static boolean isSchemaOnly(BackupFolder folder) {
        BackupJson json = folder.json();
        try {
            return json.dataSize() == 0
                    && json.bytes() == 0
                    && !json.isIncrement()
                    && folder.tableNames().stream()
                            .limit(1)
                            .allMatch(table -> folder.table(table).json().metadataOnly());
        } catch (DamagedBackup damage) {
            // Verifying the backup names the file.
            return false;
        }
    }

    /** A backup that is running looks the same as one that was cut off. */
    private static Optional<BackupInfo> unfinished(Storage storage, String name) {
        if (storage.exists(name)) {
            return Optional.empty();
        }
        boolean hasParts = !storage.keys(name + "/shadow").isEmpty();
        List<String> tables = !hasParts && storage.exists(name + "/" + EmbeddedBackup.INDEX)
                ? List.of()
                : storage.keys(name + "/metadata");
        boolean hasJson = tables.stream().anyMatch(key -> key.endsWith(".json"));
        if (hasParts && !hasJson && !tables.isEmpty()) {
            throw new Failure(
                    "It was made by clickhouse-backup before version 1.0, and Steward does not read that format.", "");
        }
        return !hasParts && !hasJson
                ? Optional.empty()
                : Optional.of(BackupInfo.bare(name, NAME, BackupInfo.State.WRITING, UNFINISHED));
    }
}
