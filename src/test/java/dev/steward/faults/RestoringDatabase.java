package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.ServerFailure;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A restore of the dropped shop, with its view, while a client tries an insert after each of Steward's requests. */
final class RestoringDatabase implements Scenario {
    private final List<Long> acknowledged = new CopyOnWriteArrayList<>();

    /** When the server is killed, an insert may have been stored or not. */
    private final List<Long> open = new CopyOnWriteArrayList<>();

    private final Source source;

    RestoringDatabase(Source source) {
        this.source = source;
    }

    @Override
    public String name() {
        return "restore of a dropped database from " + source;
    }

    @Override
    public String prepare(Rig rig) {
        rig.run("DROP DATABASE IF EXISTS shop SYNC");
        acknowledged.clear();
        open.clear();
        rig.first.writeAfterEachRequest(() -> insert(rig));
        return source.restoring(rig) + " --database shop";
    }

    @Override
    public synchronized void check(Rig rig, boolean reportedSuccess) {
        if (!reportedSuccess && !hasTable(rig)) {
            return;
        }
        assertThat(rig.numbers("SELECT n FROM shop.t").stream().filter(n -> !open.contains(n)))
                .isEqualTo(Ledger.together(Shop.NUMBERS, acknowledged));
        // If the view itself has failed, the table is restored without it, and the exit code says so.
        if (reportedSuccess || hasView(rig)) {
            assertThat(rig.numbers("SELECT sum(rows) - 600 AS n FROM shop.seen").get(0))
                    .as("inserts that the view has processed")
                    .isBetween((long) acknowledged.size(), (long) acknowledged.size() + open.size());
        }
    }

    @Override
    public void recover(Rig rig, String command, Remedy remedy) {
        if (remedy == Remedy.UNDO || (hasTable(rig) && !hasView(rig))) {
            rig.first.stopWriters();
            Scenario.undoAll(rig);
            assertThat(rig.ask("SELECT name FROM system.tables WHERE database = 'shop'"))
                    .isEmpty();
        } else {
            if (remedy == Remedy.RECOVER && !rig.unfinished().isEmpty()) {
                check(rig, rig.steward("recover").exitCode() == 0);
            }
            if (!hasTable(rig) || !rig.unfinished().isEmpty()) {
                rig.steward(command).succeeds();
            }
            check(rig, true);
        }
        rig.assertNothingIsHalfway();
    }

    @Override
    public void tidy(Rig rig) {
        Leftovers.purge(source, rig);
    }

    private synchronized void insert(Rig rig) {
        long value = 1000L + acknowledged.size() + open.size();
        try {
            rig.run("INSERT INTO shop.t (n) VALUES (" + value + ")");
            acknowledged.add(value);
        } catch (ServerFailure failure) {
            if (!ServerFailure.is(failure, ServerFailure.Kind.UNKNOWN_TABLE, ServerFailure.Kind.UNKNOWN_DATABASE)) {
                open.add(value);
            }
        }
    }

    private static boolean hasTable(Rig rig) {
        return Shop.has("t", rig.first);
    }

    private static boolean hasView(Rig rig) {
        return Shop.has("counting", rig.first);
    }
}
