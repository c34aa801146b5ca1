package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A restore over a table that has lost its rows and got two others, or the undoing of that, while writers go on. */
final class Restoring implements Scenario {
    /** The mishap is what else has happened to the table, and the list has the rows that the restore leaves in it. */
    record Way(String what, String mishap, String options, List<Long> restored) {}

    static final Way DROPPED = new Way("a dropped table", "DROP TABLE shop.t SYNC", "", Shop.NUMBERS);
    static final Way REPLACE = new Way("a table over the live one", "SELECT 1", " --replace", Shop.NUMBERS);
    static final Way PARTITION = new Way(
            "a partition",
            "SELECT 1",
            " --replace --partition 1",
            Ledger.together(Shop.NUMBERS.stream().filter(n -> n % 3 == 1).toList(), List.of(1001L)));
    static final Way DEFINITION = new Way(
            "a definition, keeping the rows",
            "ALTER TABLE shop.t ADD COLUMN more UInt8",
            " --replace --schema-only --keep-rows",
            Shop.NEWER);
    static final Way APPEND =
            new Way("rows by appending", "SELECT 1", " --append", Ledger.together(Shop.NUMBERS, Shop.NEWER));

    private final Source source;
    private final Way way;
    private final boolean undoing;
    private List<Ledger> ledgers;

    Restoring(Source source, Way way, boolean undoing) {
        this.source = source;
        this.way = way;
        this.undoing = undoing;
    }

    @Override
    public String name() {
        return (undoing ? "undo of a " : "") + "restore of " + way.what + " from " + source;
    }

    @Override
    public String prepare(Rig rig) {
        List<Node> nodes = source.nodes(rig);
        nodes.forEach(Shop::create);
        nodes.forEach(node ->
                node.engine.run("TRUNCATE TABLE shop.t", "INSERT INTO shop.t (n) VALUES (1000), (1001)", way.mishap));
        String command = rig.undoingIf(undoing, source.restoring(rig) + " --table shop.t" + way.options);
        ledgers = nodes.stream()
                .map(node -> new Ledger(
                        node, way.equals(DROPPED) ? new Writers(Writers.USUAL) : node.startWriters(Writers.USUAL)))
                .toList();
        return command;
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        if (reportedSuccess) {
            assertRowsAre(!undoing, rig);
        } else if (!way.equals(PARTITION) && !(undoing && way.equals(APPEND))) {
            for (Ledger ledger : ledgers) {
                long saved = savedOn(ledger, Shop.NUMBERS, rig).size();
                assertThat(ledger.rowsOfOthers().stream().filter(n -> n < 600).count())
                        .as("wholly old or wholly new")
                        .isIn(0L, saved - 1, saved);
            }
        }
        ledgers.forEach(Ledger::assertEachWasSeenOnce);
    }

    @Override
    public void recover(Rig rig, String command, Remedy remedy) {
        boolean back = undoing || remedy == Remedy.UNDO;
        boolean recovered = remedy == Remedy.RECOVER && rig.recovers();
        if (!recovered && back) {
            Scenario.undoAll(rig);
        } else if (!recovered) {
            if (rig.unfinished().isEmpty() && (way.equals(REPLACE) || way.equals(PARTITION))) {
                ledgers.forEach(ledger -> ledger.expectReplaced(n -> way.equals(REPLACE) || n % 3 == 1));
            }
            repeat(command, rig).succeeds();
        }
        assertRowsAre(!back, rig);
        check(rig, false);
        rig.assertNothingIsHalfway();
    }

    @Override
    public void tidy(Rig rig) {
        Leftovers.purge(source, rig);
    }

    private Rig.Outcome repeat(String command, Rig rig) {
        Rig.Outcome repeated = rig.steward(command);
        if (source == Source.SERVER && repeated.err().contains("was left halfway")) {
            return rig.steward("recover");
        }
        // A writer may have inserted a row that the backup has too. The ledger shows whether that is all.
        return repeated.err().contains("Appending would duplicate")
                ? rig.steward(command + " --accept-loss")
                : repeated;
    }

    private void assertRowsAre(boolean restored, Rig rig) {
        List<Long> before = way.equals(DROPPED) ? List.of() : Shop.NEWER;
        ledgers.forEach(ledger -> ledger.assertRowsAre(restored ? savedOn(ledger, way.restored, rig) : before));
    }

    private static List<Long> savedOn(Ledger ledger, List<Long> rows, Rig rig) {
        return ledger.isOf(rig.first) ? rows : Ledger.minus(rows, List.of(Shop.NOT_ON_SECOND_SHARD));
    }
}
