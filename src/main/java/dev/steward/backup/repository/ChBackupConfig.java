package dev.steward.backup.repository;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.BackupKey;
import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.profile.TypedPath;
import dev.steward.storage.S3Settings;
import dev.steward.yaml.YamlValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What Steward takes from ch-backup's own configuration file. */
record ChBackupConfig(String location, S3Settings s3, Secret key, long chunkSize) implements ToolConfig {
    static final ChBackupConfig NONE = new ChBackupConfig("", S3Settings.NONE, Secret.NONE, BackupKey.USUAL_CHUNK);

    static ChBackupConfig of(Map<String, YamlValue> yaml) {
        UnaryOperator<String> value =
                path -> Optional.ofNullable(yaml.get(path)).map(YamlValue::text).orElse("");
        String bucket = value.apply("storage.credentials.bucket");
        String root = value.apply("backup.path_root").replaceAll("^/+|/+$", "");
        String style = value.apply("storage.boto_config.addressing_style");
        var s3 = new S3Settings(
                value.apply("storage.credentials.endpoint_url"),
                value.apply("storage.boto_config.region_name"),
                style.matches("path|virtual") ? Boolean.valueOf(style.equals("path")) : null,
                "",
                value.apply("storage.credentials.access_key_id"),
                new Secret(value.apply("storage.credentials.secret_access_key")),
                "",
                caBundles(yaml));
        return new ChBackupConfig(
                bucket.isEmpty() ? "" : "s3://" + bucket + (root.isEmpty() ? "" : "/" + root),
                s3,
                keyIn(yaml, value),
                chunkSize(yaml.get("encryption.chunk_size")));
    }

    @Override
    public String location(Map<String, String> macros) {
        return location;
    }

    @Override
    public boolean prunes(String other) {
        return location.equals(other);
    }

    /** The paths are those on the server, so this machine may not have the files. */
    private static List<Path> caBundles(Map<String, YamlValue> yaml) {
        return yaml.entrySet().stream()
                .filter(entry -> entry.getKey().matches("main\\.ca_bundle(\\.\\d+)?"))
                .map(entry -> TypedPath.of(entry.getValue().text()))
                .filter(Files::isRegularFile)
                .toList();
    }

    /** With encryption disabled, ch-backup still passes its catalogue through the cipher, so the key counts all the same. */
    private static Secret keyIn(Map<String, YamlValue> yaml, UnaryOperator<String> value) {
        return switch (value.apply("encryption.type")) {
            case "noop" -> Secret.NONE;
            case "", "nacl" -> new Secret(value.apply("encryption.key"));
            default ->
                throw new BadInput(
                        "encryption.type in "
                                + requireNonNull(yaml.get("encryption.type")).origin() + " is neither nacl nor noop.",
                        "Steward knows only these two, as does ch-backup.");
        };
    }

    private static long chunkSize(@Nullable YamlValue size) {
        if (size == null) {
            return BackupKey.USUAL_CHUNK;
        }
        if (!size.text().matches("[1-9][\\d_]{0,15}")) {
            throw new BadInput(
                    "encryption.chunk_size in " + size.origin() + " is not a number of bytes.",
                    "Write it as a plain whole number.");
        }
        return Long.parseLong(size.text().replace("_", ""));
    }
}
