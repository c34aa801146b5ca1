package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.meltano.StateTables;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;
import java.util.List;

/**
 * A change to three states, or the undoing of that.
 *
 * @param stages the states before it, at each point where it may stop halfway, and after it
 */
record EditingStates(String command, List<String> stages, boolean undoing) implements Scenario {
    private static final String STATES =
            "SELECT state_id, JSONExtractInt(assumeNotNull(completed_state), 'singer_state', 'at') FROM meltano.state FINAL ORDER BY state_id";
    private static final String BEFORE = "('a',1) ('b',2) ('c',3)";
    private static final String EXPORT = """
            {"b": {"completed": {"singer_state": {"at": 7}}, "partial": {}}, "d": {"completed": {"singer_state": {"at": 8}}, "partial": {}}}""";

    static EditingStates moving(boolean undoing) {
        return new EditingStates("move a b", List.of(BEFORE, "('a',1) ('b',1) ('c',3)", "('b',1) ('c',3)"), undoing);
    }

    static EditingStates importing(boolean undoing) {
        return new EditingStates(
                "import FILE",
                List.of(
                        BEFORE,
                        "('a',1) ('b',7) ('c',3)",
                        "('a',1) ('b',2) ('c',3) ('d',8)",
                        "('a',1) ('b',7) ('c',3) ('d',8)"),
                undoing);
    }

    static EditingStates clearing(boolean undoing) {
        return new EditingStates("clear a c", List.of(BEFORE, "('b',2)"), undoing);
    }

    static void createTables(Rig rig) {
        rig.run("DROP DATABASE IF EXISTS meltano SYNC");
        StateTables.DEFAULT.definitions().forEach(definition -> rig.run(definition.text()));
    }

    @Override
    public String name() {
        return (undoing ? "undo of " : "") + "state " + command;
    }

    @Override
    public String prepare(Rig rig) {
        createTables(rig);
        rig.run(
                "INSERT INTO meltano.state (state_id, completed_state) SELECT char(97 + number), concat('{\"singer_state\": {\"at\": ', toString(number + 1), '}}') FROM numbers(3)");
        Path export = rig.folder.resolve("states.json");
        LocalFiles.write(export, Content.of(EXPORT));
        return rig.undoingIf(undoing, "state " + command.replace("FILE", export.toString()));
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        assertThat(rig.ask(STATES)).isIn(reportedSuccess ? List.of(undoing ? BEFORE : after()) : stages);
        if (reportedSuccess) {
            assertThat(locks(rig)).as("locks").isEmpty();
        }
    }

    /** A Steward that could not release its lock leaves it, as Meltano would, to expire or to be cleared. */
    @Override
    public void recover(Rig rig, String line, Remedy remedy) {
        rig.run("TRUNCATE TABLE meltano.state_lock");
        boolean back = undoing || remedy == Remedy.UNDO;
        if (back) {
            Scenario.undoAll(rig);
        } else if (!rig.ask(STATES).equals(after())) {
            rig.steward(line).succeeds();
        }
        assertThat(rig.ask(STATES)).isEqualTo(back ? BEFORE : after());
        assertThat(locks(rig)).as("locks").isEmpty();
    }

    private String after() {
        return stages.get(stages.size() - 1);
    }

    private static String locks(Rig rig) {
        return rig.ask("SELECT state_id FROM meltano.state_lock");
    }
}
