package dev.steward.faults;

import dev.steward.failure.Remedy;
import java.util.UUID;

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
        // The view has just been created again, so an earlier backup would rightly be distrusted.
        String repository = rig.bucket + "/" + UUID.randomUUID();
        rig.steward("backup create " + repository + " --database shop --no-globals")
                .succeeds();
        rig.run("DROP DATABASE shop SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0");
        client.start(rig);
        return "undrop --database shop --views-from " + repository;
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        client.check(rig, reportedSuccess || Shop.has("t", rig.first));
    }

    @Override
    public void recover(Rig rig, String command, Remedy remedy) {
        if (!Shop.has("t", rig.first) || !Shop.has("seen", rig.first)) {
            rig.steward(command).succeeds();
            rig.assertNothingIsHalfway();
        }
        if (!rig.unfinished().isEmpty()) {
            rig.steward("recover").succeeds();
        }
        check(rig, true);
        rig.assertNothingIsHalfway();
    }
}
