package dev.steward.ui.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.SshSettings;
import dev.steward.profile.TlsSettings;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.storage.S3Settings;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Profiles;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Writes a command as one line. It names a saved connection or repository only if that still is what the window uses. */
public record CommandWriter(Profiles profiles, SavedRepositories repositories, Map<String, String> environment) {

    /** The text, and the variables that must be set before a shell runs it. */
    public record Line(String text, List<String> variables) {}

    /** It reads files, so it is not for the JavaFX thread. */
    public Line write(Command command, Job job) {
        var variables = new TreeSet<String>();
        var texts = new ArrayList<String>();
        for (Command each : command.inOrder()) {
            Command access = Command.of("");
            var arguments = new ArrayList<>(each.arguments);
            if (each.source != null) {
                String location = addRepository(each.source, access, job);
                if (each.sourceOption.isEmpty()) {
                    arguments.add(each.sourcePlace, location);
                } else {
                    access.option(each.sourceOption, location);
                }
            }
            if (each.connection != null) {
                addConnection(each.connection, access);
            }
            access.exported.addAll(each.exported);
            variables.addAll(access.exported);
            variables.addAll(each.expanded);
            texts.add(textOf(each, arguments, access));
        }
        return new Line(String.join(" && ", texts), List.copyOf(variables));
    }

    private static String textOf(Command command, List<String> arguments, Command access) {
        var words = new ArrayList<String>();
        access.exported.forEach(variable -> words.add(variable + "=" + ShellWords.required(variable)));
        words.add("steward");
        words.addAll(command.name);
        List<String> quoted = arguments.stream().map(ShellWords::quoted).toList();
        boolean likeOption = arguments.stream().anyMatch(argument -> argument.startsWith("-"));
        if (!likeOption) {
            words.addAll(quoted);
        }
        words.addAll(command.options);
        words.addAll(access.options);
        if (likeOption) {
            words.add("--");
            words.addAll(quoted);
        }
        return String.join(" ", words);
    }

    /** The command asks for a password that is in neither the keychain nor a variable. */
    private void addConnection(Connection connection, Command command) {
        boolean readOnly = connection.server().access() == Server.Access.READ_ONLY;
        if (!(connection.destination() instanceof Destination.Remote remote)) {
            command.flag("--sandbox", true).flag("--read-only", readOnly);
            return;
        }
        Optional<Destination.Remote> saved = profiles.find(remote.name())
                .filter(profile -> routeTo(profile.settings()).equals(routeTo(remote.settings())));
        if (saved.isPresent()) {
            command.option("--profile", remote.name());
        } else {
            command.options.addAll(routeTo(remote.settings()));
        }
        StateTables usual = saved.map(Destination.Remote::tables).orElse(StateTables.DEFAULT);
        StateTables tables = connection.tables();
        command.option("--state-schema", tables.schema().equals(usual.schema()) ? null : tables.schema())
                .option("--state-table", tables.table().equals(usual.table()) ? null : tables.table())
                .flag(
                        "--read-only",
                        readOnly && saved.filter(Destination.Remote::readOnly).isEmpty());
    }

    private static List<String> routeTo(ConnectionSettings settings) {
        TlsSettings tls = settings.tls();
        Command route = Command.of("")
                .option(
                        "--uri",
                        (settings.secure() ? "https://" : "clickhouse://") + encoded(settings.user()) + "@"
                                + settings.address()
                                + (settings.database().equals(ConnectionSettings.DEFAULT_DATABASE)
                                        ? ""
                                        : "?database=" + encoded(settings.database())))
                .flag("--tls-no-verify", !tls.verify())
                .option("--tls-ca", tls.authority())
                .option("--tls-name", tls.name())
                .option("--tls-cert", tls.certificate())
                .option("--tls-key", tls.key())
                .flag("--tls-login", tls.login());
        SshSettings ssh = settings.ssh();
        if (ssh != null) {
            route.option("--ssh", ssh.asTyped()).option("--ssh-key", ssh.key());
        }
        return route.options;
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Returns REPO. */
    private String addRepository(BackupSource source, Command command, Job job) {
        RepositoryConfig config = source.config();
        if (config.location().isBlank() && config.chBackupConfig() == null) {
            throw Command.none(Messages.of("command.noRepository"));
        }
        // A base gets the options of the line, and not those of a saved repository.
        Optional<String> saved = source.bases().isEmpty() ? savedNameOf(config, job) : Optional.empty();
        boolean ownKey = config.needsKey() || !config.key().isEmpty();
        boolean keyFromShell = ownKey
                ? saved.isEmpty() || !config.kept().has(RepositoryConfig.BACKUP_KEY)
                : config.keyFile() == null
                        && config.chBackupConfig() == null
                        && !environment
                                .getOrDefault(RepositoryConfig.KEY_VARIABLE, "")
                                .isEmpty();
        if (keyFromShell && saved.isEmpty() && (config.keyFile() != null || config.chBackupConfig() != null)) {
            // The key in either file would take the place of the variable's.
            throw Command.none(Messages.of("command.twoKeys"));
        }
        S3Settings s3 = config.s3();
        boolean hasS3Keys = !s3.accessKeyId().isEmpty();
        command.needing(RepositoryConfig.KEY_VARIABLE, keyFromShell)
                .needing(Repository.ARCHIVE_PASSWORD_VARIABLE, source.hasArchivePassword())
                .needing("AWS_ACCESS_KEY_ID", hasS3Keys && saved.isEmpty())
                .needing(
                        "AWS_SECRET_ACCESS_KEY",
                        hasS3Keys && (saved.isEmpty() || !config.kept().has(RepositoryConfig.S3_SECRET_KEY)));
        if (saved.isPresent()) {
            return ScheduledBackup.SAVED + saved.orElseThrow();
        }
        RepositoryConfig absolute = config.forSaving(Map.of(), false);
        command.each(
                        "--base",
                        source.bases().stream()
                                .map(base -> base.forSaving(Map.of(), false).location())
                                .toList())
                .option("--key-file", absolute.keyFile())
                .number("--chunk-size", config.chunkSize())
                .option("--ch-backup-config", absolute.chBackupConfig())
                .option("--s3-endpoint", s3.endpoint())
                .option("--s3-region", s3.region())
                .option("--s3-path-style", s3.pathStyle())
                .option("--aws-profile", s3.profile())
                .option("--sftp-key", absolute.sftp().key());
        // Only a schedule names a saved repository in its own settings.
        return config.location().startsWith(ScheduledBackup.SAVED) ? config.location() : absolute.location();
    }

    private Optional<String> savedNameOf(RepositoryConfig config, Job job) {
        return repositories.list().stream()
                .filter(named -> SavedRepositories.toJson(named)
                        .equals(SavedRepositories.toJson(new Named(named.name(), config))))
                .filter(named -> config.key().isEmpty()
                        || config.key().equals(config.kept().findOr(config.key(), RepositoryConfig.BACKUP_KEY, job)))
                .map(Named::name)
                .findFirst();
    }
}
