package dev.steward.backup;

import dev.steward.archive.BackupWriter;
import dev.steward.archive.SavedStates;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.meltano.MissingTables;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;

/** Saves Meltano's states. They must be read before the rows, so that no saved bookmark is ahead of its table's saved rows. */
final class StateBackup {
    private StateBackup() {}

    /** Returns sentences on the states that could not be saved. A server on which the user sees no state table has none. */
    static List<String> save(StateTables tables, BackupWriter writer, Session session) {
        var states = new States(session, tables);
        States.Batch all;
        try {
            if (!states.isTableVisible()) {
                return List.of();
            }
            session.job().begin("Saving Meltano's states");
            all = states.readMatching(id -> true);
        } catch (MissingTables | ServerFailure failure) {
            if (failure instanceof ServerFailure cause && cause.concernsAllRequests()) {
                throw failure;
            }
            return List.of("Meltano's states in " + tables.states() + " are not in the backup. " + failure.problem());
        }
        var entries = new ArrayList<SavedStates.Entry>();
        for (StoredState row : all.found().values()) {
            State state = row.state();
            entries.add(new SavedStates.Entry(row.stateId(), row.updatedAt(), state.completed(), state.partial()));
        }
        writer.add(new SavedStates(tables.states(), entries, all.tooLarge()));
        // These sentences are stored without encryption, so they name no state.
        return all.tooLarge().isEmpty()
                ? List.of()
                : List.of("The backup lacks " + Amounts.count(all.tooLarge().size(), "Meltano state")
                        + " over the limit of " + Amounts.bytes(State.LARGEST) + ".");
    }
}
