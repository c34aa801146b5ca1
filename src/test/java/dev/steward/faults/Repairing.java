package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A repair of a table that has been damaged and has got two other rows, or the undoing of that, while writers go on. */
final class Repairing implements Scenario {
    /** The numbers of the table's rows, and how many of them have one of the ten saved texts. */
    record Content(List<Long> rows, long savedTexts) {}

    record Damage(String what, String statement, String options, Content before, Content after) {}

    private static final List<Long> ALL = Ledger.together(Shop.NUMBERS, Shop.NEWER);
    private static final List<Long> FEWER =
            ALL.stream().filter(n -> n < 100 || n >= 160).toList();
    private static final String MUTATION =
            "ALTER TABLE shop.t DELETE WHERE n >= 100 AND n < 160, UPDATE text = 'wrong' WHERE n >= 200 AND n < 210 SETTINGS mutations_sync = 2";

    static final Damage MISSING = new Damage("missing rows", MUTATION, "", new Content(FEWER, 0), new Content(ALL, 0));
    static final Damage CHANGED =
            new Damage("changed rows", MUTATION, " --changed", new Content(FEWER, 0), new Content(ALL, 10));
    static final Damage COLUMN = new Damage(
            "a dropped column",
            "ALTER TABLE shop.t DROP COLUMN text SETTINGS mutations_sync = 2",
            " --column text",
            new Content(ALL, 0),
            new Content(ALL, 10));
    static final Damage MASKED = new Damage(
            "masked rows",
            "DELETE FROM shop.t WHERE n >= 100 AND n < 160",
            "",
            new Content(FEWER, 10),
            new Content(ALL, 10));

    private final Source source;
    private final Damage damage;
    private final boolean undoing;
    private Ledger ledger;

    Repairing(Source source, Damage damage, boolean undoing) {
        this.source = source;
        this.damage = damage;
        this.undoing = undoing;
    }

    @Override
    public String name() {
        return (undoing ? "undo of a " : "") + "repair of " + damage.what
                + (damage.equals(MASKED) ? "" : " from " + source);
    }

    @Override
    public String prepare(Rig rig) {
        Shop.create(rig.first);
        rig.run(damage.statement);
        if (damage.equals(MASKED)) {
            // A merge would remove the masked rows for good.
            rig.run("ALTER TABLE shop.t MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 1");
        }
        rig.run("INSERT INTO shop.t (n) VALUES (1000), (1001)");
        String repair = damage.equals(MASKED) ? "rows undelete" : "rows repair " + source.backup(rig);
        String command = rig.undoingIf(undoing, repair + " shop.t" + damage.options);
        // A column's values are matched by key, so a second row under a saved key would rightly be refused.
        ledger = new Ledger(rig.first, rig.first.startWriters(damage.equals(COLUMN) ? Shop.NEWER : Writers.USUAL));
        return command;
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        if (reportedSuccess) {
            assertContentIs(undoing ? damage.before : damage.after, rig);
        }
        ledger.assertEachWasSeenOnce();
    }

    @Override
    public void recover(Rig rig, String command, Remedy remedy) {
        boolean back = undoing || remedy == Remedy.UNDO;
        boolean recovered = remedy == Remedy.RECOVER && rig.recovers();
        if (!recovered && back) {
            Scenario.undoAll(rig);
        } else if (!recovered) {
            rig.steward(command).succeeds();
        }
        assertContentIs(back ? damage.before : damage.after, rig);
        check(rig, false);
        rig.assertNothingIsHalfway();
    }

    @Override
    public void tidy(Rig rig) {
        Leftovers.purge(source, rig);
    }

    private void assertContentIs(Content content, Rig rig) {
        ledger.assertRowsAre(content.rows);
        // The text is looked for in the whole row, because its column may be gone.
        assertThat(
                        rig.numbers(
                                "SELECT countIf(toString(whole) LIKE '%saved%') AS n FROM (SELECT tuple(*) AS whole FROM shop.t)"))
                .as("rows with their saved text")
                .containsExactly(content.savedTexts);
    }
}
