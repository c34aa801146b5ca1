package dev.steward.cli;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupDeletion;
import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupPlan;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.backup.Retention;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.KeyFile;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.clickhouse.Server;
import dev.steward.failure.BadInput;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands under {@code backup} that make or delete something. */
record BackupWriteCommands(Invocation invocation, Output output) {

    List<Runnable> commands() {
        return List.of(new Create(), new Delete(), new Prune(), new GenerateKey());
    }

    @Command(name = "create", description = "Back up the CREATE statements, and with --rows the rows too.")
    final class Create implements Runnable {
        @Parameters(index = "0", paramLabel = "REPO", description = BackupArguments.REPO_HELP)
        String location = "";

        @Option(
                names = "--name",
                paramLabel = "N",
                description =
                        "The backup's name. Default: the time in UTC. Give the name of an unfinished backup with rows to resume it.")
        String name = "";

        @Mixin
        SelectionOptions chosen = new SelectionOptions();

        @Option(names = "--rows", description = "Save the rows too.")
        boolean rows;

        @Option(
                names = "--rows-of",
                paramLabel = "D.T",
                description = "Save the rows of only this table. May be repeated.")
        List<String> rowsOf = new ArrayList<>();

        @Option(
                names = "--exclude-rows-of",
                paramLabel = "D.T",
                description = "Save the rows of all chosen tables except this one. May be repeated.")
        List<String> excludedRows = new ArrayList<>();

        @Option(
                names = "--incremental",
                description =
                        "Save the rows, and read only those that changed since the last incremental backup in REPO. Such backups share files, so copy the whole of REPO, not one backup's folder.")
        boolean incremental;

        @Option(
                names = "--no-globals",
                description = "Leave out users, roles, grants, functions, named collections and workloads.")
        boolean noGlobals;

        @Option(names = "--plain-secrets", description = "Save credentials even though the backup is not encrypted.")
        boolean plainSecrets;

        @Mixin
        OmissionOptions omissions = new OmissionOptions();

        @Mixin
        ClusterOptions cluster = new ClusterOptions();

        @Override
        public void run() {
            Selection selection = chosen.selection(!noGlobals).without(omissions.excluded());
            boolean allRows = rows || !excludedRows.isEmpty();
            if (allRows && !rowsOf.isEmpty()) {
                throw new BadInput(
                        (rows ? "--rows" : "--exclude-rows-of") + " and --rows-of cannot be used together.",
                        "Give --rows for the rows of all chosen tables, or --rows-of for the rows of some.");
            }
            List<TableName> tablesWithRows =
                    rowsOf.stream().map(TableName::parse).toList();
            List<TableName> tablesWithoutRows =
                    excludedRows.stream().map(TableName::parse).toList();
            Selection withRows = allRows || incremental || !rowsOf.isEmpty()
                    ? new Selection(List.of(), tablesWithRows, true, tablesWithoutRows)
                    : null;
            var permissions = ScheduledBackup.permissionsOf(omissions.allowIncomplete, plainSecrets, false);
            Repository repository = invocation.repository(location);
            var request = new BackupRequest(
                    repository, name, selection, withRows, permissions, incremental, cluster.choice(output));
            Server server = invocation.server();
            BackupPlan plan = BackupPlan.of(request, server, invocation.job());
            plan.warnings().forEach(output::tell);
            if (invocation.isDryRun()) {
                print(plan);
                return;
            }
            if (plan.needsConfirmation()) {
                output.confirm("Back up there anyway?", invocation.job());
            }
            BackupMaker maker = invocation.workbench().backups();
            report(maker.make(server, invocation.tables(), plan.confirmed(), invocation.job()), repository);
        }
    }

    @Command(name = "delete", description = "Delete a backup that Steward wrote.")
    final class Delete implements Runnable {
        @Mixin
        BackupArguments named = new BackupArguments();

        @Override
        public void run() {
            Repository repository = invocation.repository(named.location);
            remove(repository, List.of(new Retention.Verdict(repository.info(named.name), true, "it was named")));
        }
    }

    @Command(
            name = "prune",
            description = "Delete old backups that Steward wrote. A backup stays if any rule keeps it.")
    final class Prune implements Runnable {
        @Parameters(index = "0", paramLabel = "REPO", description = BackupArguments.REPO_HELP)
        String location = "";

