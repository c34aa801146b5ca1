package dev.steward.archive.altinity;

import dev.steward.archive.files.MalformedFile;
import dev.steward.sql.TableName;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * {@code metadata.json}, which lists all that a backup holds. The tool writes it after the data.
 *
 * @param version of clickhouse-backup
 * @param creationDate when the local backup was finished
 * @param diskTypes by the name of the disk; version 1.0 does not record them
 * @param diskMetadataTypes has only the disks that keep plain files in object storage, and no pointers
 * @param compressedSize how many bytes of parts were uploaded
 * @param dataFormat empty in a local backup; otherwise "directory" or the name of a {@link Compression}
 * @param requiredBackup the name of the base; empty for a full backup
 */
record BackupJson(
        String backupName,
        String version,
        String clickhouseVersion,
        String creationDate,
        String tags,
        Map<String, String> diskTypes,
        Map<String, String> diskMetadataTypes,
        long dataSize,
        long compressedSize,
        long objectDiskSize,
        long rbacSize,
        long configSize,
        long namedCollectionsSize,
        List<Database> databases,
        List<Table> tables,
        List<SqlFunction> functions,
        String dataFormat,
        String requiredBackup) {
    static final String FILE = "metadata.json";
    private static final String DIRECTORY = "directory";

    record Database(String name, String engine, String query) {}

    record Table(String database, String table) {
        TableName name() {
            return new TableName(database, table);
        }
    }

    record SqlFunction(String name, String createQuery) {}

    BackupJson requireValid() throws MalformedFile {
        if (backupName.isEmpty() || createdAt().isEmpty()) {
            throw new MalformedFile("does not give the name and the time of a backup");
        }
        if (!isLocal() && !dataFormat.equals(DIRECTORY) && compression().isEmpty()) {
            throw new MalformedFile("names a data format that Steward does not know");
        }
        if (tables.isEmpty() && dataSize > 0) {
            throw new MalformedFile("gives a size of data, but lists no tables");
        }
        return this;
    }

    Optional<Instant> createdAt() {
        try {
            return Optional.of(OffsetDateTime.parse(creationDate).toInstant());
        } catch (DateTimeException notATime) {
            return Optional.empty();
        }
    }

    boolean isLocal() {
        return dataFormat.isEmpty();
    }

    /** Whether the tool had the server run its own BACKUP. */
    boolean isEmbedded() {
        return tags.contains("embedded");
    }

    String typeOf(String disk) {
        return diskTypes.getOrDefault(disk, "local").toLowerCase(Locale.ROOT);
    }

    /** Whether the files of the disk's parts are only pointers to objects. */
    boolean hasPointersOn(String disk) {
        return typeOf(disk).matches("s3|azure.*") && !diskMetadataTypes.containsKey(disk);
    }

    boolean isIncrement() {
        return !requiredBackup.isEmpty();
    }

    /** Empty where each file of a part is stored as it is. */
    Optional<Compression> compression() {
        return Compression.named(dataFormat);
    }

    /** The size of the parts that this backup stores itself. */
    long bytes() {
        return (isLocal() ? dataSize : compressedSize) + objectDiskSize;
    }

    /** True after a backup with rows was uploaded as schema-only. Its tables still list their parts. */
    boolean wasUploadedWithoutParts() {
        return !isLocal() && !isEmbedded() && !isIncrement() && dataSize > 0 && compressedSize == 0;
    }

    /** "local", "directory", "zstd, increment" or the like. */
    String layout() {
        return (isLocal() ? "local" : dataFormat)
                + (isEmbedded() ? ", embedded" : "")
                + (isIncrement() ? ", increment" : "");
    }
}
