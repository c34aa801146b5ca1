package dev.steward.restore.undrop;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.restore.compare.OwnShard;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.create.ReconnectView;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Plans one undrop.
 *
 * @param tables those that the user has asked for, all of one database
 * @param kept all that the server can bring back
 */
record UndropPlanner(Undrop request, List<DroppedTable> tables, Map<ObjectId, DroppedTable> kept, Session session) {
    /** The views in a backup, and the steps that bring them back. */
    private record WithViews(SavedViews views, UndropSteps steps) {}

    /**
     * @param withDatabase whether the tables went with their database, or may have
     * @param leftOut what was asked for and cannot be done
     */
    Undrop.Planned plan(String title, boolean withDatabase, List<Failure> leftOut) {
        String database = tables.get(0).name().database();
        var log = new ViewLog(tables.stream().map(DroppedTable::name).toList(), session);
        var unsearched = new ArrayList<Note>();
        Optional<BackupSearch.Found> found = new BackupSearch(tables, log.lost(), session.serverId())
                .in(request.repositories(), session.job())
                .addingTo(unsearched);
        Map<String, ViewLog.Fate> fates =
                log.fatesSince(found.map(one -> one.backup().info()));
        Optional<WithViews> saved =
                found.flatMap(one -> withViews(one.backup(), fates, log.lost()).addingTo(unsearched));
        UndropSteps steps = saved.map(WithViews::steps).orElseGet(this::withoutViews);

        var lost = new HashSet<>(log.lost());
        lost.addAll(withDatabase ? log.newViewsIn(database, fates) : Set.of());
        var outcome = new UndropNotes(steps, lost, !request.repositories().isEmpty());
        var notes = new ArrayList<>(List.of(outcome.onTables()));
        saved.ifPresent(one -> notes.addAll(outcome.onViews(one.views)));
        notes.addAll(withDatabase ? outcome.onTheRest(database, saved.map(WithViews::views)) : List.of());
        notes.addAll(outcome.onLosses(unsearched, withDatabase && saved.isEmpty() && !unsearched.isEmpty()));
        notes.addAll(onEarlierTables());
        leftOut.forEach(failure -> notes.add(Note.warning(failure)));

        var dependents = new Dependents(session, Set.of());
        Map<Step, Subject> subjects = steps.all(steps.tables().stream()
                .flatMap(table -> ReconnectView.allFor(table.name(), dependents, OnCluster.NONE, session).stream())
                .toList());
        List<Step> all =
                Stream.concat(databasesFor(steps), subjects.keySet().stream()).toList();
        Plan plan = new Plan(title, session.serverId(), all, Losses.require(notes, request.acceptsLoss()))
                .changing(outcome.changes())
                .withSubjects(subjects)
                .settling(completedBy(steps.tables()));
        var left = new ArrayList<>(leftOut);
        outcome.missingViews().ifPresent(left::add);
        return new Undrop.Planned(
                Failure.together(left).map(plan::leaving).orElse(plan),
                found.map(BackupSearch.Found::repository).filter(any -> saved.isPresent()));
    }

    /** A backup that turns out to be damaged must not keep the tables from coming back. */
    private Noted<Optional<WithViews>> withViews(Backup backup, Map<String, ViewLog.Fate> fates, Set<String> lost) {
        try {
            var views = new SavedViews(OwnShard.in(backup, session), kept, fates, lost, session);
            var steps = new UndropSteps(kept);
            tables.forEach(table -> steps.add(ObjectId.of(table.name()), views));
            views.sourcesOfLostViews().forEach(source -> steps.add(source, views));
            return Noted.of(Optional.of(new WithViews(views, steps)));
        } catch (Failure failure) {
            session.job().throwIfCancelled();
            return Noted.of(
                    Optional.empty(),
                    Note.warning("The views in backup " + backup.name() + " cannot be read. " + failure.problem()));
        }
    }

    private UndropSteps withoutViews() {
        var steps = new UndropSteps(kept);
        tables.forEach(steps::add);
        return steps;
    }

    private Stream<Step> databasesFor(UndropSteps steps) {
        var schema = new LiveSchema(session);
        return Stream.concat(
                        steps.tables().stream().map(DroppedTable::name),
                        steps.creations().stream().map(RecreateObject::name))
                .map(TableName::database)
                .distinct()
                .filter(database -> schema.stamps(database).isEmpty())
                .map(PrepareUndrop::new);
    }

    /** The IDs of the undrops that were cut off, and that have no table left once these are back. */
    private List<String> completedBy(List<DroppedTable> returning) {
        Set<UUID> left = kept.values().stream()
                .filter(table -> !returning.contains(table))
                .map(DroppedTable::uuid)
                .collect(toSet());
        return UnfinishedEntries.in(request.journal(), session.serverId()).stream()
                .filter(entry ->
                        entry.factsOf(ObjectFacts.Undrop.class).findAny().isPresent())
                .filter(entry ->
                        entry.factsOf(ObjectFacts.Undrop.class).noneMatch(table -> left.contains(table.uuid())))
                .map(JournalEntry::id)
                .toList();
    }

    /** A table that was dropped, created again by a deployment, and dropped once more has its rows in the earlier one. */
    private List<Note> onEarlierTables() {
        List<TableName> names = tables.stream().map(DroppedTable::name).toList();
        List<UUID> chosen = tables.stream().map(DroppedTable::uuid).toList();
        List<DroppedTable> earlier = DroppedTable.all(session).stream()
                .filter(table -> names.contains(table.name()) && !chosen.contains(table.uuid()))
                .toList();
        return earlier.isEmpty()
                ? List.of()
                : List.of(Note.warning(
                        "These names were dropped more than once, and only the latest table of each comes back: "
                                + Amounts.some(earlier.stream()
                                        .map(DroppedTable::name)
                                        .distinct()
                                        .toList())
                                + ". To get an earlier one, rename the table that has come back, and undrop again within "
                                + Times.span(DroppedTable.leastTimeLeft(earlier)) + "."));
    }
}
