package dev.steward.restore.plan;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.facts.LoadMode;
import dev.steward.restore.compare.IncomingRows;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.Replicas;
import dev.steward.table.SerialQuorum;
import java.util.ArrayList;
import java.util.List;

/** What must hold before a restore changes a live object. What only the user can accept is returned as {@link Losses}; the rest is refused. */
record ReplacementChecks(PlanContext context) {
    /** Parts are moved, which fires no view. Any other engine takes rows only by an insert. */
    List<Note> ofInserting(RestoreItem object, Definition storage) {
        return !storage.isMergeTree() && context.dependents().anyFiresOn(object.target())
                ? List.of(Losses.note("The rows can only be inserted into " + object.target()
                        + ", so its materialized views would process them again."))
                : List.of();
    }

    void requireReplaceable(RestoreItem object, IncomingRows rows) {
        if (rows.liveRows() > 0
                && rows.mode() == LoadMode.WHOLE
                && context.options().keepsLiveRows()) {
            throw new Refusal(
                    "The backup has rows of " + object.target()
                            + ", and they would take the place of the live rows that you want to keep.",
                    Remedy.of(
                            "Restore only the definition, or append the backup's rows.",
                            Action.SCHEMA_ONLY,
                            Action.APPEND));
        }
    }

    /** For a live object that has rows and gets none from the backup. False if the user wants it empty. */
    Noted<Boolean> keepsRows(RestoreItem object, FoundTable holder) {
        TableName name = object.table();
        if (context.options().ifNoRows() == RestoreOptions.IfNoRows.EMPTY) {
            return Noted.of(false);
        }
        if (!context.options().keepsLiveRows()) {
            throw new Refusal(
                    "The live " + name + " has rows, and the restore brings none.",
                    Remedy.of(
                            "Keep the live rows in the restored table, or restore it empty.",
                            Action.KEEP_ROWS,
                            Action.EMPTY));
        }
        Definition live = object.liveObject().definition();
        Definition wanted = object.definition();
        List<String> shared = Rows.sharedColumns(live, wanted);
        if (shared.isEmpty()
                || !Rows.canBeSelected(live)
                || !Rows.canBeSelected(wanted)
                || live.engine().equals("TimeSeries")
                || Replicas.haveOtherRows(context.reachOf(object), wanted)) {
            throw new Refusal(
                    "The live rows of " + name
                            + " cannot be kept. Either no column can be copied into the restored table, or the rows are spread over a cluster.",
                    Remedy.of("Restore it empty, and copy the rows from the table that is set aside.", Action.EMPTY));
        }
        var notes = new ArrayList<Note>();
        List<String> gone = Rows.storedColumns(live).stream()
                .filter(column -> !shared.contains(column))
                .toList();
        if (!gone.isEmpty()) {
            notes.add(Note.warning("The restored " + name
                    + " lacks these columns, so their values stay only in the table that is set aside: "
                    + String.join(", ", gone) + "."));
        }
        notes.addAll(ReplacementLosses.ofKeepingRows(name, holder.name(), live, wanted, shared, context.session()));
        return new Noted<>(true, notes);
    }

    /** Of the views and dictionaries that use the object, and that the restore leaves as they are. */
    List<Note> ofDependents(RestoreItem object) {
        Definition live = object.liveObject().definition();
        return context.dependents().untouched(object.target()).stream()
                .flatMap(reader ->
                        ReplacementLosses.ofDependent(reader, "restored", object.table(), live, object.definition())
                                .stream())
                .toList();
    }

    void requireAllReplicas(RestoreItem object) {
        if (!context.databaseEngineOf(object).equals("Replicated")) {
            Replicas.requireAll(object.liveObject(), context.reachOf(object), context.session());
        }
    }

    /** Steward finds the rows that are inserted during its work on one server only. */
    List<Note> ofOtherServers(RestoreItem object, FoundTable holder) {
        return Losses.notes(
                Replicas.whyNotWatched(holder, context.cluster(), context.databaseEngineOf(object), context.session()));
    }

    List<Note> ofOtherServersInPlace(RestoreItem object, FoundTable holder, List<String> partitions) {
        return Losses.notes(Replicas.whyNotWatchedInPlace(
                        holder, context.cluster(), context.databaseEngineOf(object), context.session())
                .or(() -> SerialQuorum.whyUnsafe(holder, partitions, context.session()))
                .or(() -> Replicas.whyInsertsAreUnseen(holder, context.session())));
    }
}
