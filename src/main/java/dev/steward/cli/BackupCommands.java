package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupDeletion;
import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.backup.Retention;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.KeyFile;
import dev.steward.clickhouse.Server;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.json.JsonWriter;
import dev.steward.schema.LiveDatabase;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        addMethodSubcommands = false,
        description = "Make, read and delete backups in ch-backup's format.")
final class BackupCommands extends BackupRowCommands {
    BackupCommands(Invocation invocation, Output output) {
        super(invocation, output);
    }

    @Command(name = "create", description = "Back up CREATE statements, and rows on request.")
    void create(
            @Parameters(paramLabel = "REPO", description = REPO_HELP) String location,
            @Option(
                            names = "--name",
                            paramLabel = "N",
                            defaultValue = "",
                            description =
                                    "Default: the time in UTC. That of an unfinished backup with rows resumes it.")
                    String name,
            @Option(names = "--database", paramLabel = "D", description = "May be repeated. Default: all.") @Nullable
                    List<String> databases,
            @Option(names = "--table", paramLabel = "D.T", description = "May be repeated.") @Nullable
                    List<String> tables,
            @Option(names = "--rows", description = "Save the rows too.") boolean rows,
            @Option(
                            names = "--rows-of",
                            paramLabel = "D.T",
                            description = "Save the rows of only this table. May be repeated.")
                    @Nullable
                    List<String> rowsOf,
            @Option(names = "--no-globals", description = "Leave out functions, named collections and workloads.")
                    boolean noGlobals,
            @Option(names = "--plain-secrets", description = "Write credentials although there is no key.")
                    boolean plainSecrets,
            @Mixin OmissionOptions leaving) {
        Selection selection = selectionOf(databases, tables, !noGlobals).without(leaving.excluded());
        if (rows && rowsOf != null) {
            throw new BadInput(
                    "--rows saves those of all chosen tables, and --rows-of those of some.", "Give one of the two.");
        }
        Selection withRows = rows || rowsOf != null ? selectionOf(null, rowsOf, true) : null;
        Repository repository = invocation.repository(location);
        var consent = EnumSet.of(BackupRequest.Consent.SHARED_REPOSITORY);
        if (plainSecrets) {
            consent.add(BackupRequest.Consent.PLAIN_SECRETS);
        }
        if (leaving.allowIncomplete) {
            consent.add(BackupRequest.Consent.INCOMPLETE);
        }
        var request = new BackupRequest(repository, name, selection, withRows, consent);
        Server server = invocation.connection().server();
        boolean shared = repository.isShared(invocation.job());
        if (shared) {
            output.warn(BackupRequest.SHARING_WARNING);
        }
        List<BackupItem> sized = withRows == null
                ? List.of()
                : BackupItem.allOn(server.session(invocation.job())).stream()
                        .filter(item -> item.hasRows()
                                && selection.covers(item.id().table())
                                && withRows.covers(item.id().table()))
                        .toList();
        BackupItem.adviceOn(sized).ifPresent(output::warn);
        if (invocation.options().dryRun) {
            List<String> names = BackupMaker.databasesOf(server.session(invocation.job()), selection).stream()
                    .map(LiveDatabase::name)
                    .toList();
            output.result(
                    () -> JsonWriter.object()
                            .<ObjectNode>set("databases", JsonWriter.strings(names))
                            .set("tables_with_rows", JsonWriter.array(sized, BackupReadCommands::json)),
                    () -> "Would back up CREATE statements from " + String.join(", ", names) + " into "
                            + repository.location()
                            + (withRows == null ? "." : ", and the rows of " + BackupItem.extentOf(sized) + "."));
            return;
        }
        if (shared) {
            output.confirm("Write there all the same?", invocation.job());
        }
        report(invocation.workbench().backups().make(server, request, invocation.job()), repository);
    }

    @Command(name = "delete", description = "Delete a backup that Steward wrote.")
    void delete(
            @Parameters(paramLabel = "REPO", description = REPO_HELP) String location,
            @Parameters(paramLabel = "NAME", description = NAME_HELP) String name) {
        Repository repository = invocation.repository(location);
        remove(repository, List.of(new Retention.Verdict(repository.info(name), true, "it was named")));
    }

