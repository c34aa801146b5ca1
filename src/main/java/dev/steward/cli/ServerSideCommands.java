package dev.steward.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.profile.Secret;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.serverside.BackupAddress;
import dev.steward.serverside.BackupOptions;
import dev.steward.serverside.Location;
import dev.steward.serverside.Operation;
import dev.steward.serverside.Operations;
import dev.steward.serverside.ServerRestoreGaps;
import dev.steward.serverside.ServerRestorer;
import dev.steward.serverside.ServerSide;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "server-side",
        addMethodSubcommands = false,
        description = "Start and watch ClickHouse's own BACKUP and RESTORE.")
record ServerSideCommands(Invocation invocation, Output output) {
    private static final String PLACE_HELP = "Where the backup is: Disk('backups', 'name'), File('path') or S3('url').";
    private static final String ID_HELP = "The ID of a backup or restore, as server-side list shows it.";

    private static final String HELP = "See steward server-side restore --help.";

    /** The options that a backup and a restore share. */
    static final class StartOptions {
        @Option(names = "--on-cluster", paramLabel = "NAME", description = "Run on every server of this cluster.")
        String cluster = "";

        @Option(names = "--send-aws-keys", description = "Give the server AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
        boolean sendKeys;

        @Option(names = "--no-wait", description = "Return as soon as the server has started the work.")
        boolean noWait;
    }

    @Command(name = "backup", description = "Back up definitions and rows on the server, with BACKUP.")
    void backup(
            @Parameters(paramLabel = "PLACE", description = PLACE_HELP) String place,
            @Mixin SelectionOptions chosen,
            @Option(
                            names = "--base",
                            paramLabel = "PLACE",
                            description = "Make an incremental backup on top of this backup.")
                    @Nullable
                    String base,
            @Option(names = "--bandwidth", paramLabel = "BYTES", description = "The most bytes to write in a second.")
                    long bandwidth,
            @Option(
                            names = "--apply-patches",
                            description =
                                    "First write lightweight updates into the parts, which the server's backup needs.")
                    boolean applyPatches,
            @Mixin OmissionOptions omissions,
            @Mixin StartOptions starting) {
        if (bandwidth < 0) {
            throw new BadInput("--bandwidth cannot be negative.", "Leave it out for no limit.");
        }
        Location to = locationOf(place, starting);
        Location baseLocation = base == null ? null : locationOf(base, starting);
        var options = new BackupOptions(baseLocation, bandwidth, omissions.allowIncomplete, applyPatches);
        Selection selection = chosen.selection(false).without(omissions.excluded());
        run(planner(starting.cluster).backUp(selection, to, options), starting, new LossOptions());
    }

    @Command(name = "restore", description = "Restore one table or one database on the server, with RESTORE.")
    void restore(
            @Parameters(paramLabel = "PLACE", description = PLACE_HELP) String place,
            @Option(names = "--table", paramLabel = "D.T", description = "The table.") @Nullable String table,
            @Option(
                            names = "--database",
                            paramLabel = "D",
                            description = "A database that the server lacks, instead of a table.")
                    @Nullable
                    String database,
            @Option(names = "--as", paramLabel = "NAME", description = "A new name for the table or the database.")
                    @Nullable
                    String newName,
            @Option(names = "--replace", description = "Replace the live table, which is set aside.") boolean replace,
            @Mixin LossOptions losses,
            @Mixin PlannerOptions planner,
            @Mixin StartOptions starting) {
        Location from = locationOf(place, starting);
        boolean isCopy = database != null && newName != null && !newName.equals(database);
        if ((table == null) == (database == null) || (replace && database != null && !isCopy)) {
            throw new BadInput("Give either --table, or --database without --replace.", HELP);
        }
        if (table != null && planner.isAnyGiven()) {
            throw new BadInput(
                    "--allow-incomplete, --definer, --exclude, --pending, --start-streams and --with-dependencies are only for a database.",
                    HELP);
        }
        ServerRestorer restorer = invocation.workbench().serverRestorer();
        var cluster = new OnCluster(starting.cluster);
        if (database == null) {
            TableName source = TableName.parse(requireNonNull(table));
            TableName target = newName == null ? source : TableName.parse(newName);
            ServerSide.Start start = restorer.table(
                    source, target, replace, losses.acceptLoss, from, cluster, invocation.server(), invocation.job());
            run(start, starting, losses);
            return;
        }
        String target = requireNonNullElse(newName, database);
        RestoreOptions options = losses.and(action -> action == Action.REPLACE ? replace : planner.has(action));
        var request = new ServerRestorer.Request(
                database, target, from, cluster, starting.noWait, options, planner.excluded(), planner.definer);
        ServerSide.Start start = restorer.database(request, invocation.server(), invocation.job());
        if (start.operation().isEmpty() && !start.plan().isEmpty() && !invocation.isDryRun()) {
            seeThrough(start.plan(), from);
            if (!isCopy) {
                PipelineText.tell(gaps().afterDatabase(database, from), () -> from, invocation, output);
            }
        } else {
            run(start, starting, losses);
        }
    }

