package dev.steward.restore;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** What a DBA should know before a restore runs. Each note is given once, for all that it concerns. */
final class RestoreNotes {
    private RestoreNotes() {}

    static List<Note> on(List<Wanted> objects, int identical, List<ObjectId> heldBack, Backup backup, Session session) {
        var notes = new ArrayList<Note>();
        Set<ObjectId> missing = objects.stream()
                .filter(object -> object.live() == null)
                .map(Wanted::target)
                .collect(toSet());
        DroppedTable.all(session).stream()
                .filter(dropped -> missing.remove(ObjectId.of(dropped.name())))
                .limit(5)
                .forEach(dropped -> notes.add(Note.warning("The server can still bring " + dropped.name()
                        + " back with all its rows, for another " + Times.span(dropped.timeLeft())
                        + ". Prefer that: Overview offers it, as does steward undrop.")));
        Predicate<Wanted> rowsInBackup = object -> object.source().isTable()
                && backup.table(object.source().table())
                        .filter(backup::holdsRowsOf)
                        .isPresent();
        add(
                notes,
                objects,
                rowsInBackup,
                names -> Note.warning("The backup holds rows of " + names + ". Steward restores only the definition."));
        add(
                notes,
                objects,
                rowsInBackup
                        .negate()
                        .and(object ->
                                object.live() == null && object.definition().kind() == ObjectKind.TABLE),
                names -> Note.info("The backup holds no rows of " + names + ": only the definition comes back."));
        Predicate<Wanted> replicated = object -> object.target().isTable()
                && object.definition().body().contains("Replicated")
                && TableEngine.of(object.definition()).family() == TableEngine.Family.REPLICATED;
        add(
                notes,
                objects,
                replicated.and(object -> object.isCopy() || object.live() != null),
                names -> Note.info(names + " gets a Keeper path of its own, and shares nothing with the original."));
        add(
                notes,
                objects,
                replicated.and(object -> !object.isCopy() && object.live() == null),
                names -> Note.warning(
                        names
                                + " joins the replicas that are still at its Keeper path, and fetches their rows. If this replica is still registered there, run SYSTEM DROP REPLICA on a peer first."));
        add(
                notes,
                objects,
                object -> object.definition().kind() == ObjectKind.MATERIALIZED_VIEW,
                names -> Note.warning(
                        names + " starts working at once. Rows that arrived while it was missing are not processed."));
        if (!heldBack.isEmpty()) {
            notes.add(
                    Note.warning("Held back, because they would start consuming or refreshing, or need one that would: "
                            + Amounts.some(heldBack) + ". Restore them when they may start."));
        }
        if (objects.isEmpty() && heldBack.isEmpty() && identical > 0) {
            notes.add(Note.info("What was chosen already exists with the same definition, and is left as it is."));
        }
        return notes;
    }

    private static void add(
            List<Note> notes, List<Wanted> objects, Predicate<Wanted> concerned, Function<String, Note> note) {
        List<ObjectId> names =
                objects.stream().filter(concerned).map(Wanted::target).toList();
        if (!names.isEmpty()) {
            notes.add(note.apply(Amounts.some(names)));
        }
    }
}
