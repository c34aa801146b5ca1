package dev.steward.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.Backup;
import dev.steward.backup.Selection;
import dev.steward.extract.Preview;
import dev.steward.extract.RowSource;
import dev.steward.failure.Failure;
import dev.steward.json.JsonWriter;
import dev.steward.restore.RestoreRequest;
import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands under {@code backup} that read rows through the embedded engine. picocli finds them through inheritance. */
abstract class BackupRowCommands extends BackupReadCommands {
    BackupRowCommands(Invocation invocation, Output output) {
        super(invocation, output);
    }

    @Command(name = "preview", description = "Print some rows of a table in a backup. It needs no server.")
    void preview(
            @Parameters(paramLabel = "REPO", description = REPO_HELP) String location,
            @Parameters(paramLabel = "NAME", description = NAME_HELP) String name,
            @Parameters(paramLabel = "D.T", description = "The table.") String table,
            @Option(
                            names = "--limit",
                            paramLabel = "N",
                            defaultValue = "" + Preview.USUAL_ROWS,
                            description = "Default: ${DEFAULT-VALUE}.")
                    int limit) {
        Preview preview = Preview.of(
                invocation.repository(location).open(name),
                TableName.parse(table),
                limit,
                invocation.workbench().scratch(),
                invocation.job());
        output.result(
                () -> JsonWriter.object()
                        .<ObjectNode>set("columns", JsonWriter.strings(preview.columns()))
                        .<ObjectNode>set("types", JsonWriter.strings(preview.types()))
                        .set("rows", JsonWriter.array(preview.rows(), JsonWriter::strings)),
                () -> {
                    var text = new TextTable<>(preview.rows());
                    IntStream.range(0, preview.columns().size())
                            .forEach(at -> text.left(preview.columns().get(at), row -> row.get(at)));
                    return text.orElse("It had no rows.");
                });
    }

    @Command(name = "partitions", description = "List the partitions of a table in a backup.")
    void partitions(
            @Parameters(paramLabel = "REPO", description = REPO_HELP) String location,
            @Parameters(paramLabel = "NAME", description = NAME_HELP) String name,
            @Parameters(paramLabel = "D.T", description = "The table.") String table) {
        List<SavedPartition> slices = RowSource.required(
                        invocation.repository(location).open(name),
                        TableName.parse(table),
                        invocation.workbench().scratch().engine())
                .slices();
        output.result(
                () -> JsonWriter.array(
                        slices,
                        slice -> JsonWriter.object()
                                .put("partition", slice.partition())
                                .put("value", slice.label())
                                .put("rows", counted(slice.rows()))
                                .put("bytes", slice.bytes())),
                () -> new TextTable<>(slices)
                        .left("PARTITION", SavedPartition::partition)
                        .left("VALUE", SavedPartition::label)
                        .right(
                                "ROWS",
                                slice -> slice.rows() == SavedPartition.UNCOUNTED ? "" : Amounts.number(slice.rows()))
                        .right("SIZE", slice -> Amounts.bytes(slice.bytes()))
                        .orElse("It had no rows."));
    }

    @Command(name = "rehearse", description = "Restore a backup into a throw-away engine, and report what came back.")
    void rehearse(
            @Parameters(paramLabel = "REPO", description = REPO_HELP) String location,
            @Parameters(paramLabel = "NAME", description = NAME_HELP) String name,
            @Option(names = "--database", paramLabel = "D", description = "May be repeated. Default: everything.")
                    @Nullable
                    List<String> databases,
            @Option(names = "--table", paramLabel = "D.T", description = "May be repeated.") @Nullable
                    List<String> tables) {
        Selection chosen = BackupCommands.selectionOf(databases, tables, true);
        Backup backup = invocation.repository(location).open(name);
        Rehearsal rehearsal = Rehearsal.of(
                backup,
                RestoreRequest.select(backup, chosen.databases(), chosen.tables()),
                invocation.workbench().scratch(),
                invocation.job());
        output.result(
                () -> JsonWriter.object()
                        .put("name", name)
                        .put("ok", rehearsal.failure().isEmpty())
                        .set(
                                "objects",
                                JsonWriter.array(
                                        rehearsal.outcomes(),
                                        outcome -> json(outcome.id())
                                                .put("result", outcome.verdict().word())
                                                .put("rows", outcome.rows())
                                                .put("note", outcome.note()))),
                () -> new TextTable<>(rehearsal.outcomes())
                                .left("OBJECT", outcome -> outcome.id().toString())
                                .left(
                                        "RESULT",
                                        outcome -> outcome.verdict().word().replace('_', ' '))
                                .right("ROWS", outcome -> outcome.rows() == null ? "" : Amounts.number(outcome.rows()))
                                .left("NOTE", Rehearsal.Outcome::note)
                                .orElse("")
                        + "\n" + rehearsal.tally());
        rehearsal.failure().ifPresent(Failure::raise);
    }
}
