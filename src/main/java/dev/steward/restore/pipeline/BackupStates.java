package dev.steward.restore.pipeline;

import static java.util.stream.Collectors.toMap;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedStates;
import dev.steward.clickhouse.Session;
import dev.steward.extract.LoadOptions;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.edit.EarlierStates;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Gets Meltano's states out of a backup of any format. */
public final class BackupStates {
    private BackupStates() {}

    /** Fails if the backup has no states. */
    public static EarlierStates require(Backup backup, StateTables tables, ScratchSpace space, Session session) {
        return find(backup, tables, space, session)
                .orElseThrow(() -> new Failure(
                        "Backup " + backup.name() + " holds no Meltano states.",
                        "Choose a backup with rows that Steward has made, or a backup that has the rows of "
                                + tables.states() + "."));
    }

    /** Takes the states that Steward saved before the rows, or else the backup's rows of the state table. */
    static Optional<EarlierStates> find(Backup backup, StateTables tables, ScratchSpace space, Session session) {
        Job job = session.job();
        job.begin("Reading the states in " + backup.name());
        var notes = new ArrayList<Note>();
        String host = backup.info().host();
        if (!host.isEmpty() && !host.equals(session.server().info().hostName())) {
            notes.add(Note.warning("The backup was made of another server, " + host + "."));
        }
        if (!backup.info().isComplete()) {
            notes.add(Note.warning(
                    "The backup is not complete, so it may lack rows that are older than these bookmarks."));
        }
        return backup.states()
                .map(saved -> fromSaved(saved, backup, tables, notes))
                .or(() -> fromTable(backup, tables.states(), notes, space, job));
    }

    private static EarlierStates fromSaved(SavedStates saved, Backup backup, StateTables tables, List<Note> notes) {
        if (!saved.table().equals(tables.states())) {
            notes.add(Note.warning("The backup has the states of " + saved.table() + ", and they are written to "
                    + tables.states() + "."));
        }
        return of(
                backup,
                saved.entries().stream().map(entry -> new State(entry.stateId(), entry.completed(), entry.partial())),
                saved.tooLarge(),
                notes);
    }

    private static Optional<EarlierStates> fromTable(
            Backup backup, TableName table, List<Note> notes, ScratchSpace space, Job job) {
        if (backup.table(table).isEmpty()) {
            return Optional.empty();
        }
        try (ScratchEngine scratch = space.engine()) {
            return RowSource.of(backup, table, scratch).map(source -> {
                States.Batch all = read(source, table, scratch, job);
                notes.add(
                        Note.warning(
                                "These states are the backup's rows of " + table
                                        + ", which may have been read after the other tables. If a pipeline ran during the backup, its bookmark may be ahead of its table. Use an earlier backup for that pipeline."));
                return of(backup, all.found().values().stream().map(StoredState::state), all.tooLarge(), notes);
            });
        }
    }

    private static States.Batch read(RowSource source, TableName table, ScratchEngine scratch, Job job) {
        List<SavedPartition> slices = source.slices();
        List<String> faults = new ArrayList<>(source.unrestorable(slices));
        source.pending(slices)
                .forEach(mutation -> faults.add("A mutation had not finished: " + mutation.inWords() + "."));
        if (!faults.isEmpty()) {
            throw new Refusal(
                    "The backup's rows of " + table + " cannot be used as they are. " + String.join(" ", faults),
                    "Choose another backup, or restore that table under another name and export the states from there.");
        }
        source.prepare(slices, job);
        Session local = scratch.session(job);
        TableName copy = ScratchEngine.newTable();
        var tables = new StateTables(copy.database(), copy.table());
        tables.definitions().forEach(local::execute);
        slices.forEach(slice -> source.load(
                slice, copy, "steward-" + UUID.randomUUID(), new LoadOptions(false, false, false, true), local));
        return new States(local, tables).readMatching(id -> true);
    }

    private static EarlierStates of(Backup backup, Stream<State> states, List<String> tooLarge, List<Note> notes) {
        return new EarlierStates(
                "backup " + backup.name(),
                states.collect(toMap(State::stateId, state -> state)),
                tooLarge,
                List.copyOf(notes));
    }
}
