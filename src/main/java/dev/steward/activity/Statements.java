package dev.steward.activity;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The statements that have changed tables, newest first. They come from the query log. A mutation stands in for a statement that the log lacks.
 *
 * @param gaps what could not be read
 */
public record Statements(List<Statement> all, List<Note> gaps) {
    private static final int DAYS = 30;
    private static final int MOST = 500;
    /** No error, a timeout, a broken connection, an unknown outcome, an unfinished mutation, a cancel, and a fault of Keeper. */
    private static final List<Integer> MAY_HAVE_ACTED = List.of(0, 159, 209, 210, 319, 341, 394, 999);

    private record Logged(Statement statement, Instant endedAt) {
        /** A mutation's time has whole seconds only, and comes from a clock that may lag by some milliseconds. */
        boolean hasStarted(TableMutation mutation) {
            return statement.targets().tables().contains(mutation.table())
                    && (statement.masksRows()
                            ? Statement.of(mutation).masksRows()
                            : List.of("ALTER", "UPDATE")
                                    .contains(statement.targets().verb()))
                    && mutation.createdAt().getEpochSecond()
                            >= statement.startedAt().minusMillis(100).getEpochSecond()
                    && !mutation.createdAt().isAfter(endedAt);
        }
    }

    /** With no table, it reads the statements of all tables. */
    public static Statements of(@Nullable TableName table, Session session) {
        var system = new SystemTables();
        List<Optional<Logged>> found =
                system.read("Logged statements and their users", "query_log", () -> logged(table, session));
        if (found.size() == MOST) {
            system.add(Note.info("Only the latest " + MOST + " statements in the query log were read."));
        }
        List<Logged> logged = found.stream()
                .flatMap(Optional::stream)
                .filter(one -> table == null
                        ? !one.statement.targets().areOnlyBuiltIn()
                        : one.statement.targets().include(table))
                .toList();
        var all = new ArrayList<>(logged.stream().map(Logged::statement).toList());
        var unmatched = new ArrayList<>(logged);
        for (TableMutation mutation :
                system.read("Mutations", "mutations", () -> TableMutation.latest(table, session))) {
            unmatched.stream()
                    .filter(one -> one.hasStarted(mutation))
                    .findFirst()
                    .ifPresentOrElse(unmatched::remove, () -> all.add(Statement.of(mutation)));
        }
        all.sort(Comparator.comparing(Statement::startedAt).reversed());
        return new Statements(List.copyOf(all), system.gaps());
    }

    /** The log names no tables for a statement that has failed, or that is about a whole database. */
    private static List<Optional<Logged>> logged(@Nullable TableName table, Session session) {
        Sql about = table == null
                ? Sql.of("1")
                : Sql.of(
                        "(hasAny(tables, [?, ?]) OR (empty(tables) AND (position(query, ?) OR position(query, ?))) OR (has(databases, ?) AND match(query, ?)))",
                        table.toString(),
                        Quote.nameIfNeeded(table.database()) + "." + Quote.nameIfNeeded(table.table()),
                        table.table(),
                        table.database(),
                        Quote.nameIfNeeded(table.database()),
                        "(?i)(drop|detach|rename|truncate)\\s+(database|(all\\s+)?tables)\\s");
        Sql query = Sql.of("""
                SELECT query_start_time_microseconds AS started, event_time_microseconds AS ended, toString(user) AS who, query,
                  toString(current_database) AS current, exception_code
                FROM system.query_log
                WHERE event_date >= today() - ? AND type != 'QueryStart' AND exception_code IN ?
                  AND (query_kind IN ('Alter', 'Delete', 'Update', 'Drop', 'Undrop', 'Rename')
                    OR (query_kind = 'Create' AND match(query, '(?i)replace\\\\s+table')))
                  AND ?
                ORDER BY started DESC LIMIT ?""", DAYS, MAY_HAVE_ACTED, about, MOST);
        return session.list(query, row -> {
            String text = Quote.decode(row.bytes("query")).strip();
            return StatementTargets.of(text, row.string("current"))
                    .map(targets -> new Logged(
                            new Statement(
                                    row.instant("started"),
                                    row.string("who"),
                                    text,
                                    targets,
                                    row.number("exception_code") != 0),
                            row.instant("ended")));
        });
    }
}
