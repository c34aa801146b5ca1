package dev.steward.restore.undrop;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.BackupInfo;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Change;
import dev.steward.journal.Note;
import dev.steward.restore.compare.Comparison;
import dev.steward.restore.request.Losses;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the plan of an undrop tells the user. */
final class UndropNotes {
    private final UndropSteps steps;
    private final List<DroppedTable> tables;
    private final String timeLeft;

    /** For each view that stays missing, by its name in the query log, the reason if there is one. */
    private final Map<String, String> missing;

    /** The lost views are those that the query log knows of. */
    UndropNotes(UndropSteps steps, Set<String> lost, boolean searched) {
        this.steps = steps;
        timeLeft = Times.span(DroppedTable.leastTimeLeft(steps.tables()));
        // An inner table is shown as part of its view.
        Set<TableName> owned = steps.creations().stream()
                .flatMap(view -> view.innerTables().stream())
                .collect(toSet());
        tables = steps.tables().stream()
                .filter(table -> !owned.contains(table.name()))
                .toList();
        missing = new TreeMap<>(steps.obstacles());
        lost.forEach(view -> missing.putIfAbsent(view, searched ? "It is in no backup that was searched." : ""));
        steps.tables().forEach(table -> missing.remove(table.name().inQueryLog()));
        steps.creations().forEach(view -> missing.remove(view.name().inQueryLog()));
        steps.retired().forEach(view -> missing.remove(view.table().inQueryLog()));
    }

    Note onTables() {
        return Note.info(
                tables.size() == 1
                        ? tables.get(0).name() + " comes back with all its rows. The server keeps it for another "
                                + timeLeft + "."
                        : Amounts.count(tables.size(), "table")
                                + " come back with all their rows. The server keeps them for another " + timeLeft
                                + ".");
    }

    List<Note> onViews(SavedViews views) {
        var notes = new ArrayList<Note>();
        List<TableName> created =
                steps.creations().stream().map(RecreateObject::name).toList();
        if (!created.isEmpty()) {
            BackupInfo backup = views.backup().info();
            notes.add(Note.info("So that no materialized view misses an insert into these tables, Steward also creates "
                            + Amounts.some(created) + " from backup " + backup.name() + ", which was made at "
                            + backup.started() + ".")
                    .with(Remedy.of("", Action.WITHOUT_VIEWS)));
        }
        created.stream().map(ObjectId::of).forEach(view -> gapOf(view, views).ifPresent(notes::add));
        steps.retired()
                .forEach(view -> notes.add(Note.info("The view " + view + " was dropped by its own name at "
                        + Times.exact(views.droppedAt(view).orElseThrow()) + ", and stays dropped.")));
        return notes;
    }

    /** On what a dropped database had besides. */
    List<Note> onTheRest(String database, Optional<SavedViews> saved) {
        var notes = new ArrayList<Note>();
        if (saved.isPresent()) {
            SavedViews views = saved.orElseThrow();
            var rest = new ArrayList<>(views.goneFrom(database));
            steps.creations().forEach(created -> rest.remove(ObjectId.of(created.name())));
            rest.removeAll(steps.retired());
            if (!rest.isEmpty()) {
                notes.add(Note.warning("Backup " + views.backup().name() + " also has " + Amounts.some(rest)
                        + ", which the server has not kept. Restore what you need of that afterwards."));
            }
        } else {
            notes.add(
                    Note.warning(
                            "The server keeps no views, dictionaries or tables without files. Restore those from a backup afterwards. Until then, no materialized view processes the inserts into these tables."));
        }
        tables.stream()
                .map(DroppedTable::name)
                .filter(name -> InnerTables.isInner(name.table()))
                .forEach(inner -> {
                    String owner = saved.flatMap(views -> views.ownerOf(inner))
                            .map(TableName::toString)
                            .orElse("a materialized view");
                    notes.add(Note.info(inner + " has the rows of " + owner
                            + ". Once you have created the view again, copy them into it."));
                });
        return notes;
    }

    /**
     * The notes must pass {@link Losses#require}. A refusal shows only losses, so what could not be searched becomes one too.
     *
     * @param unknown whether views may be missing that nothing has named
     */
    List<Note> onLosses(List<Note> unsearched, boolean unknown) {
        if (missing.isEmpty() && !unknown) {
            return unsearched;
        }
        Remedy remedy = Remedy.of(
                "The server keeps the tables only for another " + timeLeft
                        + ". If you accept the risk, all tables and all other views come back. Another repository may have a backup of the views.",
                Action.VIEWS_FROM);
        Stream<String> problems = missing.isEmpty()
                ? Stream.of(
                        "Steward cannot tell whether these tables had materialized views, which would miss all inserts.")
                : missing.entrySet().stream()
                        .map(view -> ("The materialized view " + view.getKey()
                                        + " does not come back, and would miss all inserts until you create it again. "
                                        + view.getValue())
                                .strip());
        return Stream.concat(problems, unsearched.stream().map(Note::text))
                .map(problem -> Losses.note(problem, remedy))
                .toList();
    }

    List<Change> changes() {
        Stream<Change> ofTables = tables.stream()
                .map(table -> new Change(
                        table.name().toString(), Change.Kind.NEW, () -> "+ " + table.engine() + ", with all its rows"));
        Stream<Change> ofViews = steps.creations().stream()
                .map(view -> Comparison.change(
                        view.creation().id(),
                        Change.Kind.NEW,
                        null,
                        view.creation().definition(),
                        view.innerTables().isEmpty() ? List.of() : List.of("+ all its rows")));
        List<Change> all = Stream.concat(ofTables, ofViews).toList();
        return all.size() > 1 ? all : List.of();
    }

    Optional<Failure> missingViews() {
        return Optional.of(
                        new Failure(
                                "The tables are back, but these materialized views are still missing: "
                                        + String.join(", ", missing.keySet()) + ".",
                                "Restore or create the views now. They miss all inserts until then, so add those rows to their targets afterwards."))
                .filter(any -> !missing.isEmpty());
    }

    /** A view has missed inserts already if its source was there without it. */
    private static Optional<Note> gapOf(ObjectId view, SavedViews views) {
        return views.sourceOf(view)
                .flatMap(source -> views.droppedAt(view)
                        .map(time -> "it was dropped by its own name at " + Times.exact(time))
                        .or(() -> Optional.of("the drop").filter(any -> views.isLive(source)))
                        .map(since -> Note.warning("The view " + view + " has missed any inserts into " + source
                                + " since " + since + ". Add those rows to its target afterwards.")));
    }
}
