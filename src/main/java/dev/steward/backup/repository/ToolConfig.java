package dev.steward.backup.repository;

import dev.steward.archive.BackupKey;
import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.storage.S3Settings;
import dev.steward.yaml.YamlFile;
import dev.steward.yaml.YamlValue;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What Steward takes from the configuration file of another backup tool. */
interface ToolConfig {

    /** The sections of the file tell which tool it belongs to. */
    static ToolConfig read(@Nullable Path file) {
        if (file == null) {
            return ChBackupConfig.NONE;
        }
        Map<String, YamlValue> yaml = YamlFile.read(file);
        if (yaml.keySet().stream().anyMatch(path -> path.matches("(storage|encryption|backup)\\..*"))) {
            return ChBackupConfig.of(yaml);
        }
        if (yaml.keySet().stream().anyMatch(path -> path.matches("(general|s3|sftp|clickhouse\\.disk_mapping)\\..*"))) {
            return new AltinityConfig(file, yaml);
        }
        throw new BadInput(
                file
                        + " has no storage, encryption or backup section, as ch-backup's file has, and no general, s3 or sftp section, as clickhouse-backup's file has.",
                "Name ch-backup's file, usually ch-backup.conf, or clickhouse-backup's, usually config.yml.");
    }

    /** Where the tool keeps its backups; empty if the file does not say. Fails if Steward cannot reach such a place. */
    String location(Map<String, String> macros);

    /** Where the tool copies the objects of object-storage disks, for the backups at this location. */
    default Optional<String> objectsOf(String location) {
        return Optional.empty();
    }

    S3Settings s3();

    /** The file's login if the file names this server and user. Its password goes to no other. */
    default SftpLogin sftpLoginAt(SshSettings server) {
        return SftpLogin.NONE;
    }

    default Secret key() {
        return Secret.NONE;
    }

    default long chunkSize() {
        return BackupKey.USUAL_CHUNK;
    }

    /** Whether the tool would count Steward's backups at this location as its own. */
    default boolean prunes(String location) {
        return false;
    }
}
