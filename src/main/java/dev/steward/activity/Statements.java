package dev.steward.activity;

import dev.steward.clickhouse.QueryLog;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.schema.LiveObject;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The statements that have changed tables, newest first. They come from the query log. A mutation stands in for a statement that the log lacks.
 *
 * @param gaps what could not be read
 */
public record Statements(List<Statement> all, List<Note> gaps) {
    private static final int DAYS = 30;
    private static final int MOST = 500;
    private static final int MOST_RENAMES = 5;
    /** No error, a timeout, a broken connection, an unknown outcome, an unfinished mutation, a cancel, and a fault of Keeper. */
    private static final List<Integer> MAY_HAVE_ACTED = List.of(0, 159, 209, 210, 319, 341, 394, 999);

    private record Logged(Statement statement, Instant endedAt) {
        /** A mutation's time has whole seconds only, and comes from a clock that may lag by some milliseconds. */
        boolean hasStarted(TableMutation mutation, Set<TableName> names) {
            return statement.targets().tables().stream()
                            .anyMatch(table -> names.contains(table)
                                    || table.equals(mutation.table())
                                    || table.equals(mutation.holder()))
                    && (statement.masksRows()
                            ? Statement.of(mutation).masksRows()
                            : List.of("ALTER", "UPDATE")
                                    .contains(statement.targets().verb()))
                    && mutation.createdAt().getEpochSecond()
                            >= statement.startedAt().minusMillis(100).getEpochSecond()
                    && !mutation.createdAt().isAfter(endedAt);
        }
    }

    /** The statements of all tables, but not the deletes with which Meltano releases its locks. They would crowd out the others. */
    public static Statements ofAll(StateTables meltano, Session session) {
        var system = new SystemTables();
        TableName locks = meltano.locks();
        List<Logged> logged =
                logged(Sql.of("NOT (query_kind = 'Delete' AND ?)", QueryLog.uses(locks)), system, session).stream()
                        .filter(one -> !one.statement.targets().areOnlyBuiltIn())
                        .toList();
        List<TableMutation> mutations =
                system.read("Mutations", "mutations", () -> TableMutation.latest(null, session)).stream()
                        .filter(mutation -> !mutation.table().equals(locks))
                        .toList();
        return together(logged, mutations, Set.of(), system);
    }

    /** It follows the table back through its renames. */
    public static Statements of(TableName table, Session session) {
        var system = new SystemTables();
        var logged = new ArrayList<>(loggedFor(table, Instant.MAX, system, session));
        var names = new HashSet<>(Set.of(table));
        TableName name = table;
        for (Instant until = Instant.MAX; names.size() <= MOST_RENAMES; ) {
            Statement rename = renameTo(name, until, logged).orElse(null);
            if (rename == null) {
                break;
            }
            name = rename.targets().formerNameOf(name).orElseThrow();
            until = rename.startedAt();
            if (names.add(name)) {
                logged.addAll(loggedFor(name, until, system, session));
            }
        }
        TableName holder =
                Activity.holderOf(table, session).map(LiveObject::name).orElse(table);
        return together(
                logged.stream().distinct().toList(),
                system.read("Mutations", "mutations", () -> TableMutation.latest(holder, session)),
                names,
                system);
    }

    private static Optional<Statement> renameTo(TableName name, Instant until, List<Logged> logged) {
        return logged.stream()
                .map(Logged::statement)
                .filter(statement -> statement.startedAt().isBefore(until)
                        && !statement.failed()
                        && statement.targets().formerNameOf(name).isPresent())
                .max(Comparator.comparing(Statement::startedAt));
    }

    /** @param names those that the one table has had; none for the statements of all tables */
    private static Statements together(
            List<Logged> logged, List<TableMutation> mutations, Set<TableName> names, SystemTables system) {
        var all = new ArrayList<>(logged.stream().map(Logged::statement).toList());
        var unmatched = new ArrayList<>(logged);
        for (TableMutation mutation : mutations) {
            unmatched.stream()
                    .filter(one -> one.hasStarted(mutation, names))
                    .findFirst()
                    .ifPresentOrElse(unmatched::remove, () -> all.add(Statement.of(mutation)));
        }
        all.sort(Comparator.comparing(Statement::startedAt).reversed());
        return new Statements(
                List.copyOf(all), system.gaps().stream().distinct().toList());
    }

    /** The log names no tables for a statement that has failed, or that is about a whole database. */
    private static List<Logged> loggedFor(TableName table, Instant until, SystemTables system, Session session) {
        Sql about = Sql.of(
                "(? OR (empty(tables) AND (position(query, ?) OR position(query, ?))) OR (? AND match(query, ?)))",
                QueryLog.uses(table),
                table.table(),
                table.database(),
                QueryLog.usesDatabase(table.database()),
                "(?i)(drop|detach|rename|truncate)\\s+(database|(all\\s+)?tables)\\s");
        return logged(about, system, session).stream()
                .filter(one -> one.statement.targets().include(table)
                        && one.statement.startedAt().isBefore(until))
                .toList();
    }

    private static List<Logged> logged(Sql about, SystemTables system, Session session) {
        List<Optional<Logged>> found =
                system.read("Logged statements and their users", "query_log", () -> read(about, session));
        if (found.size() == MOST) {
            system.add(Note.info("Only the latest " + MOST + " statements in the query log were read."));
        }
        return found.stream().flatMap(Optional::stream).toList();
    }

    private static List<Optional<Logged>> read(Sql about, Session session) {
        Sql query = Sql.of("""
                SELECT query_start_time_microseconds AS started, event_time_microseconds AS ended, toString(user) AS who, query,
                  toString(current_database) AS current, exception_code
                FROM ?
                WHERE event_date >= today() - ? AND type != 'QueryStart' AND exception_code IN ?
                  AND (query_kind IN ('Alter', 'Delete', 'Update', 'Drop', 'Undrop', 'Rename')
                    OR (query_kind = 'Create' AND match(query, '(?i)replace\\\\s+table')))
                  AND ?
                ORDER BY started DESC LIMIT ?""", session.systemTable("query_log"), DAYS, MAY_HAVE_ACTED, about, MOST);
        return session.list(query, row -> {
            String text = Quote.decode(row.bytes("query")).strip();
            Instant started = row.instant("started");
            boolean failed = row.number("exception_code") != 0;
            return StatementTargets.of(text, row.string("current"))
                    .map(targets -> new Statement(started, row.string("who"), text, targets, failed))
                    .map(statement -> new Logged(statement, row.instant("ended")));
        });
    }
}
