package dev.steward.restore;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedRows;
import dev.steward.backup.BackupItem;
import dev.steward.backup.UnsavedData;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.RowLoad;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.Ttls;
import dev.steward.table.Dependents;
import dev.steward.table.KeeperEntry;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What a DBA should know before a restore runs. Each note is given once, for all that it concerns. */
final class RestoreNotes {

    private static final int MOST_NAMED = 5;

    private final List<RestoreItem> objects;
    private final Backup backup;
    private final Set<ObjectId> created;
    private final List<Note> notes = new ArrayList<>();

    private RestoreNotes(List<RestoreItem> objects, Backup backup) {
        this.objects = objects;
        this.backup = backup;
        created = objects.stream()
                .filter(RestoreItem::isNew)
                .map(RestoreItem::target)
                .collect(toSet());
    }

    static List<Note> on(List<RestoreItem> objects, RestoreRequest request, Session session) {
        var all = new RestoreNotes(objects, request.backup());
        all.onDroppedTables(session);
        all.onRows(request.options());
        all.onReplicas(session);
        all.onViews();
        return all.notes;
    }

    private void onDroppedTables(Session session) {
        var missing = new HashSet<>(created);
        Remedy undrop = Remedy.of("Undropping it is faster than a restore, and loses no newer rows.", Action.UNDROP);
        DroppedTable.all(session).stream()
                .filter(dropped -> missing.remove(ObjectId.of(dropped.name())))
                .limit(MOST_NAMED)
                .map(dropped -> "The server can still bring " + dropped.name() + " back with all its rows, for another "
                        + Times.span(dropped.timeLeft()) + ".")
                .forEach(text -> notes.add(Note.warning(text).with(undrop)));
    }

    private void onRows(RestoreOptions options) {
        List<RestoreItem> loaded =
                objects.stream().filter(object -> object.rows() != null).toList();
        if (backup.coverage().gaps().contains(UnsavedData.UNKNOWN_MUTATIONS) && !loaded.isEmpty()) {
            notes.add(
                    Note.warning(
                            "The user who made this backup could not see whether a mutation was pending. The rows come back as they were stored."));
        }
        namesOf(object -> hasSavedRows(object) && object.rows() == null && !ownsAnother(object))
                .ifPresent(names -> inform("The rows of " + names + " are not restored. They stay in the backup."));
        namesOf(object -> object.rows() != null
                        && options.removesTtls()
                        && Ttls.anyIn(backup.definitionOf(object.source())))
                .map(names -> names + " comes back without its TTLs. Add them again when you have what you need.")
                .ifPresent(this::inform);
        loaded.stream()
                .flatMap(object -> backup.savedRowsOf(object.source().table()).stream())
                .map(SavedRows::warning)
                .filter(warning -> !warning.isEmpty())
                .limit(MOST_NAMED)
                .forEach(this::warn);
        namesOf(object -> object.rows() instanceof RowLoad load
                        && SavedPartition.bytesIn(load.slices()) >= BackupItem.LARGE)
                .ifPresent(names -> warn("The rows of " + names
                        + " travel through this machine, which may take hours. A server-side backup restores faster."));
        namesOf(object -> !hasSavedRows(object)
                        && object.isNew()
                        && object.definition().kind() == ObjectKind.TABLE)
                .ifPresent(
                        names -> inform("The backup holds no rows of " + names + ": only the definition comes back."));
    }

    private void onReplicas(Session session) {
        Predicate<RestoreItem> replicated = object -> object.target().isTable()
                && object.definition().body().contains("Replicated")
                && object.definition().isReplicated();
        Predicate<RestoreItem> original = object -> !object.isCopy() && object.isNew();
        namesOf(replicated
                        .and(original.negate())
                        .and(object -> !object.isFilledInPlace() && !object.isEmptiedInPlace()))
                .ifPresent(names ->
                        inform(names + " gets a Keeper path of its own, and shares nothing with the original."));
        String joins =
                " joins the replicas that are still at its Keeper path, and fetches their rows. The backup's rows are loaded only if those replicas have none, and the restore stops if none of them is active.";
        namesOf(replicated.and(original).and(object -> !KeeperEntry.isKnownToBeFree(object.definition(), session)))
                .ifPresent(names -> warn(names + joins));
    }

    private void onViews() {
        String starts =
                " processes inserts from now on. It does not process the rows that were inserted while it was missing.";
        namesOf(object -> object.isNew() && readsOlderTable(object)).ifPresent(names -> inform(names + starts));
        String waits = " does not refresh when it is restored. It appends rows again at its next scheduled refresh.";
        namesOf(object -> object.definition().appendsOnRefresh() && !object.isFilledInPlace())
                .ifPresent(names -> inform(names + waits));
    }

    private boolean hasSavedRows(RestoreItem object) {
        return object.source().isTable()
                && backup.table(object.source().table())
                        .filter(backup::holdsRowsOf)
                        .isPresent();
    }

    private boolean ownsAnother(RestoreItem object) {
        return objects.stream().anyMatch(inner -> object.target().equals(inner.owner()));
    }

    private boolean readsOlderTable(RestoreItem view) {
        return Dependents.sourceOf(view.definition())
                .filter(source -> !created.contains(ObjectId.of(source)))
                .isPresent();
    }

    /** Empty if no object is concerned. */
    private Optional<String> namesOf(Predicate<RestoreItem> concerned) {
        List<ObjectId> names =
                objects.stream().filter(concerned).map(RestoreItem::target).toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(Amounts.some(names));
    }

    private void inform(String text) {
        notes.add(Note.info(text));
    }

    private void warn(String text) {
        notes.add(Note.warning(text));
    }
}
