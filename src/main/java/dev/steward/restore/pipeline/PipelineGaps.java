package dev.steward.restore.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.TableData;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Change;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.edit.EarlierStates;
import dev.steward.meltano.edit.MovedStream;
import dev.steward.meltano.state.StateName;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the pipelines will not load again after tables have gone back to a backup.
 *
 * @param rewindable null unless a bookmark has moved since the backup
 */
public record PipelineGaps(List<Note> notes, @Nullable Rewindable rewindable) {
    private static final PipelineGaps NONE = new PipelineGaps(List.of(), null);

    /**
     * The streams whose bookmarks have moved since the backup.
     *
     * @param matching those of them that are named like a restored table
     */
    public record Rewindable(EarlierStates earlier, List<MovedStream> moved, List<MovedStream> matching) {}

    /** Call it after the plan has been applied. The restore is done by then, so a failure is only a note. */
    public static PipelineGaps after(
            RestoreRequest request, Plan plan, StateTables tables, ScratchSpace space, Session session) {
        var notes = new ArrayList<Note>();
        try {
            List<TableName> restored = tablesThatWentBack(request, plan);
            if (restored.isEmpty()) {
                return NONE;
            }
            session.job().begin("Checking the pipelines");
            notes.addAll(CdcReplay.notesOn(restored, request.backup().info(), session));
            Rewindable rewindable =
                    findRewindable(request.backup(), new StreamNames(restored), tables, space, session, notes);
            return new PipelineGaps(notes, rewindable);
        } catch (Failure failure) {
            notes.add(
                    Note.warning("Steward could not check whether a pipeline's bookmark is ahead of the restored rows. "
                            + failure.problem()));
            return new PipelineGaps(notes, null);
        }
    }

    /** A copy under another name leaves the pipeline's table as it is. */
    private static List<TableName> tablesThatWentBack(RestoreRequest request, Plan plan) {
        Backup backup = request.backup();
        if (request.options().schemaOnly() || backup.info().traits().schemaOnly()) {
            return List.of();
        }
        Set<String> changed = plan.changes().stream()
                .filter(change -> change.kind() != Change.Kind.UNCHANGED)
                .map(Change::subject)
                .collect(toSet());
        return backup.objects().stream()
                .filter(id -> id.isTable()
                        && changed.contains(id.toString())
                        && request.renaming().apply(id).equals(id))
                .map(ObjectId::table)
                .filter(table -> !(backup.dataOf(table) instanceof TableData.NoRows))
                .toList();
    }

    private static @Nullable Rewindable findRewindable(
            Backup backup,
            StreamNames names,
            StateTables tables,
            ScratchSpace space,
            Session session,
            List<Note> notes) {
        var states = new States(session, tables);
        Map<String, StoredState> live = states.isTableVisible()
                ? states.readMatching(id -> !StateName.isThrowAway(id)).found()
                : Map.of();
        if (live.isEmpty()) {
            return null;
        }
        EarlierStates earlier =
                BackupStates.find(backup, tables, space, session).orElse(null);
        List<String> unsaved = live.values().stream()
                .filter(row -> earlier == null || !earlier.byId().containsKey(row.stateId()))
                .flatMap(row -> MovedStream.bookmarksOf(row.state()).keySet().stream()
                        .filter(names::match)
                        .map(stream -> stream + " in " + row.stateId()))
                .toList();
        if (!unsaved.isEmpty()) {
            notes.add(Note.warning(
                    "The bookmarks of these streams may be ahead of the restored rows, and the backup does not hold their states: "
                            + Amounts.some(unsaved) + ". Rewind them to before the backup was made, or reset them."));
        }
        List<MovedStream> moved = earlier == null ? List.of() : MovedStream.between(earlier, live);
        if (earlier == null || moved.isEmpty()) {
            return null;
        }
        List<MovedStream> matching =
                moved.stream().filter(stream -> names.match(stream.stream())).toList();
        notes.add(offerOf(moved, matching));
        return new Rewindable(earlier, moved, matching);
    }

    private static Note offerOf(List<MovedStream> moved, List<MovedStream> matching) {
        Note note = matching.isEmpty()
                ? Note.info(
                        "Meltano has moved " + Amounts.count(moved.size(), "bookmark")
                                + " since the backup. None of those streams is named like a restored table. If one of them writes to it, that stream needs a rewind.")
                : Note.warning(
                        "Meltano's bookmarks for "
                                + Amounts.some(matching.stream()
                                        .map(MovedStream::stream)
                                        .distinct()
                                        .toList())
                                + " have moved since the backup. Without a rewind, the rows that were loaded in that time are not loaded again.");
        return note.with(Remedy.of("", Action.REWIND_STATE));
    }
}
