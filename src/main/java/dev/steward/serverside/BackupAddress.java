package dev.steward.serverside;

import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.sql.Sql;
import dev.steward.sql.Token;
import dev.steward.storage.S3Settings;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a backup that the server wrote lies, in the terms of a repository.
 *
 * @param folder a path on the server, or {@code s3://bucket/prefix}
 * @param endpoint empty for a path and for Amazon's S3
 * @param host of the server
 * @param root the path of the server's disk, where a base may lie; empty if the backup is on none
 */
public record BackupAddress(String folder, String name, String endpoint, String host, String root) {
    private static final Pattern AMAZON =
            Pattern.compile("(?:s3://([\\w.-]+)|https?://([\\w.-]+)\\.s3[\\w.-]*\\.amazonaws\\.com)/(.+)");
    private static final Pattern PATH_STYLE = Pattern.compile("(https?://[\\w.:\\[\\]-]+)/([\\w.-]+)/(.+)");

    /** Asks the server for the path of its disk. Keys in the location are not taken. */
    public static BackupAddress of(Location location, Session session) {
        List<Token> arguments = location.arguments();
        String first = arguments.get(0).value();
        String host = session.server().settings().host();
        if (location.kind().equals("S3")) {
            Matcher amazon = AMAZON.matcher(first.replaceFirst("\\?.*", ""));
            Matcher other = PATH_STYLE.matcher(first.replaceFirst("\\?.*", ""));
            if (amazon.matches()) {
                String bucket = requireNonNullElse(amazon.group(1), amazon.group(2));
                return at("s3://" + bucket + "/" + amazon.group(3), "", host);
            }
            if (other.matches()) {
                return at("s3://" + other.group(2) + "/" + other.group(3), other.group(1), host);
            }
            throw unknown(location);
        }
        if (location.kind().equals("File")) {
            // No query shows the server's allowed_path. Its usual value is "backups".
            String path = first.startsWith("/") ? first : pathOf("default", location, session) + "backups/" + first;
            return at(path, "", host);
        }
        String disk = pathOf(first, location, session);
        BackupAddress address = at(disk + arguments.get(arguments.size() - 1).value(), "", host);
        return new BackupAddress(address.folder, address.name, "", host, disk);
    }

    /** The folder, if this machine has the backup under the same path as the server. */
    public Optional<RepositoryConfig> onThisMachine() {
        return Optional.of(RepositoryConfig.at(folder)).filter(any -> !isInS3() && new File(folder, name).exists());
    }

    /** Opens the backup from the folder on this machine, or else through the saved repository that leads to it. */
    Backup open(SavedRepositories saved, Map<String, String> environment, Job job) {
        RepositoryConfig repository = knownAmong(saved)
                .orElseThrow(() -> new Failure(
                        "The backup is not on this machine, and not in a saved repository.",
                        "Save " + remote().location() + " as a repository."));
        return withBases(repository.open(environment, job)).open(name, job);
    }

    /** The repository of the folder, which on this machine also finds a base at the top of the same disk. */
    public Repository withBases(Repository ofFolder) {
        return root.isEmpty() || onThisMachine().isEmpty() || Path.of(root).equals(Path.of(folder))
                ? ofFolder
                : ofFolder.withBasesIn(Repository.inFolder(Path.of(root)));
    }

    /** The folder on this machine, or else the saved repository that leads to it. */
    public Optional<RepositoryConfig> knownAmong(SavedRepositories saved) {
        return onThisMachine()
                .or(() -> saved.list().stream()
                        .map(SavedRepositories.Named::place)
                        .filter(this::isIn)
                        .findFirst());
    }

    /** Whether the repository is this folder, in S3 or on the server's SFTP. */
    public boolean isIn(RepositoryConfig repository) {
        String location = repository.location().replaceFirst("/+$", "");
        return isInS3()
                ? location.equals(folder)
                : location.matches("sftp://([^/]*@)?" + Pattern.quote(host) + "(:\\d+)?" + Pattern.quote(folder));
    }

    /** How Steward could reach the folder. The user has yet to give the login. */
    public RepositoryConfig remote() {
        var s3 = new S3Settings(endpoint, "", null, "", "", Secret.NONE);
        return new RepositoryConfig(isInS3() ? folder : "sftp://" + host + folder, s3, Secret.NONE, null, 0, null);
    }

    public boolean isInS3() {
        return folder.startsWith("s3://");
    }

    private static BackupAddress at(String path, String endpoint, String host) {
        String whole = path.replaceFirst("/+$", "");
        int slash = whole.lastIndexOf('/');
        return new BackupAddress(
                whole.substring(0, Math.max(0, slash)), whole.substring(slash + 1), endpoint, host, "");
    }

    private static String pathOf(String disk, Location location, Session session) {
        Sql query = Sql.of("SELECT path FROM system.disks WHERE name = ? AND lower(toString(type)) = 'local'", disk);
        return session.first(query, row -> row.string("path")).orElseThrow(() -> unknown(location));
    }

    private static Failure unknown(Location location) {
        return new Failure(
                "Steward cannot tell where " + location
                        + " lies. It knows the server's local disks, paths and S3 addresses.",
                "Open the folder or the bucket that holds the backup as a repository.");
    }
}
