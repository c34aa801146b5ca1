package dev.steward.restore.undrop;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Change;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.TableStamp;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Plans to bring back what the server still keeps of a dropped table or database. */
public final class Undrop {
    private static final String LIMITS =
            "The server keeps a dropped table for 8 minutes by default, and not at all after DROP … SYNC. To see dropped tables, this user needs SELECT ON system.dropped_tables.";

    private Undrop() {}

    /** The databases among these tables' that are gone themselves. */
    public static Set<String> droppedDatabases(List<DroppedTable> tables, Session session) {
        Set<String> names =
                tables.stream().map(table -> table.name().database()).collect(toCollection(TreeSet::new));
        if (!names.isEmpty()) {
            new LiveSchema(session).databases().forEach(database -> names.remove(database.name()));
        }
        return names;
    }

    /** Brings back the latest table of this name. */
    public static Plan table(TableName name, Server server, Job job) {
        Session session = server.pinnedSession(job);
        DroppedTable table = DroppedTable.all(session).stream()
                .filter(dropped -> dropped.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Failure("The server cannot bring " + name + " back.", LIMITS));
        table.check(session);
        String left = Times.span(table.timeLeft());
        Note note = Note.info("It comes back with all its rows. The server keeps it for another " + left + ".");
        return plan("Undrop " + name, List.of(table), List.of(note), session);
    }

    /** Brings back the latest table of each name that is free. */
    public static Plan database(String database, Server server, Job job) {
        Session session = server.pinnedSession(job);
        var schema = new LiveSchema(session);
        boolean gone = schema.database(database).isEmpty();
        Set<String> taken =
                schema.stamps(database).stream().map(TableStamp::table).collect(toCollection(HashSet::new));
        List<DroppedTable> tables = DroppedTable.withInnerTables(session).stream()
                .filter(table -> table.name().database().equals(database)
                        && (gone || !InnerTables.isInner(table.name().table()))
                        && !InnerTables.isTemporary(table.name().table())
                        && taken.add(table.name().table()))
                .sorted(Comparator.comparing(DroppedTable::timeLeft))
                .toList();
        if (tables.isEmpty()) {
            throw new Failure("The server cannot bring back any table of the database " + database + ".", LIMITS);
        }
        var notes = new ArrayList<>(
                List.of(
                        Note.info(Amounts.count(tables.size(), "table")
                                + " will come back, with all rows. The server keeps them for another "
                                + Times.span(tables.get(0).timeLeft()) + "."),
                        Note.warning(
                                "The server keeps no views, dictionaries or tables without files. Restore those from a backup afterwards. Until then, no materialized view processes the inserts into these tables.")));
        if (tables.stream().anyMatch(table -> InnerTables.isInner(table.name().table()))) {
            notes.add(
                    Note.info(
                            "The tables named .inner_id… hold the rows of materialized views. Once a view is restored, you can copy its rows from there."));
        }
        String title = "Undrop the database " + database;
        List<String> views =
                LostViews.of(tables.stream().map(DroppedTable::name).toList(), session);
        if (views.isEmpty()) {
            return plan(title, tables, notes, session);
        }
        String named = String.join(", ", views);
        notes.add(Note.risk(
                "These materialized views are gone, and will miss all inserts until you restore them: " + named + "."));
        return plan(title, tables, notes, session)
                .leaving(
                        new Failure(
                                "The tables are back, but these materialized views are still missing: " + named + ".",
                                "Restore the views from a backup now. They miss all inserts until then, so add those rows to their targets afterwards."));
    }

    private static Plan plan(String title, List<DroppedTable> tables, List<Note> notes, Session session) {
        String database = tables.get(0).name().database();
        var steps = new ArrayList<Step>(tables);
        if (new LiveSchema(session).stamps(database).isEmpty()) {
            steps.add(0, new PrepareUndrop(database));
        }
        List<Change> changes = tables.stream()
                .map(table -> new Change(
                        table.name().toString(), Change.Kind.NEW, () -> "+ " + table.engine() + ", with all its rows"))
                .toList();
        return new Plan(title, session.serverId(), steps, notes)
                .changing(tables.size() > 1 ? changes : List.of())
                .withSubjects(tables.stream().collect(toMap(table -> table, table -> Subject.of(table.name()))));
    }
}
