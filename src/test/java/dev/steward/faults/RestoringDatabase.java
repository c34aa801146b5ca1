package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.failure.Remedy;

/** A restore of the dropped shop, with its view, while a client tries an insert after each of Steward's requests. */
final class RestoringDatabase implements Scenario {
    private final RetryingClient client = new RetryingClient();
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
        client.start(rig);
        return source.restoring(rig) + " --database shop";
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        client.check(rig, reportedSuccess);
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

    private static boolean hasTable(Rig rig) {
        return Shop.has("t", rig.first);
    }

    private static boolean hasView(Rig rig) {
        return Shop.has("counting", rig.first);
    }
}
