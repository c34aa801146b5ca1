package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.engine.ShardEngine;
import dev.steward.failure.Action;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.testing.Fx;
import dev.steward.testing.TestCluster;
import dev.steward.workbench.Destination;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClusterWindowTest extends WindowCase {
    private final String database =
            "steward_test_" + UUID.randomUUID().toString().substring(0, 8);
    private final List<ShardEngine> shards = List.of(TestCluster.node(1), TestCluster.node(2));

    @AfterEach
    void dropDatabase() {
        onBoth("DROP DATABASE IF EXISTS $db SYNC");
    }

    @Test
    void backsUpEveryShardRestoresEachToItsOwnAndPurgesOnAll() throws Exception {
        onBoth(
                "CREATE DATABASE $db",
                "CREATE TABLE $db.orders ENGINE = MergeTree ORDER BY n AS SELECT toUInt8(getMacro('shard')) AS n");
        open(new Destination.Remote(shards.get(0).settings(), StateTables.DEFAULT));
        click("#navBackups");
        click("#newBackup");
        usable("#backUp");
        choose("two");
        see("two (2 shards, 2 nodes)");
        type("#addresses", "2=127.0.0.1:1");
        type("#targetFolder", home.resolve("backups").toString());
        type("#newName", "nightly");
        screenshot("cluster-backup");
        click("#backUp");
        see("Shard 2 cannot be reached");
        see("Resume");
        screenshot("cluster-shard-down");

        click(Action.SHARD_ADDRESS.label() + "…");
        type("#addresses", "2=" + shards.get(1).settings().address());
        click("#backUp");
        see("Created nightly");
        see("encrypted · 2 shards");
        see("On this node");
        screenshot("cluster-backups");

        onBoth("INSERT INTO $db.orders VALUES (9)");
        click("#restore");
        click("#next");
        see("two (2 shards, 2 nodes)");
        assertThat(((TextField) usable("#addresses")).getText())
                .isEqualTo("2=" + shards.get(1).settings().address());
        click("#replace");
        screenshot("cluster-restore");
        click("#review");
        usable("#apply");
        see("The definition is the same now and in the backup");
        assertThat(Fx.get(plan().notes()::getValue))
                .extracting(Note::level)
                .containsExactly(Note.Level.WARNING, Note.Level.INFO, Note.Level.INFO);
        screenshot("cluster-plan");
        apply();
        assertThat(shards)
                .extracting(node -> node.ask("SELECT n FROM " + database + ".orders"))
                .containsExactly("(1)", "(2)");

        click("#navJournal");
        screenshot("cluster-journal");
        click("#setAside");
        choose("two");
        see("· shard 2");
        screenshot("cluster-aside");
        click(database + ".orders · shard 2");
        click("#purge");
        see("DROP TABLE");
        assertThat(pasted().assertPlansTheSame(plan())).contains("--cluster two");
    }

    private void apply() {
        click("#apply");
        see("read the result back");
        click("Close");
    }

    @SuppressWarnings("unchecked")
    private void choose(String cluster) {
        var box = (ComboBox<String>) usable("#cluster");
        Fx.run(() -> box.setValue(cluster));
    }

    private void onBoth(String... statements) {
        shards.forEach(
                node -> Stream.of(statements).forEach(statement -> node.run(statement.replace("$db", database))));
    }
}
