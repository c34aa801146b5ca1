package dev.steward.extract;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Some rows of a table in a backup, as text. It uses a scratch engine, and no server.
 *
 * @param rows each with a value for each column; NULL is {@code \N}
 * @param pending a sentence on the mutations that had yet to change these rows; usually empty
 */
public record Preview(List<String> columns, List<String> types, List<List<String>> rows, String pending) {
    public static final int USUAL_ROWS = 100;
    public static final String NULL = "\\N";
    private static final int MOST_ROWS = 10_000;
    private static final int LONGEST_VALUE = 1000;

    public static Preview of(Backup backup, TableName table, int limit, ScratchSpace space, Job job) {
        if (limit < 1 || limit > MOST_ROWS) {
            throw new BadInput(
                    "A preview has from 1 to " + Amounts.number(MOST_ROWS) + " rows.",
                    "For more, restore the table under another name.");
        }

        job.begin("Reading rows of " + table);
        try (ScratchEngine scratch = space.engine()) {
            RowSource source = RowSource.required(backup, table, scratch);
            Map<String, ParsedDefinition.Column> parsed =
                    ParsedDefinition.of(source.storage()).columns();
            List<String> columns = Rows.storedColumns(source.storage());
            List<String> types = columns.stream()
                    .map(column -> requireNonNull(parsed.get(column)).type())
                    .toList();
            if (source.slices().isEmpty()) {
                return new Preview(columns, types, List.of(), "");
            }
            Sql values = Sql.join(
                    ", ",
                    IntStream.range(0, columns.size())
                            .mapToObj(at -> Sql.of(
                                    "? AS ?",
                                    textOf(columns.get(at), types.get(at), LONGEST_VALUE),
                                    Sql.name(aliasOf(at))))
                            .toList());
            Sql query = Sql.of("SELECT ? FROM ? LIMIT ?", values, source.sample(limit, job), limit);
            return new Preview(
                    columns,
                    types,
                    ReplaySettings.applyTo(LosslessSettings.readingInOrder(scratch.session(job)))
                            .list(
                                    query,
                                    row -> IntStream.range(0, columns.size())
                                            .mapToObj(at -> row.string(aliasOf(at)))
                                            .toList()),
                    PendingMutation.sentenceOn(table, backup.pendingOf(table)));
        }
    }

    /** The state of an aggregate function is shown as its result. */
    public static Sql textOf(String column, String type, int longest) {
        Sql value = type.startsWith("AggregateFunction(")
                ? Sql.of("finalizeAggregation(?)", Sql.name(column))
                : Sql.name(column);
        return Sql.of(
                "CAST(if(isNull(?), ?, leftUTF8(ifNull(toString(?), ''), ?)), 'String')", value, NULL, value, longest);
    }

    private static String aliasOf(int index) {
        return "steward_text_" + index;
    }
}
