package dev.steward.ui.command;

import dev.steward.backup.BackupRequest;
import dev.steward.backup.Retention;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.protect.schedule.RunOptions;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.protect.schedule.Timetable;
import dev.steward.serverside.Location;
import dev.steward.sql.Secrets;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The commands that make and prune backups. */
public final class BackupCommands {
    private BackupCommands() {}

    /** The rows are null for none. */
    public static Command create(
            RepositoryConfig config,
            Selection selection,
            @Nullable Selection rows,
            Set<BackupRequest.Permission> permissions,
            boolean incremental,
            @Nullable ClusterChoice cluster) {
        return contents(Command.of("backup create").in(BackupSource.of(config)), selection, rows, permissions, cluster)
                .flag("--rows", rows != null && rows.isEverything())
                .flag("--incremental", rows != null && incremental);
    }

    public static Command prune(BackupSource repository, Retention retention) {
        return keeping(Command.of("backup prune").in(BackupSource.of(repository.config())), retention);
    }

    /** It names the schedule's own connection, which need not be the window's. */
    public static Command schedule(String name, ScheduledBackup backup, Timetable timetable, RunOptions options) {
        RepositoryConfig config = backup.repository();
        Command command = Command.of("schedule add", name)
                .in(BackupSource.of(config))
                .option("--cron", timetable.cron())
                .option("--time-zone", timetable.zone());
        contents(command, backup.selection(), backup.rows(), backup.permissions(), backup.cluster());
        Optional.ofNullable(options.retention()).ifPresent(retention -> keeping(command, retention));
        return command.flag("--schema-only", backup.rows() == null)
                .flag("--full", backup.rows() != null && !backup.incremental())
                .number("--bandwidth", options.bandwidth())
                .number("--rehearse-every", options.rehearsalDays())
                .flag("--webhook", options.webhook())
                .flag("--yes", backup.permissions().contains(BackupRequest.Permission.SHARED_REPOSITORY))
                .needing(
                        RepositoryConfig.KEY_VARIABLE,
                        backup.encrypted()
                                && backup.savedRepository().isEmpty()
                                && config.keyFile() == null
                                && config.chBackupConfig() == null)
                .option("--profile", backup.profile())
                .flag("--sandbox", backup.profile().isEmpty());
    }

    public static Command selecting(Command command, Selection selection) {
        return command.each("--database", selection.databases())
                .each("--table", selection.tables())
                .each("--exclude", selection.excluded());
    }

    /** The cluster is null for the connected server. */
    public static Command onEachNode(Command command, @Nullable ClusterChoice cluster) {
        if (cluster != null && cluster.hasPasswords()) {
            throw Command.none(Messages.of("command.shardPassword"));
        }
        return cluster == null
                ? command
                : command.option("--cluster", cluster.name()).each("--shard", cluster.shards());
    }

    /** One of the server's own places, which must not have keys in it. */
    public static String place(String typed) {
        String shown = Location.parse(typed).toString();
        if (shown.contains(Secrets.MASK)) {
            throw Command.none(Messages.of("command.keysInPlace"));
        }
        return shown;
    }

    private static Command contents(
            Command command,
            Selection selection,
            @Nullable Selection rows,
            Set<BackupRequest.Permission> permissions,
            @Nullable ClusterChoice cluster) {
        return onEachNode(selecting(command, selection), cluster)
                .flag("--no-globals", !selection.globals())
                .each("--rows-of", rows == null ? List.of() : rows.tables())
                .each("--exclude-rows-of", rows == null ? List.of() : rows.excluded())
                .flag("--allow-incomplete", permissions.contains(BackupRequest.Permission.INCOMPLETE))
                .flag("--plain-secrets", permissions.contains(BackupRequest.Permission.PLAIN_SECRETS));
    }

    private static Command keeping(Command command, Retention retention) {
        return command.number("--keep", retention.count())
                .number("--keep-days", retention.days())
                .number("--keep-weekly", retention.weeks())
                .number("--keep-monthly", retention.months());
    }
}
