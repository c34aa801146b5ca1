package dev.steward.ui.command;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.repair.CompareRequest;
import dev.steward.repair.RepairOptions;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Secrets;
import dev.steward.sql.TableName;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The commands that take something out of a backup. A shard is 0 if the user has chosen none. */
public final class RestoreCommands {
    private RestoreCommands() {}

    /** The wizard always allows an incomplete backup, because its plan then has a risk to tick. A command has no such tick. */
    public static Command restore(BackupSource source, RestoreRequest request, int shard) {
        Command command = objects(Command.of("restore").from(source), request)
                .each("--exclude", sorted(request.excluded()))
                .each("--as", request.renaming().tables().values())
                .each(
                        "--map-database",
                        request.renaming().databases().entrySet().stream()
                                .map(names -> names.getKey() + ":" + names.getValue())
                                .toList())
                .each("--partition", sorted(request.partitions()))
                .number("--from-shard", shardOf(request.backup(), request.options(), shard))
                .option(
                        "--engines",
                        request.engines() == null
                                ? null
                                : request.engines().name().toLowerCase(Locale.ROOT))
                .option("--on-cluster", request.cluster())
                .option("--definer", request.definer());
        if (!request.secrets().isEmpty()) {
            command.optionFrom("--secrets", "SECRETS_FILE");
        }
        RestoreOptions options = request.hasIncompleteBackup()
                ? request.options()
                : without(Permission.INCOMPLETE_BACKUP, request.options());
        return with(BackupCommands.onEachNode(command, request.wholeCluster()), options);
    }

    /** A comparison loses nothing, so its command has no option to accept a loss. */
    public static Command compare(BackupSource source, CompareRequest request, int shard) {
        return with(
                rows(Command.of("rows compare").from(source), request, shard),
                without(Permission.LOSS, request.options()));
    }

    public static Command repair(BackupSource source, CompareRequest request, int shard, RepairOptions options) {
        return with(
                        rows(Command.of("rows repair").from(source), request, shard),
                        options.acceptsLoss() ? request.options().allowing(Permission.LOSS) : request.options())
                .flag("--changed", options.withChanged())
                .flag("--fire-views", options.firesViews());
    }

    public static Command undelete(CompareRequest request, RepairOptions options) {
        return rows(Command.of("rows undelete"), request, 0)
                .flag("--fire-views", options.firesViews())
                .flag(
                        "--accept-loss",
                        options.acceptsLoss() || request.options().acceptsLoss());
    }

    public static Command with(Command command, RestoreOptions options) {
        command.flag("--schema-only", options.schemaOnly())
                .flag("--replace", options.replaces())
                .flag("--append", options.appends())
                .flag("--keep-rows", options.replaces() && options.keepsLiveRows())
                .flag("--empty", options.replaces() && options.ifNoRows() == RestoreOptions.IfNoRows.EMPTY)
                .flag("--without-ttl", options.removesTtls())
                .flag("--drop-expired", options.dropsExpiredRows())
                .option(
                        "--pending",
                        switch (options.ifPending()) {
                            case REFUSE -> "";
                            case APPLY -> "apply";
                            case SKIP -> "skip";
                        });
        for (Permission permission : sorted(options.permissions())) {
            String flag = switch (permission) {
                case INCOMPLETE_BACKUP -> "--allow-incomplete";
                case DEPENDENCIES -> "--with-dependencies";
                case LOSS -> "--accept-loss";
                case MERGED_SHARDS -> "--merge-shards";
                // It comes with --from-shard.
                case CHOSEN_SHARD -> "";
                case STREAMS -> "--start-streams";
                case ACCOUNTS -> "--access";
                case OVERWRITE_ACCOUNTS -> "--overwrite-accounts";
                case NO_FINGERPRINT -> "--no-fingerprint";
            };
            command.flag(flag, !flag.isEmpty());
        }
        return command;
    }

    /** The command line names databases and tables, or takes the whole backup. */
    private static Command objects(Command command, RestoreRequest request) {
        Set<ObjectId> chosen = request.objects();
        if (!request.renaming().tables().isEmpty() && chosen.stream().noneMatch(ObjectId::isGlobal)) {
            return command.each("--table", request.renaming().tables().keySet());
        }
        List<String> databases = chosen.stream()
                .filter(id -> id.group() == ObjectId.Group.DATABASE)
                .map(ObjectId::database)
                .sorted()
                .toList();
        List<TableName> tables = chosen.stream()
                .filter(id -> id.isTable() && !databases.contains(id.database()))
                .map(ObjectId::table)
                .sorted()
                .toList();
        if (RestoreRequest.select(request.backup(), databases, tables).equals(chosen)) {
            return command.each("--database", databases).each("--table", tables);
        }
        if (!chosen.containsAll(request.backup().objects())) {
            throw Command.none(Messages.of("command.someGlobals"));
        }
        return command;
    }

    private static Command rows(Command command, CompareRequest request, int shard) {
        String where = request.where().toString();
        if (!Secrets.masked(where).equals(where)) {
            throw Command.none(Messages.of("command.hasSecret"));
        }
        Backup backup = request.backup();
        return command.arguments(List.of(request.table()))
                .each("--key", request.key())
                .each("--column", request.columns())
                .option("--where", where)
                .number("--from-shard", backup == null ? 0 : shardOf(backup, request.options(), shard));
    }

    /** The user may have accepted the one shard that a server's backup is of. */
    private static int shardOf(Backup backup, RestoreOptions options, int chosen) {
        return chosen == 0 && options.allows(Permission.CHOSEN_SHARD)
                ? backup.position().numbers().stream().findFirst().orElse(0)
                : chosen;
    }

    private static RestoreOptions without(Permission unwanted, RestoreOptions options) {
        return new RestoreOptions(
                options.schemaOnly(),
                options.ifExists(),
                options.ifNoRows(),
                options.ifExpired(),
                options.ifPending(),
                options.permissions().stream()
                        .filter(permission -> permission != unwanted)
                        .collect(toSet()));
    }

    private static <T extends Comparable<T>> List<T> sorted(Set<T> values) {
        return values.stream().sorted().toList();
    }
}
