package dev.steward.cli;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.failure.BadInput;
import dev.steward.job.Parallel;
import dev.steward.journal.Plan;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.profile.Secret;
import dev.steward.restore.account.AccountPlan;
import dev.steward.restore.account.AccountRequest;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.storage.TextFile;
import dev.steward.workbench.Connection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "restore",
        description =
                "Restore definitions and rows from a backup: everything, or the databases and tables that you name.")
final class RestoreCommand implements Runnable {
    @Mixin
    BackupArguments named = new BackupArguments();

    @Mixin
    ObjectOptions objects = new ObjectOptions();

    @Mixin
    PlannerOptions planner = new PlannerOptions();

    @Mixin
    LossOptions losses = new LossOptions();

    @Mixin
    AccountOptions accounts = new AccountOptions();

    @Mixin
    ClusterOptions nodes = new ClusterOptions();

    @Option(
            names = "--replace",
            description = "Replace live objects that differ from the backup. They are set aside, not dropped.")
    boolean replace;

    @Option(names = "--keep-rows", description = "With --replace: carry the live rows into the restored definition.")
    boolean keepRows;

    @Option(names = "--empty", description = "With --replace: leave the live rows in the table that is set aside.")
    boolean empty;

    @Option(
            names = "--engines",
            paramLabel = "FAMILY",
            description = "Convert MergeTree tables to plain, replicated or shared.")
    TableEngine.@Nullable Family engines;

    @Option(
            names = "--on-cluster",
            paramLabel = "NAME",
            description = "Send the statements with ON CLUSTER. For a cluster with several shards, prefer --cluster.")
    String cluster = "";

    @Option(
            names = "--secrets",
            paramLabel = "F",
            description = "A JSON file with the values for each object's [HIDDEN] credentials.")
    @Nullable
    Path secrets;

    @Option(names = "--schema-only", description = "Restore only the definitions, even if the backup has rows.")
    boolean schemaOnly;

    @Option(
            names = "--partition",
            paramLabel = "ID",
            description = "Restore only this partition. Needs exactly one table. May be repeated.")
    List<String> partitions = new ArrayList<>();

    @Option(names = "--append", description = "Add the rows to the live table.")
    boolean append;

    @Option(names = "--no-fingerprint", description = "Check only the number of restored rows, and not their checksum.")
    boolean noFingerprint;

    @Option(names = "--merge-shards", description = "Put the rows of all shards in the backup into this server.")
    boolean mergeShards;

    @Option(names = "--from-shard", paramLabel = "N", description = "Restore only what shard N of a cluster saved.")
    @Nullable
    Integer fromShard;

    private final Invocation invocation;
    private final Output output;

    RestoreCommand(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Override
    public void run() {
        if ((keepRows || empty) && !replace) {
            throw new BadInput("--keep-rows and --empty need --replace.", "See steward restore --help.");
        }
        if (mergeShards && fromShard != null) {
            throw new BadInput("--merge-shards does not go with --from-shard.", "Leave one of them out.");
        }
        if (nodes.name != null && (mergeShards || fromShard != null || accounts.areAlone())) {
            throw new BadInput(
                    "--cluster does not go with --merge-shards, --from-shard, --access-only or --account, which work on the connected server.",
                    "Leave one of them out.");
        }
        accounts.requireFit(objects, cluster);
        if (accounts.areAlone()) {
            var request = new AccountRequest(named.open(invocation), accounts.names, accounts.overwrite);
            invocation.carryOut(AccountPlan.alone(request, losses.acceptLoss, invocation.server(), invocation.job()));
            return;
        }
        Renaming renaming = objects.renaming();
        ClusterChoice choice = nodes.choice(output);
        // Only this thread may ask the user, or an answer could go to the wrong server. A login can ask.
        Repository repository = named.repository(invocation);
        // Reads the backup while it connects, because each takes much of a short restore's time.
        CompletableFuture<RestoreRequest> reading =
                CompletableFuture.supplyAsync(() -> request(repository, renaming, choice));
        Connection connection = invocation.connection();
        RestoreRequest request = Parallel.resultOf(reading);
        Plan plan = invocation.workbench().planRestore(request, connection, invocation.job());
        if (invocation.carryOut(plan).isPresent()) {
            PipelineGaps gaps =
                    PipelineGaps.after(request, plan, connection.tables(), invocation.scratch(), invocation.session());
            PipelineText.tell(gaps, named.location, named.name, output);
        }
    }

    private RestoreRequest request(Repository repository, Renaming renaming, @Nullable ClusterChoice choice) {
        Backup whole = repository.open(named.name, invocation.job());
        Backup backup = fromShard == null ? whole : whole.ofShard(fromShard);
        var request = new RestoreRequest(
                backup,
                objects.in(backup),
                renaming,
                options(),
                engines,
                new OnCluster(cluster),
                secretsFor(backup),
                Set.copyOf(partitions),
                planner.excluded(),
                planner.definer,
                choice);
        if (backup.info().isComplete()) {
            backup.fetch(request.objects(), invocation.job());
        }
        return request;
    }

    private RestoreOptions options() {
        return losses.and(action -> switch (action) {
            case REPLACE -> replace;
            case KEEP_ROWS -> keepRows;
            case EMPTY -> empty;
            case SCHEMA_ONLY -> schemaOnly;
            case MERGE_SHARDS -> mergeShards;
            case OTHER_SHARD -> fromShard != null;
            case APPEND -> append;
            case ACCOUNTS -> accounts.also;
            case OVERWRITE_ACCOUNTS -> accounts.overwrite;
            case NO_FINGERPRINT -> noFingerprint;
            default -> planner.has(action);
        });
    }

    private Map<ObjectId, List<Secret>> secretsFor(Backup backup) {
        if (secrets == null) {
            return Map.of();
        }
        try {
            JsonNode given = JsonReader.read(TextFile.read(secrets, 4_000_000));
            return backup.objects().stream()
                    .filter(id -> given.has(id.toString()))
                    .collect(toMap(id -> id, id -> secretsIn(given.path(id.toString()))));
        } catch (InvalidJson e) {
            throw e.in(secrets.toString());
        }
    }

    private static List<Secret> secretsIn(JsonNode values) {
        return values.valueStream()
                .map(value -> new Secret(value.isTextual() ? value.textValue() : JsonWriter.compact(value)))
                .toList();
    }
}
