package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.BackupSummary;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.json.JsonWriter;
import dev.steward.schema.LiveDatabase;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Create and list backups in ch-backup's format.")
final class BackupCommands {
    static final String REPO_HELP = "The folder that holds one sub-folder per backup.";

    private final Invocation invocation;
    private final Output output;

    BackupCommands(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Command(name = "create", description = "Back up CREATE statements.")
    void create(
            @Parameters(paramLabel = "REPO", description = REPO_HELP) String location,
            @Option(names = "--name", paramLabel = "N", defaultValue = "", description = "Default: the time in UTC.")
                    String name,
            @Option(names = "--database", paramLabel = "D", description = "May be repeated. Default: all.") @Nullable
                    List<String> databases) {
        var request = new BackupRequest(Repository.at(location), name, requireNonNullElse(databases, List.of()));
        Server server = invocation.connection().server();
        if (invocation.options().dryRun) {
            List<String> names = BackupMaker.databasesOf(server, request.databases(), invocation.job()).stream()
                    .map(LiveDatabase::name)
                    .toList();
            output.result(
                    () -> JsonWriter.object().set("databases", JsonWriter.strings(names)),
                    () -> "Would back up the CREATE statements of " + String.join(", ", names) + " into "
                            + request.repository().location() + ".");
            return;
        }
        BackupResult result = invocation.workbench().backups().make(server, request, invocation.job());
        result.warnings().forEach(output::warn);
        output.result(
                () -> json(result),
                () -> result.summary().isComplete()
                        ? "Created backup " + result.summary().name() + " in "
                                + request.repository().location() + ": " + result.contents() + ".\n"
                                + BackupResult.NOT_HELD
                        : "");
        result.requireComplete();
    }

    @Command(name = "list", description = "List backups in every state, newest first.")
    void list(@Parameters(paramLabel = "REPO", description = REPO_HELP) String location) {
        Repository repository = Repository.at(location);
        List<BackupSummary> backups = repository.list(invocation.job());
        output.result(
                () -> JsonWriter.array(backups, BackupCommands::json),
                () -> new TextTable<>(backups)
                        .left("NAME", BackupSummary::name)
                        .left("STATE", BackupSummary::state)
                        .left("STARTED", backup -> backup.startedAt() == null ? "" : Times.exact(backup.startedAt()))
                        .left("HOST", BackupSummary::host)
                        .left("HOLDS", BackupSummary::holds)
                        .orElse("No backups in " + repository.location() + "."));
        List<String> unreadable = backups.stream()
                .filter(backup -> !backup.isReadable())
                .map(backup -> backup.name() + ": " + backup.error())
                .toList();
        if (!unreadable.isEmpty()) {
            throw new Failure(
                    Amounts.count(unreadable.size(), "backup") + " cannot be read.",
                    "The others are not affected.",
                    String.join("\n", unreadable));
        }
    }

    private static ObjectNode json(BackupSummary backup) {
        return JsonWriter.object()
                .put("name", backup.name())
                .put("state", backup.state())
                .put("started_at", Objects.toString(backup.startedAt(), null))
                .put("host", backup.host())
                .put("schema_only", backup.schemaOnly());
    }

    private static ObjectNode json(BackupResult result) {
        ObjectNode json =
                json(result.summary()).put("databases", result.databases()).put("objects", result.objects());
        json.set("skipped", JsonWriter.strings(result.manifest().skipped()));
        return json.set("masked", JsonWriter.strings(result.manifest().masked()));
    }
}
