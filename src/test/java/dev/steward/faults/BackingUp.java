package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A backup with rows, of one server or of two shards. */
record BackingUp(String name, boolean toS3, boolean ofCluster) implements Scenario {
    private static final AtomicInteger REPOSITORIES = new AtomicInteger();

    @Override
    public String prepare(Rig rig) {
        if (ofCluster) {
            Shop.createOnBoth(rig);
        } else {
            Shop.create(rig.first);
        }
        if (toS3 && !ofCluster) {
            // So many tiny partitions are read in one query.
            rig.run(
                    "CREATE TABLE shop.days ENGINE = MergeTree PARTITION BY n % 10 ORDER BY n AS SELECT number AS n FROM numbers(600)");
        }
        REPOSITORIES.incrementAndGet();
        return "backup create " + repository(rig) + " --database shop --rows --no-globals" + scope(rig) + " --name b";
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        boolean complete = isComplete(rig);
        assertThat(rig.ask(Shop.ROWS)).isEqualTo(Shop.SAVED);
        assertThat(complete || !reportedSuccess).as("complete, as reported").isTrue();
        if (complete) {
            verifyAndRestore(rig, "b");
        }
    }

    /** The name stays taken where too little was written to go on from, but never that of a backup that was kept for resuming. */
    @Override
    public void recover(Rig rig, String command, Remedy remedy) {
        if (!isComplete(rig)) {
            boolean promised = states(rig).contains("failed");
            Rig.Outcome again = rig.steward(command);
            boolean taken = again.exitCode() == 3 && !promised;
            (taken ? rig.steward(command + "2") : again).succeeds();
            verifyAndRestore(rig, taken ? "b2" : "b");
        }
    }

    private boolean isComplete(Rig rig) {
        return states(rig).contains("created");
    }

    private List<String> states(Rig rig) {
        Rig.Outcome list = rig.steward("backup list " + repository(rig));
        return list.err().contains("no such file") ? List.of() : list.json().findValuesAsText("state");
    }

    private void verifyAndRestore(Rig rig, String name) {
        rig.steward("backup verify " + repository(rig) + " " + name).succeeds();
        rig.steward("restore " + repository(rig) + " " + name + " --table shop.t --as shop.copy" + scope(rig))
                .succeeds();
        assertThat(rig.ask("SELECT count(), sum(n) FROM shop.copy")).isEqualTo(Shop.SAVED);
        if (Shop.has("days", rig.first)) {
            rig.steward("restore " + repository(rig) + " " + name + " --table shop.days --as shop.other_days")
                    .succeeds();
            assertThat(rig.ask("SELECT count(), sum(n) FROM shop.other_days")).isEqualTo(Shop.SAVED);
        }
        if (ofCluster) {
            assertThat(rig.shards().get(1).engine.ask("SELECT count(), sum(n) FROM shop.copy"))
                    .isEqualTo("(599,179695)");
        }
    }

    private String scope(Rig rig) {
        return ofCluster ? rig.wholeCluster() : "";
    }

    private String repository(Rig rig) {
        return (toS3 ? rig.bucket : rig.folder.toString()) + "/backups" + REPOSITORIES.get();
    }
}
