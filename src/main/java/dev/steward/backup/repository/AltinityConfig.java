package dev.steward.backup.repository;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.profile.TypedPath;
import dev.steward.ssh.SftpAddress;
import dev.steward.storage.S3Settings;
import dev.steward.yaml.YamlValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What Steward takes from the configuration file of Altinity's clickhouse-backup. */
final class AltinityConfig implements ToolConfig {
    private static final Pattern MACRO = Pattern.compile("\\{([^{}/]+)}");
    private static final String USUAL_DATA_FOLDER = "/var/lib/clickhouse";
    private static final String COPY_ADVICE =
            "Copy the backups to a folder, for example with clickhouse-backup download, and name that folder.";

    private final Path file;
    private final Map<String, YamlValue> yaml;

    AltinityConfig(Path file, Map<String, YamlValue> yaml) {
        this.file = file;
        this.yaml = yaml;
    }

    @Override
    public String location(Map<String, String> macros) {
        return expand(locationIn("path"), macros);
    }

    /** The macros have the values that they have in this location. Another location has nothing to do with the file's objects. */
    @Override
    public Optional<String> objectsOf(String location) {
        String kind = value("general.remote_storage");
        if (value(kind + ".object_disk_path").isEmpty()
                || !location.startsWith(kind + "://")
                || value(kind.equals("s3") ? "s3.bucket" : "sftp.address").isEmpty()) {
            return Optional.empty();
        }
        String template = locationIn("path");
        Matcher given = Pattern.compile(
                        Stream.of(MACRO.split(template, -1)).map(Pattern::quote).collect(joining("([^/]+)", "", "/*")))
                .matcher(location);
        if (!given.matches()) {
            return Optional.empty();
        }
        var macros = new HashMap<String, String>();
        List<String> names = macrosIn(template);
        IntStream.range(0, names.size()).forEach(at -> macros.put(names.get(at), given.group(at + 1)));
        return Optional.of(locationIn("object_disk_path"))
                .filter(objects -> macros.keySet().containsAll(macrosIn(objects)))
                .map(objects -> expand(objects, macros));
    }

    /** With its macros. The setting is one of the section of the remote storage. */
    private String locationIn(String setting) {
        String kind = value("general.remote_storage");
        String path = value(kind + "." + setting);
        return switch (kind) {
            case "", "none" -> localFolder();
            case "s3" -> ("s3://" + required("s3.bucket") + "/" + path.replaceFirst("^/+", "")).replaceFirst("/+$", "");
            case "sftp" -> new SftpAddress(sftpServer(), path.isEmpty() ? "." : path).location();
            default ->
                throw new BadInput(
                        "remote_storage in " + originOf("general.remote_storage") + " is " + kind
                                + ". Steward reaches only folders, S3 and SFTP.",
                        kind.equals("gcs")
                                ? "Name the bucket as s3://bucket/prefix, with the endpoint https://storage.googleapis.com and an HMAC key."
                                : COPY_ADVICE);
        };
    }

    @Override
    public S3Settings s3() {
        if (!value("s3.sse_customer_key").isEmpty()) {
            throw new BadInput(
                    "sse_customer_key in " + originOf("s3.sse_customer_key")
                            + " says that S3 encrypts the backups with your own key (SSE-C), which Steward cannot send.",
                    COPY_ADVICE);
        }
        String endpoint = value("s3.endpoint");
        // As in clickhouse-backup, a pair of keys overrides the role.
        boolean hasKeys =
                !value("s3.access_key").isEmpty() && !value("s3.secret_key").isEmpty();
        return new S3Settings(
                endpoint.isEmpty() || endpoint.contains("://")
                        ? endpoint
                        : (flag("s3.disable_ssl") ? "http://" : "https://") + endpoint,
                value("s3.region"),
                value("s3.force_path_style").isEmpty() ? null : Boolean.valueOf(flag("s3.force_path_style")),
                "",
                hasKeys ? value("s3.access_key") : "",
                new Secret(hasKeys ? value("s3.secret_key") : ""),
                hasKeys ? "" : value("s3.assume_role_arn"),
                List.of());
    }

