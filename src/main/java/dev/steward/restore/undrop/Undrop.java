package dev.steward.restore.undrop;

import dev.steward.journal.Journal;
import java.util.UUID;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.JournalEntry;
import dev.steward.restore.history.UnfinishedEntries;
import static java.util.stream.Collectors.toSet;
import static java.util.stream.Collectors.toCollection;

import dev.steward.archive.Backup;
import dev.steward.archive.NamedRepository;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.restore.compare.OwnShard;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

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

    /** The repository is the one that views are taken from, if any are. */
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
        return plan("Undrop " + name, List.of(table), !droppedDatabases(List.of(table), session).isEmpty(), withFreeNames(all, session), session);
    }

    /** Brings back the latest table of each name that is free. */
    public Planned database(String database, Server server, Job job) {
        Session session = server.pinnedSession(job);
        boolean gone = new LiveSchema(session).database(database).isEmpty();
        Map<ObjectId, DroppedTable> kept = withFreeNames(DroppedTable.withInnerTables(session), session);
        List<DroppedTable> tables = kept.values().stream()
                .filter(table -> table.name().database().equals(database)
                        && (gone || !InnerTables.isInner(table.name().table())))
                .sorted(Comparator.comparing(DroppedTable::timeLeft))
                .toList();
        if (tables.isEmpty()) {
            throw new Failure("The server cannot bring back any table of the database " + database + ".", LIMITS);
        }
        return plan("Undrop the database " + database, tables, true, kept, session);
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

    /** The flag says whether they were dropped with their database, or may have been. */
    private Planned plan(String title, List<DroppedTable> tables, boolean withDatabase, Map<ObjectId, DroppedTable> kept, Session session) {
        var log = new ViewLog(tables.stream().map(DroppedTable::name).toList(), session);
        var unread = new ArrayList<Note>();
        Optional<BackupSearch.Found> found = new BackupSearch(tables, log.lost(), session.serverId())
                .in(repositories, session.job())
                .addingTo(unread);
        Optional<UndropSteps> fromBackup = found.flatMap(one -> withViews(tables, kept, one.backup(), log, session).addingTo(unread));
        UndropSteps ordered = fromBackup.orElseGet(() -> alone(tables, kept));
        List<Step> steps = withDatabases(List.copyOf(ordered.all().keySet()), session);
        var outcome = new UndropNotes(steps, ordered, found.filter(any -> fromBackup.isPresent()).map(one -> one.backup().info()), log.lost());
        List<Note> notes = Losses.require(outcome.notes(withDatabase, unread), acceptsLoss);
        Plan plan = new Plan(title, session.serverId(), steps, notes)
                .changing(outcome.changes())
                .withSubjects(ordered.all())
                .settling(completedBy(steps, kept, session));
        return new Planned(
                outcome.remainder().map(plan::leaving).orElse(plan),
                found.map(BackupSearch.Found::repository)
                        .filter(any -> plan.stepsOf(CreateObject.class).findAny().isPresent()));
    }

    /** The IDs of the undrops that were cut off, and that have no table left after these steps. */
    private List<String> completedBy(List<Step> steps, Map<ObjectId, DroppedTable> kept, Session session) {
        Set<UUID> left = kept.values().stream()
                .filter(table -> !steps.contains(table))
                .map(DroppedTable::uuid)
                .collect(toSet());
        return UnfinishedEntries.in(journal, session.serverId()).stream()
                .filter(entry -> entry.factsOf(ObjectFacts.Undrop.class).findAny().isPresent())
                .filter(entry -> entry.factsOf(ObjectFacts.Undrop.class).noneMatch(table -> left.contains(table.uuid())))
                .map(JournalEntry::id)
                .toList();
    }

    /** A backup that turns out to be damaged must not keep the tables from coming back. */
    private static Noted<Optional<UndropSteps>> withViews(
            List<DroppedTable> tables, Map<ObjectId, DroppedTable> kept, Backup backup, ViewLog log, Session session) {
        try {
            var views = new SavedViews(OwnShard.in(backup, session), kept, log, session);
            var steps = new UndropSteps(kept);
            tables.forEach(table -> steps.add(ObjectId.of(table.name()), views));
            views.sourcesOf(log.lost()).forEach(source -> steps.add(source, views));
            return Noted.of(Optional.of(steps));
        } catch (Failure failure) {
            session.job().throwIfCancelled();
            return Noted.of(
                    Optional.empty(),
                    Note.warning("The views in backup " + backup.name() + " cannot be read. " + failure.problem()));
        }
    }

    private static UndropSteps alone(List<DroppedTable> tables, Map<ObjectId, DroppedTable> kept) {
        var steps = new UndropSteps(kept);
        tables.forEach(steps::add);
        return steps;
    }

    private static List<Step> withDatabases(List<Step> steps, Session session) {
        var schema = new LiveSchema(session);
        Stream<Step> databases = steps.stream()
                .flatMap(step -> UndropNotes.nameOf(step).stream())
                .map(TableName::database)
                .distinct()
                .filter(database -> schema.stamps(database).isEmpty())
                .map(PrepareUndrop::new);
        return Stream.concat(databases, steps.stream()).toList();
    }
}
