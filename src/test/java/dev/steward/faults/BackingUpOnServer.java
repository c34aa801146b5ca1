package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

/** The server's own backup, which goes on without Steward. */
final class BackingUpOnServer implements Scenario {
    private int backups;

    @Override
    public String name() {
        return "backup by the server";
    }

    @Override
    public String prepare(Rig rig) {
        Shop.create(rig.first);
        return next();
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        assertThat(rig.ask(Shop.ROWS)).isEqualTo(Shop.SAVED);
        if (reportedSuccess) {
            rig.run("RESTORE TABLE shop.t AS shop.copy FROM " + place());
            assertThat(rig.ask("SELECT count(), sum(n) FROM shop.copy")).isEqualTo(Shop.SAVED);
        }
    }

    @Override
    public void recover(Rig rig, String command, Remedy remedy) {
        rig.steward(next()).succeeds();
        check(rig, true);
        rig.assertNothingIsHalfway();
    }

    private String next() {
        backups++;
        return "server-side backup " + place() + " --database shop";
    }

    private String place() {
        return "Disk('backups','own/" + backups + "')";
    }
}
