package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.meltano.StateTables;
import java.util.List;

/** A state is moved over another, which writes one row and deletes one, or that is undone. */
record MovingState(boolean undoing) implements Scenario {
    private static final String STATES =
            "SELECT state_id, JSONExtractInt(assumeNotNull(completed_state), 'singer_state', 'at') FROM meltano.state FINAL ORDER BY state_id";
    private static final String BEFORE = "('a',1) ('b',2) ('c',3)";
    private static final String HALFWAY = "('a',1) ('b',1) ('c',3)";
    private static final String AFTER = "('b',1) ('c',3)";

    @Override
    public String name() {
        return undoing ? "undo of a state's move" : "move of a state";
    }

    @Override
    public String prepare(Rig rig) {
        rig.run("DROP DATABASE IF EXISTS meltano SYNC");
        StateTables.DEFAULT.definitions().forEach(definition -> rig.run(definition.text()));
        rig.run(
                "INSERT INTO meltano.state (state_id, completed_state) SELECT char(97 + number), concat('{\"singer_state\": {\"at\": ', toString(number + 1), '}}') FROM numbers(3)");
        return undoing
                ? "undo "
                        + rig.steward("state move a b")
                                .json()
                                .path("journal_entry")
                                .asText()
                : "state move a b";
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        assertThat(rig.ask(STATES))
                .isIn(reportedSuccess ? List.of(undoing ? BEFORE : AFTER) : List.of(BEFORE, HALFWAY, AFTER));
        if (reportedSuccess) {
            assertThat(locks(rig)).as("locks").isEmpty();
        }
    }

    /** A Steward that could not release its lock leaves it, as Meltano would, to expire or to be cleared. */
    @Override
    public void recover(Rig rig, String command, Remedy remedy) {
        rig.run("TRUNCATE TABLE meltano.state_lock");
        boolean back = undoing || remedy == Remedy.UNDO;
        if (back) {
            Scenario.undoAll(rig);
        } else if (!rig.ask(STATES).equals(AFTER)) {
            rig.steward(command).succeeds();
        }
        assertThat(rig.ask(STATES)).isEqualTo(back ? BEFORE : AFTER);
        assertThat(locks(rig)).as("locks").isEmpty();
    }

    private static String locks(Rig rig) {
        return rig.ask("SELECT state_id FROM meltano.state_lock");
    }
}