        @Option(
                names = {"--keep", "--keep-last"},
                paramLabel = "N",
                description = "Keep the newest N complete backups of each host and selection.")
        int count;

        @Option(names = "--keep-days", paramLabel = "N", description = "Keep all backups that are younger than N days.")
        int days;

        @Option(
                names = "--keep-weekly",
                paramLabel = "N",
                description = "Keep the last backup of each of the latest N weeks that have a backup.")
        int weeks;

        @Option(
                names = "--keep-monthly",
                paramLabel = "N",
                description = "Keep the last backup of each of the latest N months that have a backup.")
        int months;

        @Override
        public void run() {
            var retention = new Retention(count, days, weeks, months);
            Repository repository = invocation.repository(location);
            List<BackupInfo> backups = repository.list(invocation.job());
            Predicate<BackupInfo> isIntact = repository.integrityCheck(invocation.job());
            Instant now = invocation.workbench().clock().instant();
            remove(repository, retention.judge(backups, isIntact, repository::coverageOf, now));
        }
    }

    @Command(name = "generate-key", description = "Write a new encryption key to a file that only you can read.")
    final class GenerateKey implements Runnable {
        @Parameters(index = "0", paramLabel = "FILE", description = "The file to create. It must not exist yet.")
        Path file = Path.of("");

        @Override
        public void run() {
            if (!invocation.isDryRun()) {
                KeyFile.create(file);
            }
            output.result(
                    () -> JsonObject.of("applied", !invocation.isDryRun()),
                    () -> (invocation.isDryRun() ? "Would write" : "Wrote") + " a key to " + file
                            + ". Keep a copy elsewhere. Without the key, nobody can open the backups.");
        }
    }

    private void print(BackupPlan plan) {
        BackupRequest request = plan.request();
        ClusterChoice cluster = request.cluster();
        output.result(
                () -> JsonObject.of("databases", plan.databases())
                        .putEach("tables_with_rows", plan.tablesWithRows(), BackupJson::of),
                () -> "Would back up CREATE statements from " + String.join(", ", plan.databases())
                        + (cluster == null ? "" : " on every shard of " + cluster.name()) + " into "
                        + request.repository().location()
                        + (request.rows() == null
                                ? ""
                                : ", and the rows of " + BackupItem.sizeInWords(plan.tablesWithRows()))
                        + ".");
    }

    private void report(BackupResult result, Repository repository) {
        result.notes().forEach(output::tell);
        output.result(
                () -> BackupJson.of(result.info())
                        .put("databases", result.databases())
                        .put("objects", result.objects())
                        .put("rows", result.rows())
                        .put("skipped", result.coverage().skipped())
                        .put("masked", result.coverage().masked())
                        .put("warnings", result.warnings()),
                () -> result.info().isComplete()
                        ? "Created backup " + result.info().name() + " in " + repository.location() + ": "
                                + result.contents() + ".\n" + result.extent()
                        : "");
        result.requireComplete();
    }

    private void remove(Repository repository, List<Retention.Verdict> verdicts) {
        BackupDeletion deletion = BackupDeletion.of(repository, verdicts);
        String preview = new TextTable<>(verdicts, "No backups in " + repository.location() + ".")
                .left("", verdict -> verdict.goes() ? "delete" : "keep")
                .left("NAME", verdict -> verdict.backup().name())
                .left("STARTED", verdict -> verdict.backup().started())
                .left("HOLDS", verdict -> verdict.backup().holds())
                .left("BECAUSE", Retention.Verdict::reason)
                .text();
        boolean applied = !invocation.isDryRun() && !deletion.backups().isEmpty();
        if (applied) {
            invocation.refuseIfReadOnly("delete backups");
            output.tell(preview);
            deletion.warnings().forEach(output::warn);
            output.confirm(deletion.title() + " from " + repository.location() + "?", invocation.job());
            deletion.apply(invocation.journal(), invocation.job());
        }
        output.result(
                () -> JsonObject.of("applied", applied).putEach("backups", verdicts, BackupWriteCommands::json),
                () -> applied ? "Deleted " + Amounts.count(deletion.backups().size(), "backup") + "." : preview);
    }

    private static JsonObject json(Retention.Verdict verdict) {
        return JsonObject.of("name", verdict.backup().name())
                .put("delete", verdict.goes())
                .put("reason", verdict.reason());
    }
}
