package dev.steward.activity;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mutation, as {@code system.mutations} lists it.
 *
 * @param table for an inner table, its materialized view
 * @param holder the table as the server names it
 * @param commands as they follow ALTER TABLE; they may hold secrets
 * @param failure why its latest attempt failed, or empty
 */
public record TableMutation(
        TableName table,
        TableName holder,
        String id,
        List<String> commands,
        Instant createdAt,
        long partsToDo,
        boolean done,
        String failure) {
    private static final int MOST_FINISHED = 500;
    private static final String MASKING = "UPDATE _row_exists = 0 ";

    /** Newest first. */
    static List<TableMutation> unfinished(@Nullable TableName table, Session session) {
        return read(Sql.of("? AND NOT is_done", SystemTables.about(table)), Integer.MAX_VALUE, session);
    }

    /** The server remembers the last 100 finished mutations of each table by default. */
    static List<TableMutation> latest(@Nullable TableName table, Session session) {
        return read(SystemTables.about(table), MOST_FINISHED, session);
    }

    public boolean isFailing() {
        return !done && !failure.isEmpty();
    }

    /** The statement that would start this mutation. */
    public String statement() {
        return commands.size() == 1 && commands.get(0).startsWith(MASKING)
                ? "DELETE FROM " + table + " " + commands.get(0).substring(MASKING.length())
                : "ALTER TABLE " + table + " " + String.join(", ", commands);
    }

    /** Whether the table's definition has changed already, so that its parts must follow. */
    boolean followsDefinition() {
        return commands.stream().anyMatch(command -> command.matches("(?s)(RENAME|MODIFY|DROP|READ) COLUMN .*"));
    }

    /** The server has one row for each command. */
    private static List<TableMutation> read(Sql condition, int limit, Session session) {
        Sql query = Sql.of("""
                SELECT database, table, mutation_id, arrayStringConcat(groupArray(command), '\\0') AS commands, min(create_time) AS created,
                  toInt64(max(parts_to_do)) AS to_do, min(is_done) AS finished, max(latest_fail_reason) AS reason
                FROM system.mutations WHERE ? GROUP BY database, table, mutation_id
                ORDER BY created DESC, length(mutation_id) DESC, mutation_id DESC LIMIT ?""", condition, limit);
        var views = new ViewNames(session);
        return session.list(query, TableMutation::in).stream()
                .map(mutation -> mutation.named(views.of(mutation.holder)))
                .toList();
    }

    private static TableMutation in(Row row) {
        TableName holder = row.table("table");
        List<String> commands = Stream.of(row.string("commands").split("\0", -1))
                .map(TableMutation::withoutBrackets)
                .toList();
        String failure = row.string("reason")
                .replaceFirst("^Code: \\d+\\. DB::Exception: ", "")
                .replaceFirst("(?s) \\(version .*", "");
        String id = row.string("mutation_id");
        boolean done = row.number("finished") > 0;
        return new TableMutation(
                holder, holder, id, commands, row.instant("created"), row.number("to_do"), done, failure);
    }

    private TableMutation named(TableName name) {
        return new TableMutation(name, holder, id, commands, createdAt, partsToDo, done, failure);
    }

    private static String withoutBrackets(String command) {
        return command.startsWith("(") && command.endsWith(")") ? command.substring(1, command.length() - 1) : command;
    }
}
