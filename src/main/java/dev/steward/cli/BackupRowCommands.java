package dev.steward.cli;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.backup.Selection;
import dev.steward.extract.Preview;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.failure.Failure;
import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands under {@code backup} that read rows. */
record BackupRowCommands(Invocation invocation, Output output) {

    private static final String EMPTY_TABLE = "The table was empty when it was backed up.";

    List<Runnable> commands() {
        return List.of(new PreviewRows(), new ListPartitions(), new Rehearse());
    }

    @Command(name = "preview", description = "Print some rows of a table in a backup. It needs no server.")
    final class PreviewRows implements Runnable {
        @Mixin
        BackupArguments named = new BackupArguments();

        @Parameters(index = "2", paramLabel = "D.T", description = "The table.")
        String table = "";

        @Option(
                names = "--limit",
                paramLabel = "N",
                defaultValue = "" + Preview.USUAL_ROWS,
                description = "How many rows to print. Default: ${DEFAULT-VALUE}.")
        int limit;

        @Override
        public void run() {
            Backup backup = named.open(invocation);
            Preview preview = Preview.of(backup, TableName.parse(table), limit, invocation.scratch(), invocation.job());
            if (!preview.pending().isEmpty()) {
                output.warn(preview.pending());
            }
            var rows = new TextTable<>(preview.rows(), EMPTY_TABLE);
            List<String> columns = preview.columns();
            IntStream.range(0, columns.size()).forEach(at -> rows.left(columns.get(at), row -> row.get(at)));
            output.result(
                    () -> JsonObject.of("columns", columns)
                            .put("types", preview.types())
                            .put("rows", preview.rows()),
                    rows::text);
        }
    }

    @Command(name = "partitions", description = "List the partitions of a table in a backup.")
    final class ListPartitions implements Runnable {
        @Mixin
        BackupArguments named = new BackupArguments();

        @Parameters(index = "2", paramLabel = "D.T", description = "The table.")
        String table = "";

        @Override
        public void run() {
            var partitions = new TextTable<>(read(), EMPTY_TABLE)
                    .left("PARTITION", SavedPartition::partition)
                    .left("VALUE", SavedPartition::label)
                    .right("ROWS", saved -> BackupJson.counted(saved.rows()))
                    .right("SIZE", saved -> Amounts.bytes(saved.bytes()));
            output.list(partitions, this::json);
        }

        private JsonObject json(SavedPartition saved) {
            return JsonObject.of("partition", saved.partition())
                    .put("value", saved.label())
                    .put("rows", BackupJson.counted(saved.rows()))
                    .put("bytes", saved.bytes());
        }

        private List<SavedPartition> read() {
            try (ScratchEngine scratch = invocation.scratch().engine()) {
                return RowSource.required(named.open(invocation), TableName.parse(table), scratch)
                        .describedSlices(invocation.job());
            }
        }
    }

    @Command(
            name = "rehearse",
            description = "Restore a backup into a temporary embedded engine, and report what was restored.")
    final class Rehearse implements Runnable {
        @Mixin
        BackupArguments named = new BackupArguments();

        @Mixin
        SelectionOptions chosen = new SelectionOptions();

        @Override
        public void run() {
            Selection selection = chosen.selection(true);
            Repository repository = named.repository(invocation);
            Backup backup = repository.open(named.name, invocation.job());
            Set<ObjectId> objects = RestoreRequest.select(backup, selection.databases(), selection.tables());
            Rehearsal rehearsal = Rehearsal.of(backup, objects, invocation.scratch(), invocation.job());
            invocation.workbench().checks().record(repository, rehearsal);
            var table = new TextTable<>(rehearsal.outcomes(), "")
                    .left("OBJECT", Rehearsal.Outcome::id)
                    .left("RESULT", outcome -> outcome.verdict().word().replace('_', ' '))
                    .right("ROWS", Rehearsal.Outcome::rows)
                    .left("NOTE", Rehearsal.Outcome::note);
            output.result(
                    () -> JsonObject.of("name", named.name)
                            .put("ok", rehearsal.failure().isEmpty())
                            .putEach("objects", rehearsal.outcomes(), this::json),
                    () -> table.text() + "\n" + rehearsal.tally());
            rehearsal.failure().ifPresent(Failure::raise);
        }

        private JsonObject json(Rehearsal.Outcome outcome) {
            return BackupJson.of(outcome.id())
                    .put("result", outcome.verdict().word())
                    .put("rows", outcome.rows())
                    .put("note", outcome.note());
        }
    }
}