    @Command(name = "prune", description = "Delete those of Steward's backups that no rule keeps.")
    void prune(
            @Parameters(paramLabel = "REPO", description = REPO_HELP) String location,
            @Option(
                            names = {"--keep", "--keep-last"},
                            paramLabel = "N",
                            description = "Keep so many complete backups of each kind.")
                    int count,
            @Option(names = "--keep-days", paramLabel = "N", description = "Keep all that are younger.") int days) {
        var retention = new Retention(count, days);
        Repository repository = invocation.repository(location);
        remove(
                repository,
                retention.judge(
                        repository.list(invocation.job()),
                        backup -> repository.isIntact(backup, invocation.job()),
                        repository::coverageOf,
                        invocation.workbench().clock().instant()));
    }

    @Command(name = "generate-key", description = "Write a new encryption key to a file that only you can read.")
    void generateKey(@Parameters(paramLabel = "FILE", description = "It must not exist.") Path file) {
        if (!invocation.options().dryRun) {
            KeyFile.create(file);
        }
        output.result(
                () -> JsonWriter.object().put("applied", !invocation.options().dryRun),
                () -> (invocation.options().dryRun ? "Would write" : "Wrote") + " a key to " + file
                        + ". Keep a copy elsewhere: without it, nobody can open the backups.");
    }

    static Selection selectionOf(@Nullable List<String> databases, @Nullable List<String> tables, boolean globals) {
        return new Selection(
                requireNonNullElse(databases, List.of()),
                requireNonNullElse(tables, List.<String>of()).stream()
                        .map(TableName::parse)
                        .toList(),
                globals);
    }

    private void report(BackupResult result, Repository repository) {
        result.warnings().forEach(output::warn);
        output.result(
                () -> json(result.info())
                        .put("databases", result.databases())
                        .put("objects", result.objects())
                        .put("rows", result.rows())
                        .<ObjectNode>set(
                                "skipped", JsonWriter.strings(result.coverage().skipped()))
                        .<ObjectNode>set(
                                "masked", JsonWriter.strings(result.coverage().masked()))
                        .set("warnings", JsonWriter.strings(result.warnings())),
                () -> result.info().isComplete()
                        ? "Created backup " + result.info().name() + " in " + repository.location() + ": "
                                + result.contents() + ".\n" + BackupResult.NOT_HELD
                        : "");
        result.requireComplete();
    }

    private void remove(Repository repository, List<Retention.Verdict> verdicts) {
        var removal = new BackupDeletion(
                repository,
                verdicts.stream()
                        .filter(Retention.Verdict::goes)
                        .map(Retention.Verdict::backup)
                        .toList());
        String preview = new TextTable<>(verdicts)
                .left("", verdict -> verdict.goes() ? "delete" : "keep")
                .left("NAME", verdict -> verdict.backup().name())
                .left("STARTED", verdict -> verdict.backup().started())
                .left("HOLDS", verdict -> verdict.backup().holds())
                .left("BECAUSE", Retention.Verdict::reason)
                .orElse("No backups in " + repository.location() + ".");
        boolean applied = !invocation.options().dryRun && !removal.backups().isEmpty();
        if (applied) {
            if (invocation.options().readOnly) {
                throw new Refusal("--read-only refuses every change.", "Leave it out to delete backups.");
            }
            output.tell(preview);
            removal.warnings().forEach(output::warn);
            output.confirm(removal.title() + " from " + repository.location() + "?", invocation.job());
            removal.apply(invocation.workbench().journal(), invocation.job());
        }
        output.result(
                () -> JsonWriter.object()
                        .put("applied", applied)
                        .set(
                                "backups",
                                JsonWriter.array(
                                        verdicts,
                                        verdict -> JsonWriter.object()
                                                .put("name", verdict.backup().name())
                                                .put("delete", verdict.goes())
                                                .put("reason", verdict.reason()))),
                () -> applied ? "Deleted " + Amounts.count(removal.backups().size(), "backup") + "." : preview);
    }
}
