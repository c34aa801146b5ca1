package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.failure.Remedy;

/** An undrop of the shop, whose view comes from a backup, while a client tries an insert after each of Steward's requests. */
final class UndroppingDatabase implements Scenario {
    private final RetryingClient client = new RetryingClient();

    @Override
    public String name() {
        return "undrop of a database";
    }

    @Override
    public String prepare(Rig rig) {
        Shop.create(rig.first);
        rig.run("DROP DATABASE shop SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0");
        client.start(rig);
        return "undrop --database shop --views-from " + rig.bucket + "/kept";
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        client.check(rig, reportedSuccess);
    }

    /** If only the view has failed, the table is back without it, and the exit code has said so. */
    @Override
    public void recover(Rig rig, String command, Remedy remedy) {
        if (!Shop.has("t", rig.first) || !Shop.has("seen", rig.first)) {
            rig.steward(command).succeeds();
            rig.assertNothingIsHalfway();
        }
        if (!rig.unfinished().isEmpty()) {
            rig.steward("recover").succeeds();
        }
        assertThat(Shop.has("t", rig.first)).isTrue();
        check(rig, false);
        rig.assertNothingIsHalfway();
    }
}
