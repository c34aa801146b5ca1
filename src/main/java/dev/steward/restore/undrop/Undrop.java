package dev.steward.restore.undrop;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.steward.archive.NamedRepository;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Plans to bring back what the server still keeps of a dropped table or database. The server keeps no views, so the materialized views
 * that the tables feed come from a backup.
 *
 * @param repositories where to look for that backup
 * @param acceptsLoss whether the tables may come back without a view that processed their inserts
 */
public record Undrop(Journal journal, List<NamedRepository> repositories, boolean acceptsLoss) {
    private static final String LIMITS =
            "The server keeps a dropped table for 8 minutes by default, and not at all after DROP … SYNC. To see dropped tables, this user needs SELECT ON system.dropped_tables.";

    /** The repository is the one whose backup was read, if there is one. */
    public record Planned(Plan plan, Optional<NamedRepository> repository) {}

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
    public Planned table(TableName name, Server server, Job job) {
        Session session = server.pinnedSession(job);
        List<DroppedTable> all = DroppedTable.withInnerTables(session);
        DroppedTable table = all.stream()
                .filter(dropped -> dropped.name().equals(name) && !InnerTables.isInner(name.table()))
                .findFirst()
                .orElseThrow(() -> new Failure("The server cannot bring " + name + " back.", LIMITS));
        table.check(session);
        boolean gone = new LiveSchema(session).database(name.database()).isEmpty();
        return new UndropPlanner(this, List.of(table), withFreeNames(all, session), session)
                .plan("Undrop " + name, gone, List.of());
    }

    /**
     * Brings back the latest table of each name that is free, and names the others. Inner tables come back even without their views,
     * because the server would otherwise delete their rows.
     */
    public Planned database(String database, Server server, Job job) {
        Session session = server.pinnedSession(job);
        List<DroppedTable> all = DroppedTable.withInnerTables(session);
        Map<ObjectId, DroppedTable> kept = withFreeNames(all, session);
        List<DroppedTable> tables = kept.values().stream()
                .filter(table -> table.name().database().equals(database))
                .sorted(Comparator.comparing(DroppedTable::timeLeft))
                .toList();
        List<DroppedTable> displaced = all.stream()
                .filter(table -> table.name().database().equals(database)
                        && !InnerTables.isInner(table.name().table())
                        && !kept.containsKey(ObjectId.of(table.name())))
                .toList();
        if (tables.isEmpty()) {
            throw displaced.isEmpty()
                    ? new Failure("The server cannot bring back any table of the database " + database + ".", LIMITS)
                    : namesAreTaken(displaced);
        }
        return new UndropPlanner(this, tables, kept, session)
                .plan(
                        "Undrop the database " + database,
                        true,
                        displaced.isEmpty() ? List.of() : List.of(namesAreTaken(displaced)));
    }

    private static Failure namesAreTaken(List<DroppedTable> tables) {
        return new Failure(
                "These dropped tables do not come back, because new tables have their names: "
                        + tables.stream()
                                .map(table -> table.name().toString())
                                .distinct()
                                .collect(joining(", ")) + ".",
                "Rename the new tables, and undrop again. The server keeps the dropped tables for another "
                        + Times.span(DroppedTable.leastTimeLeft(tables)) + ".");
    }

    /** The latest table of each name. */
    private static Map<ObjectId, DroppedTable> withFreeNames(List<DroppedTable> all, Session session) {
        var kept = new TreeMap<ObjectId, DroppedTable>();
        all.stream()
                .filter(table -> !InnerTables.isTemporary(table.name().table()))
                .forEach(table -> kept.putIfAbsent(ObjectId.of(table.name()), table));
        var schema = new LiveSchema(session);
        all.stream()
                .map(table -> table.name().database())
                .distinct()
                .forEach(database -> schema.stamps(database)
                        .forEach(live -> kept.remove(ObjectId.of(new TableName(database, live.table())))));
        return kept;
    }
}