    /** The key's path is the one on the ClickHouse server, so this machine may not have the file. */
    @Override
    public SftpLogin sftpLoginAt(SshSettings server) {
        if (value("sftp.address").isEmpty() || !sftpServer().login().equals(server.login())) {
            return SftpLogin.NONE;
        }
        Path key = TypedPath.optional(value("sftp.key"));
        YamlValue password = yaml.get("sftp.password");
        return key != null && Files.isReadable(key)
                ? new SftpLogin(key, Secret.NONE)
                : new SftpLogin(null, new Secret(password == null ? "" : password.text()));
    }

    private SshSettings sftpServer() {
        String port = value("sftp.port");
        if (!port.matches("\\d{0,5}")) {
            throw new BadInput(
                    "port in " + originOf("sftp.port") + " is not a number from 1 to 65535.",
                    "The usual SSH port is 22.");
        }
        String host = required("sftp.address").replaceAll("^\\[|]$", "").toLowerCase(Locale.ROOT);
        boolean usual = port.isEmpty() || Integer.parseInt(port) == SshSettings.USUAL_PORT;
        int number = usual ? SshSettings.NO_PORT : Integer.parseInt(port);
        return new SshSettings(host, number, value("sftp.username"), null, Secret.NONE);
    }

    private String localFolder() {
        String disk = flag("clickhouse.use_embedded_backup_restore") ? value("clickhouse.embedded_backup_disk") : "";
        String mapped = value("clickhouse.disk_mapping." + (disk.isEmpty() ? "default" : disk))
                .replaceFirst("/+$", "");
        if (disk.isEmpty()) {
            return (mapped.isEmpty() ? USUAL_DATA_FOLDER : mapped) + "/backup";
        }
        if (mapped.isEmpty()) {
            throw new BadInput(
                    file + " keeps its backups on the ClickHouse disk " + disk
                            + ", and does not say where that disk is.",
                    "Look its path up in system.disks, and name that folder.");
        }
        return mapped;
    }

    /** A value is never guessed from the folders that exist, because it would choose one shard in silence. */
    private String expand(String location, Map<String, String> macros) {
        List<String> unknown = macrosIn(location).stream()
                .filter(name -> !macros.containsKey(name))
                .distinct()
                .toList();
        if (!unknown.isEmpty()) {
            throw new BadInput(
                    file + " keeps its backups in " + location + ", and Steward has no value for {"
                            + String.join("}, {", unknown) + "}.",
                    "Look the macros up in system.macros on the server that made the backups. Give their values, or give the location with the values filled in.");
        }
        return MACRO.matcher(location)
                .replaceAll(macro -> Matcher.quoteReplacement(macros.getOrDefault(macro.group(1), "")));
    }

    private static List<String> macrosIn(String location) {
        return MACRO.matcher(location).results().map(macro -> macro.group(1)).toList();
    }

    private boolean flag(String path) {
        return switch (value(path).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "y", "on" -> true;
            case "", "false", "no", "n", "off" -> false;
            default ->
                throw new BadInput(
                        path + " in " + originOf(path) + " is neither true nor false.",
                        "Correct the file, and try again.");
        };
    }

    private String required(String path) {
        if (value(path).isEmpty()) {
            throw new BadInput(
                    file + " has no " + path + ".",
                    "clickhouse-backup may take it from a variable on the server. Add it to the file, or name the location yourself.");
        }
        return value(path);
    }

    private String value(String path) {
        return Optional.ofNullable(yaml.get(path))
                .map(found -> found.text().strip())
                .orElse("");
    }

    private String originOf(String path) {
        return requireNonNull(yaml.get(path)).origin();
    }
}
