package dev.steward.restore.undrop;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.BackupInfo;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Change;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.restore.compare.Comparison;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the plan of an undrop tells the user. */
final class UndropNotes {
    private static final Remedy ELSEWHERE =
            Remedy.of("If another repository has a backup of the views, take them from there.", Action.VIEWS_FROM);

    private static final String NOT_FOUND = "It is in no backup that was searched.";

    private final List<DroppedTable> tables;
    private final String timeLeft;
    private final List<CreateObject> creations;
    private final List<ObjectId> retired;
    private final Optional<BackupInfo> backup;

    /** For each view that stays missing, the reason. */
    private final Map<String, String> missing;

    /** The lost views are those that the query log knows of. */
    UndropNotes(List<Step> steps, UndropSteps order, Optional<BackupInfo> backup, Set<String> lost) {
        this.backup = backup;
        creations = steps.stream()
                .filter(CreateObject.class::isInstance)
                .map(CreateObject.class::cast)
                .toList();
        List<DroppedTable> all = steps.stream()
                .filter(DroppedTable.class::isInstance)
                .map(DroppedTable.class::cast)
                .toList();
        timeLeft = Times.span(all.stream()
                .map(DroppedTable::timeLeft)
                .min(Comparator.naturalOrder())
                .orElseThrow());
        // An inner table is shown as part of its view.
        Set<TableName> owned =
                creations.stream().flatMap(view -> innerTablesOf(view).stream()).collect(toSet());
        tables = all.stream().filter(table -> !owned.contains(table.name())).toList();
        retired = order.retired();
        missing = new TreeMap<>(order.obstacles());
        lost.forEach(view -> missing.putIfAbsent(view, NOT_FOUND));
        steps.forEach(step -> nameOf(step).ifPresent(name -> missing.remove(name.inQueryLog())));
    }

    /** The object that a step brings back. */
    static Optional<TableName> nameOf(Step step) {
        return step instanceof DroppedTable table
                ? Optional.of(table.name())
                : step instanceof CreateObject creation
                        ? Optional.of(creation.id().table())
                        : Optional.empty();
    }

    /** They must pass {@link Losses#require}. The given notes name the repositories and backups that could not be read. */
    List<Note> notes(boolean withDatabase, List<Note> unread) {
        var notes = new ArrayList<Note>();
        notes.add(Note.info(
                tables.size() == 1
                        ? tables.get(0).name() + " comes back with all its rows. The server keeps it for another "
                                + timeLeft + "."
                        : Amounts.count(tables.size(), "table")
                                + " come back with all their rows. The server keeps them for another " + timeLeft
                                + "."));
        if (!creations.isEmpty()) {
            BackupInfo source = backup.orElseThrow();
            notes.add(Note.info("So that no materialized view misses an insert, Steward also creates "
                            + Amounts.some(
                                    creations.stream().map(CreateObject::id).toList())
                            + " from backup " + source.name() + ", which was made at " + source.started() + ".")
                    .with(Remedy.of("", Action.WITHOUT_VIEWS)));
        }
        if (!retired.isEmpty()) {
            notes.add(Note.info("These views were dropped earlier by their own names, and stay dropped: "
                    + Amounts.some(retired) + "."));
        }
        if (withDatabase) {
            notes.addAll(onTheRestOfTheDatabase());
        }
        if (!missing.isEmpty() || (withDatabase && backup.isEmpty() && !unread.isEmpty())) {
            notes.add(Losses.note(loss(unread), ELSEWHERE));
        } else {
            notes.addAll(unread);
        }
        return notes;
    }

    List<Change> changes() {
        Stream<Change> ofTables = tables.stream()
                .map(table -> new Change(
                        table.name().toString(), Change.Kind.NEW, () -> "+ " + table.engine() + ", with all its rows"));
        Stream<Change> ofViews = creations.stream()
                .map(view -> Comparison.change(
                        view.id(),
                        Change.Kind.NEW,
                        null,
                        view.definition(),
                        innerTablesOf(view).isEmpty() ? List.of() : List.of("+ all its rows")));
        List<Change> all = Stream.concat(ofTables, ofViews).toList();
        return all.size() > 1 ? all : List.of();
    }

    Optional<Failure> remainder() {
        return Optional.of(
                        new Failure(
                                "The tables are back, but these materialized views are still missing: "
                                        + String.join(", ", missing.keySet()) + ".",
                                "Restore or create the views now. They miss all inserts until then, so add those rows to their targets afterwards."))
                .filter(any -> !missing.isEmpty());
    }

    /** A refusal shows no other note, so this one has the time that is left and what went wrong with the search. */
    private String loss(List<Note> unread) {
        return Stream.of(
                        Stream.of(missing.isEmpty() ? "Steward cannot tell whether these tables had materialized views, which would miss all inserts." :
                                "These materialized views do not come back with the tables, and would miss all inserts until you create them again:"),
                        missing.entrySet().stream().map(view -> view.getKey() + ": " + view.getValue()),
                        unread.stream().map(Note::text),
                        Stream.of("The server keeps the tables only for another " + timeLeft + "."))
                .flatMap(lines -> lines)
                .collect(joining("\n"));
    }

    private List<Note> onTheRestOfTheDatabase() {
        var notes = new ArrayList<Note>();
        notes.add(
                backup.isPresent()
                        ? Note.info(
                                "The server keeps no views, dictionaries or tables without files. Restore any others from a backup afterwards.")
                        : Note.warning(
                                "The server keeps no views, dictionaries or tables without files, and no backup that was searched has this database. A materialized view misses all inserts until you create it again."));
        if (tables.stream().anyMatch(table -> InnerTables.isInner(table.name().table()))) {
            notes.add(
                    Note.info(
                            "The tables named .inner_id… hold the rows of materialized views. Once a view is restored, you can copy its rows from there."));
        }
        return notes;
    }

    private static List<TableName> innerTablesOf(CreateObject view) {
        return InnerTables.of(view.id().table(), view.definition());
    }
}
