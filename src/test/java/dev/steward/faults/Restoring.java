package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.journal.JournalEntry;
import java.util.List;

/**
 * A restore from S3 over a table that has lost its rows and got two others, or the undoing of that.
 *
 * @param mishap what else has happened to the table
 * @param restored its rows afterwards
 */
record Restoring(String name, String mishap, String options, String restored, boolean undoing) implements Scenario {
    private static final String NEWER = "(2,2001)";
    private static final String GONE = "gone";

    static void backUp(Rig rig) {
        Shop.create(rig);
        rig.steward("backup create " + rig.bucket + "/kept --database shop --rows --no-globals --name b")
                .succeeds();
    }

    @Override
    public String prepare(Rig rig) {
        Shop.create(rig);
        rig.run("TRUNCATE TABLE shop.t", "INSERT INTO shop.t (n) VALUES (1000), (1001)", mishap);
        String restore = "restore " + rig.bucket + "/kept b --table shop.t" + options;
        if (undoing) {
            return "undo " + rig.steward(restore).json().path("journal_entry").asText();
        }
        return restore;
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        String wanted = undoing ? before() : restored;
        assertThat(rows(rig))
                .as("wholly old or wholly new")
                .isIn(reportedSuccess ? List.of(wanted) : List.of(before(), restored));
        assertThat(rig.ask(Shop.SEEN_BY_THE_VIEW))
                .as("rows that the view has processed")
                .isEqualTo("(602)");
        if (!before().equals(GONE)) {
            assertThat(rig.ask("SELECT uniqExact(n) FROM merge('shop', '^(t|_aside_t_.*)$') WHERE n >= 1000"))
                    .as("the newer rows")
                    .isEqualTo("(2)");
        }
    }

    @Override
    public void recover(Rig rig, String command, boolean byUndo) {
        boolean back = undoing || (byUndo && !options.contains("--append"));
        if (back) {
            Scenario.undoAll(rig);
        } else {
            rig.steward(command).succeeds();
        }
        assertThat(rows(rig)).isEqualTo(back ? before() : restored);
        check(rig, false);
        assertThat(rig.unfinished())
                .as("left halfway")
                .extracting(JournalEntry::message)
                .isEmpty();
        assertThat("(" + rig.steward("aside list").json().size() + ")")
                .as("tables that Steward lists as set aside")
                .isEqualTo(rig.ask(
                        "SELECT count() FROM system.tables WHERE database = 'shop' AND startsWith(name, '_aside')"));
    }

    private String before() {
        return mishap.startsWith("DROP") ? GONE : NEWER;
    }

    private static String rows(Rig rig) {
        return rig.ask("SELECT 1 FROM system.tables WHERE database = 'shop' AND name = 't'")
                        .isEmpty()
                ? GONE
                : rig.ask(Shop.ROWS);
    }
}
