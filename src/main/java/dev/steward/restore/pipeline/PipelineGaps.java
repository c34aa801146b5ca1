package dev.steward.restore.pipeline;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.ingest.table.CdcTable;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.edit.EarlierStates;
import dev.steward.meltano.edit.MovedStream;
import dev.steward.meltano.state.StateName;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the pipelines will not load again after tables have gone back to a backup.
 *
 * @param rewindable null unless a bookmark has moved since the backup
 */
public record PipelineGaps(List<Note> notes, @Nullable Rewindable rewindable) {
    public static final PipelineGaps NONE = new PipelineGaps(List.of(), null);

    /**
     * The streams whose bookmarks have moved since the backup.
     *
     * @param matching those of them that are named like a restored table
     */
    public record Rewindable(EarlierStates earlier, List<MovedStream> moved, List<MovedStream> matching) {}

    /** Call it after the plan has been applied. The restore is done by then, so a failure is only a note. */
    public static PipelineGaps after(
            RestoreRequest request, Plan plan, StateTables tables, ScratchSpace space, Session session) {
        return find(() -> RestoredTables.by(request, plan), tables, space, session);
    }

    public static PipelineGaps afterRepair(
            TableName table, Backup backup, Plan plan, StateTables tables, ScratchSpace space, Session session) {
        return find(() -> RestoredTables.byRepair(table, backup, plan, session), tables, space, session);
    }

    /** A failure of the supplier also becomes a note. */
    public static PipelineGaps find(
            Supplier<RestoredTables> restoring, StateTables tables, ScratchSpace space, Session session) {
        var notes = new ArrayList<Note>();
        try {
            RestoredTables restored = restoring.get();
            if (restored.all().isEmpty()) {
                return NONE;
            }
            session.job().begin("Checking the pipelines");
            List<CdcTable> replicated = CdcReplay.among(restored.all(), session);
            RestoredTables others =
                    restored.without(replicated.stream().map(CdcTable::name).toList());
            List<TableName> wentBack = restored.without(others.all()).wentBack(space, session);
            notes.addAll(CdcReplay.notesOn(replicated, Set.copyOf(wentBack), restored.backup(), session));
            return new PipelineGaps(
                    notes, others.all().isEmpty() ? null : findRewindable(others, tables, space, session, notes));
        } catch (Failure failure) {
            notes.add(
                    Note.warning("Steward could not check whether a pipeline's bookmark is ahead of the restored rows. "
                            + failure.problem()));
            return new PipelineGaps(notes, null);
        }
    }

    private static @Nullable Rewindable findRewindable(
            RestoredTables restored, StateTables tables, ScratchSpace space, Session session, List<Note> notes) {
        var states = new States(session, tables);
        Map<String, StoredState> live = states.isTableVisible()
                ? states.readMatching(id -> !StateName.isThrowAway(id)).found()
                : Map.of();
        if (live.isEmpty()) {
            return null;
        }
        Backup backup = restored.backup();
        EarlierStates earlier = backup == null
                ? null
                : BackupStates.find(backup, tables, space, session).orElse(null);
        List<MovedStream> moved = earlier == null ? List.of() : MovedStream.between(earlier, live);
        List<TableName> wentBack = restored.wentBack(space, session);
        restored.all().stream()
                .filter(table -> !wentBack.contains(table))
                .forEach(table -> noteOnKept(table, moved).ifPresent(notes::add));
        if (wentBack.isEmpty()) {
            return null;
        }

        var names = new StreamNames(wentBack);
        List<String> unsaved = live.values().stream()
                .filter(row -> earlier == null || !earlier.byId().containsKey(row.stateId()))
                .flatMap(row -> MovedStream.bookmarksOf(row.state()).keySet().stream()
                        .filter(names::match)
                        .map(stream -> stream + " in " + row.stateId()))
                .toList();
        if (!unsaved.isEmpty()) {
            notes.add(Note.warning("The bookmarks of these streams may be ahead of the restored rows, and "
                    + (backup == null
                            ? "Steward cannot look into the backup for their states: "
                            : "the backup does not hold their states: ")
                    + Amounts.some(unsaved) + ". Rewind them to before the backup was made, or reset them."));
        }
        if (earlier == null || moved.isEmpty()) {
            return null;
        }
        List<MovedStream> matching =
                moved.stream().filter(stream -> names.match(stream.stream())).toList();
        notes.add(offerOf(moved, matching));
        return new Rewindable(earlier, moved, matching);
    }

    /** No rewind is offered, because it would duplicate rows. */
    private static Optional<Note> noteOnKept(TableName table, List<MovedStream> moved) {
        List<String> streams = moved.stream()
                .map(MovedStream::stream)
                .filter(new StreamNames(List.of(table))::match)
                .distinct()
                .toList();
        String text = table + " has kept its other rows, so a rewind of " + Amounts.some(streams)
                + " would load the newer rows twice. If rows that were loaded after the backup were lost too, they are still missing.";
        return streams.isEmpty() ? Optional.empty() : Optional.of(Note.info(text));
    }

    private static Note offerOf(List<MovedStream> moved, List<MovedStream> matching) {
        List<String> streams =
                matching.stream().map(MovedStream::stream).distinct().toList();
        Note note = streams.isEmpty()
                ? Note.info(
                        "Meltano has moved " + Amounts.count(moved.size(), "bookmark")
                                + " since the backup. None of those streams is named like a restored table. If one of them writes to it, that stream needs a rewind.")
                : Note.warning(
                        "Meltano's bookmarks for " + Amounts.some(streams)
                                + " have moved since the backup. Without a rewind, the rows that were loaded in that time are not loaded again.");
        return note.with(Remedy.of("", Action.REWIND_STATE));
    }
}