    /** The result has the fields of a plan, and those of an operation that apply to it. */
    private void seeThrough(Plan plan, Location from) {
        JournalEntry entry = invocation.confirmAndApply(plan);
        String status = plan.remainder() == null ? "done" : "failed";
        output.result(
                () -> PlanText.json(plan, entry, output::guarded)
                        .put("kind", "restore")
                        .put("status", status)
                        .put("place", from)
                        .put("waiting", false),
                () -> "Restore from " + from + ": " + status + ". Journal entry " + entry.id() + ".");
        plan.requireNoRemainder();
    }

    @Command(name = "show", description = "List what a backup of the server holds, if Steward can reach its files.")
    void show(@Parameters(paramLabel = "PLACE", description = PLACE_HELP) String place) {
        BackupAddress address = BackupAddress.of(Location.parse(place), invocation.session());
        RepositoryConfig config = address.knownAmong(invocation.workbench().places())
                .or(() -> Optional.of(address.remote()).filter(any -> address.isInS3()))
                .orElseThrow(() -> new Failure(
                        "That place is in " + address.folder()
                                + " on the server. This machine has no backup of that name there.",
                        "Check the name, or read it over SFTP: steward backup show '"
                                + address.remote().location() + "' '" + address.name() + "'"));
        Backup backup = address.withBases(invocation.repository(
                        invocation.repositoryConfig(config.location()).over(config)))
                .open(address.name(), invocation.job());
        new BackupCommands(invocation, output).showContents(backup);
    }

    @Command(name = "list", description = "List the backups and restores that the server knows of, newest first.")
    void list() {
        var table = new TextTable<>(operations().list(), "The server has run no backup or restore since it started.")
                .left("ID", row -> row.operation().id())
                .left(
                        "STATUS",
                        row -> row.operation().status().word() + (row.canBePlaced() ? ", second plan waiting" : ""))
                .left("STARTED", row -> row.operation().startedAt())
                .right("SIZE", row -> Amounts.bytes(row.operation().bytes()))
                .left("WHAT", row -> row.operation().title());
        output.list(table, ServerSideCommands::json);
    }

    @Command(
            name = "watch",
            description = "Wait for a backup or restore, and put a restored table in place. Ctrl+C cancels the work.")
    void watch(@Parameters(paramLabel = "ID", description = ID_HELP) String id, @Mixin LossOptions losses) {
        Operations.Followed ended = operations().awaitEnd(id, invocation.isDryRun());
        if (ended.canBePlaced()) {
            Journal.Contents journal = invocation.journal().read();
            Plan placing = planner("").placing(id, losses.options(), journal);
            if (invocation.isDryRun()) {
                invocation.carryOut(placing);
                return;
            }
            invocation.confirmAndApply(placing);
            Operation restore = ended.operation();
            PipelineText.tell(gaps().afterPlacing(restore), () -> Location.parse(restore.place()), invocation, output);
        }
        report(operations().named(id));
        operations().requireSuccess(ended.operation());
    }

    @Command(name = "cancel", description = "Stop a running backup or restore.")
    void cancel(@Parameters(paramLabel = "ID", description = ID_HELP) String id) {
        invocation.carryOut(planner("").cancel(id));
        operations().recordOutcomes();
    }

    private void run(ServerSide.Start start, StartOptions starting, LossOptions losses) {
        if (invocation.isDryRun() || start.plan().isEmpty()) {
            invocation.carryOut(start.plan());
            return;
        }
        invocation.confirmAndApply(start.plan());
        String id = start.operation().orElseThrow();
        output.tell("Started. To find it again: steward server-side watch " + id);
        if (starting.noWait) {
            report(operations().named(id));
        } else {
            watch(id, losses);
        }
    }

    private void report(Operations.Followed followed) {
        Operation operation = followed.operation();
        output.result(
                () -> json(followed),
                () -> operation.title() + ": " + operation.status().word() + ", " + Amounts.bytes(operation.bytes())
                        + ".");
    }

    private Location locationOf(String text, StartOptions starting) {
        Location location = Location.parse(text);
        if (!starting.sendKeys) {
            return location;
        }
        String keyId = invocation.environment().get("AWS_ACCESS_KEY_ID");
        String secretKey = invocation.environment().get("AWS_SECRET_ACCESS_KEY");
        if (keyId == null || secretKey == null) {
            throw new BadInput("--send-aws-keys needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.", "Set both.");
        }
        return location.withKeys(keyId, new Secret(secretKey));
    }

    private ServerSide planner(String cluster) {
        return new ServerSide(invocation.server(), new OnCluster(cluster), invocation.job());
    }

    private ServerRestoreGaps gaps() {
        return new ServerRestoreGaps(
                invocation.workbench().serverRestorer(), invocation.tables(), invocation.session());
    }

    private Operations operations() {
        return new Operations(invocation.journal(), invocation.server(), invocation.job());
    }

    private static JsonObject json(Operations.Followed followed) {
        Operation operation = followed.operation();
        return JsonObject.of("id", operation.id())
                .put("kind", operation.restore() ? "restore" : "backup")
                .put("status", operation.status().word())
                .put("place", operation.place())
                .put("started_at", operation.startedAt())
                .put("bytes", operation.bytes())
                .put("bytes_done", operation.bytesDone())
                .put("waiting", followed.waiting())
                .put("error", operation.error());
    }
}
