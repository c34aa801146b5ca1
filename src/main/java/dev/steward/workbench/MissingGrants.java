package dev.steward.workbench;

import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.edit.StateUndo;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.lock.LockUndo;
import dev.steward.restore.RestoreUndo;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.stream.Stream;

/** Why a user's grants rule out a change that is no {@link Feature} of its own. Each reason is empty where they do not. */
public record MissingGrants(Connection connection, Journal journal, StateHistory history) {
    /** Either table may exist already, so a grant for one is enough to try. */
    public static String ofCreatingTables(Connection connection) {
        StateTables tables = connection.tables();
        List<String> missing = Stream.of(tables.states(), tables.locks())
                .flatMap(table -> Feature.on(connection.grants(), table, "CREATE TABLE"))
                .toList();
        return connection.denial("create Meltano's tables", missing.size() == 2 ? missing : List.of());
    }

    /** For when the entry is not known yet. */
    public String ofAnyUndo() {
        boolean changesNothing = Stream.of(Feature.values())
                .filter(Feature::writes)
                .noneMatch(feature -> connection.missingGrants(feature).isEmpty());
        return changesNothing
                ? "User " + connection.server().info().user() + " has no grant to change state, locks or tables."
                : "";
    }

    public String ofUndoing(JournalEntry entry) {
        return connection.denial(
                "undo this",
                entry.steps().isEmpty()
                        ? List.of()
                        : missingToUndo(entry.steps().get(0)));
    }

    /** Other kinds are left to the plan's own check. */
    private List<String> missingToUndo(StepRecord step) {
        if (StateUndo.reversal(history).kinds().contains(step.kind())) {
            return Feature.CHANGE_STATE.missingIn(connection.grants(), StateTables.fromJson(step.undoFacts()));
        }
        if (LockUndo.reversal().kinds().contains(step.kind())) {
            TableName locks = StateTables.fromJson(step.undoFacts()).locks();
            return Feature.on(connection.grants(), locks, LockUndo.privilegeToReverse(step))
                    .toList();
        }
        return RestoreUndo.reversal(journal).kinds().contains(step.kind())
                ? connection.missingGrants(Feature.REPLACE)
                : List.of();
    }
}
