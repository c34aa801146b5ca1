package dev.steward.workbench;

import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.MeltanoFacts;
import dev.steward.journal.facts.RestoreFacts;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.lock.LockUndo;
import java.util.List;
import java.util.stream.Stream;

/** Why a user's grants rule out a change that is no {@link Feature} of its own. Each reason is empty where they do not. */
public record MissingGrants(Connection connection) {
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
        if (step.facts() instanceof MeltanoFacts.WriteStates states) {
            return Feature.CHANGE_STATE.missingIn(
                    connection.grants(), new StateTables(states.schema(), states.table()));
        }
        if (step.facts() instanceof MeltanoFacts.LockChange locks) {
            return Feature.on(
                            connection.grants(),
                            new StateTables(locks.schema(), locks.table()).locks(),
                            LockUndo.privilegeToReverse(locks))
                    .toList();
        }
        return step.facts() instanceof RestoreFacts ? connection.missingGrants(Feature.REPLACE) : List.of();
    }
}
