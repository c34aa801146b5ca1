package dev.steward.extract;

import dev.steward.archive.Backup;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;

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
            scratch.followZone(backup.rows().timeZone());
            RowSource source = RowSource.required(backup, table, scratch);
            List<String> columns = Rows.storedColumns(source.storage());
            List<String> types = List.copyOf(Rows.storedTypes(source.storage()).values());
            if (source.slices().isEmpty()) {
                return new Preview(columns, types, List.of(), "");
            }
            var values = new ArrayList<Sql>();
            var aliases = new ArrayList<String>();
            for (int at = 0; at < columns.size(); at++) {
                aliases.add("steward_text_" + at);
                values.add(Sql.of(
                        "? AS ?", textOf(columns.get(at), types.get(at), LONGEST_VALUE), Sql.name(aliases.get(at))));
            }
            Sql query = Sql.of("SELECT ? FROM ? LIMIT ?", Sql.join(", ", values), source.sample(limit, job), limit);
            List<List<String>> rows = ReplaySettings.applyTo(LosslessSettings.readingInOrder(scratch.session(job)))
                    .list(query, row -> aliases.stream().map(row::string).toList());
            return new Preview(columns, types, rows, PendingMutation.sentenceOn(table, backup.pendingOf(table)));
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
}
