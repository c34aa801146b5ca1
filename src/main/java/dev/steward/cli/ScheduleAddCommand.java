package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.failure.BadInput;
import dev.steward.json.JsonWriter;
import dev.steward.profile.KeychainSecrets;
import dev.steward.protect.schedule.RunOptions;
import dev.steward.protect.schedule.Schedule;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.protect.schedule.Schedules;
import dev.steward.protect.schedule.Timetable;
import dev.steward.protect.schedule.Webhook;
import dev.steward.sql.TableName;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Profiles;
import dev.steward.workbench.Workbench;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        description = "Save a schedule. Each run backs up, verifies, and then prunes. It saves rows, incrementally.")
final class ScheduleAddCommand implements Runnable {
    @Parameters(
            index = "0",
            paramLabel = "NAME",
            description = "The schedule's name, which also begins the names of its backups.")
    String name = "";

    @Parameters(index = "1", paramLabel = "REPO", description = BackupArguments.REPO_HELP)
    String location = "";

    @Option(
            names = "--cron",
            required = true,
            paramLabel = "EXPR",
            description = "When it runs: five cron fields, or @hourly, @daily, @weekly or @monthly.")
    String cron = "";

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "The time zone of --cron. Default: this machine's.")
    @Nullable
    String zone;

    @Mixin
    SelectionOptions chosen = new SelectionOptions();

    @Mixin
    OmissionOptions omissions = new OmissionOptions();

    @Mixin
    ClusterOptions nodes = new ClusterOptions();

    @Option(names = "--rows", description = "Save the rows. This is the default.")
    boolean rows;

    @Option(names = "--rows-of", paramLabel = "D.T", description = "Save the rows of only this table. May be repeated.")
    List<String> rowsOf = new ArrayList<>();

    @Option(
            names = "--exclude-rows-of",
            paramLabel = "D.T",
            description = "Save the rows of all chosen tables except this one. May be repeated.")
    List<String> excludedRows = new ArrayList<>();

    @Option(
            names = {"--schema-only", "--no-rows"},
            description = "Save only the definitions.")
    boolean schemaOnly;

    @Option(names = "--incremental", description = "Read only the rows that have changed. This is the default.")
    boolean incremental;

    @Option(
            names = {"--full", "--no-incremental"},
            description = "Read all rows at each run.")
    boolean full;

    @Option(
            names = "--no-globals",
            description = "Leave out users, roles, grants, functions, named collections and workloads.")
    boolean noGlobals;

    @Option(names = "--plain-secrets", description = "Save credentials even though the backups are not encrypted.")
    boolean plainSecrets;

    @Option(
            names = {"--keep", "--keep-last"},
            paramLabel = "N",
            description = "Keep the schedule's newest N backups. Without any --keep option, nothing is pruned.")
    int count;

    @Option(names = "--keep-days", paramLabel = "N", description = "Keep its backups that are younger than N days.")
    int days;

    @Option(names = "--keep-weekly", paramLabel = "N", description = "Keep its last backup of each of N weeks.")
    int weeks;

    @Option(names = "--keep-monthly", paramLabel = "N", description = "Keep its last backup of each of N months.")
    int months;

    @Option(
            names = "--bandwidth",
            paramLabel = "BYTES",
            description = "Move at most this many bytes of rows per second.")
    long bandwidth;

    @Option(
            names = "--rehearse-every",
            paramLabel = "DAYS",
            description = "Also rehearse a restore, if the last rehearsal is this many days old.")
    int rehearsalDays;

    @Option(names = "--webhook", description = "Report each run to the URL in " + Webhook.URL_VARIABLE + ".")
    boolean webhook;

    @Option(names = "--keychain", description = "Keep the webhook's URL in the keychain.")
    boolean keep;

    @Option(
            names = "--replace",
            description = "Change the schedule that has this name. It keeps its history and its backups.")
    boolean replace;

    private final Invocation invocation;
    private final Output output;

    ScheduleAddCommand(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Override
    public void run() {
        Workbench workbench = invocation.workbench();
        Schedules schedules = workbench.schedules();
        Instant now = workbench.clock().instant();
        var timetable = new Timetable(cron, zone == null ? ZoneId.systemDefault() : Timetable.zoneNamed(zone));
        Optional<Schedule> former = schedules.find(name).filter(any -> replace);
        ScheduledBackup backup = backup();
        KeychainSecrets kept =
                former.filter(any -> webhook).map(old -> old.options().kept()).orElse(KeychainSecrets.NONE);
        var options = new RunOptions(
                RunOptions.retentionOf(count, days, weeks, months), bandwidth, rehearsalDays, webhook, kept);
        Schedule schedule = former.orElseGet(() -> Schedule.fresh(name, backup, timetable, options, now));
        schedules.requireFree(schedule);
        Webhook urls = keep ? webhookToKeep() : null;
        boolean real = !invocation.isDryRun();
        RunOptions saved =
                real && urls != null ? schedules.keepWebhook(name, options, urls, invocation.job()) : options;
        Schedule changed = schedule.changed(backup, timetable, saved, now);
        if (real) {
            schedules.save(changed, invocation.job());
        }
        List<Instant> next = timetable.upcoming(now, 3);
        output.result(
                () -> Schedules.toJson(changed).put("applied", real).set("next_runs", JsonWriter.strings(next)),
                () -> (real ? "Saved" : "Would save") + " schedule " + name + ". Its next runs (" + timetable.zone()
                        + "): "
                        + next.stream().map(timetable::onClock).collect(joining("; ")) + "."
                        + "\nRun steward schedule install, to check its secrets and to have the runs start by themselves.");
    }

    private ScheduledBackup backup() {
        boolean allRows = rows || !excludedRows.isEmpty();
        if (Options.given(allRows, !rowsOf.isEmpty(), schemaOnly) > 1 || (incremental && (full || schemaOnly))) {
            throw new BadInput(
                    "The options for the rows contradict each other.",
                    "Give at most one of --rows (or --exclude-rows-of), --rows-of and --schema-only, and --incremental with neither --full nor --schema-only.");
        }
        Selection selection = chosen.selection(!noGlobals).without(omissions.excluded());
        List<TableName> tablesWithRows = rowsOf.stream().map(TableName::parse).toList();
        List<TableName> tablesWithoutRows =
                excludedRows.stream().map(TableName::parse).toList();
        if (!tablesWithRows.stream().allMatch(selection::covers)) {
            throw new BadInput("--rows-of names a table that the schedule does not back up.", "Choose that table too.");
        }
        Map<String, String> environment = invocation.environment();
        RepositoryConfig whole = invocation.repositoryConfig(location);
        RepositoryConfig given = invocation.options().repository.at(location).forSaving(environment, false);
        if (location.isBlank() && whole.chBackupConfig() == null) {
            throw new BadInput("No repository was named.", "Give REPO. " + BackupArguments.REPO_HELP);
        }
        return new ScheduledBackup(
                profile(),
                location.startsWith(ScheduledBackup.SAVED) ? given.movedTo(location) : given,
                ScheduledBackup.namesKey(whole) || !given.key().isEmpty(),
                selection,
                schemaOnly ? null : new Selection(List.of(), tablesWithRows, true, tablesWithoutRows),
                ScheduledBackup.permissionsOf(omissions.allowIncomplete, plainSecrets, invocation.options().yes),
                !full && !schemaOnly,
                nodes.choice(output));
    }

    private String profile() {
        Options options = invocation.options();
        if (options.profile == null && !options.sandbox) {
            throw new BadInput(
                    "A schedule needs a saved connection.",
                    "Save one with steward connection save, and name it with --profile.");
        }
        if (invocation.requiredDestination() instanceof Destination.Remote asked) {
            if (!Profiles.toJson(asked)
                    .equals(Profiles.toJson(invocation.workbench().profiles().named(asked.name())))) {
                throw new BadInput(
                        "A schedule uses its connection as it is saved, so it cannot keep other TLS, SSH or state options.",
                        "Save the connection with those options, and leave them out here.");
            }
            return asked.name();
        }
        return "";
    }

    private Webhook webhookToKeep() {
        Webhook urls = Webhook.in(invocation.environment());
        if (!webhook || urls.url().isEmpty()) {
            throw new BadInput(
                    "There is no webhook URL to keep.", "Add --webhook, and set " + Webhook.URL_VARIABLE + ".");
        }
        return urls;
    }
}
