package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.activity.PartitionComparison;
import dev.steward.activity.RepositoryTables;
import dev.steward.activity.ServerIdentity;
import dev.steward.app.Wiring;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.Session;
import dev.steward.engine.ShardEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.job.Job;
import dev.steward.sql.TableName;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.Bastion;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.NativeCluster;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClusterBackupTest extends ClusterCase {
    private static final String DEAD_SHARD = "--shard 2=127.0.0.1:1";

    @Test
    void oneBackupHoldsEveryShardWhileWritersGoOn() {
        createOrders("n");
        try (var writer =
                new Writer(second.server(), "INSERT INTO " + database + ".t VALUES (?, 'late')", n -> 1001 + 2 * n)) {
            writer.await(2);
            assertThat(backUpCluster("b", "--rows").exits(0).out())
                    .contains("It holds 2 of the 2 shards of cluster two.");
        }

        assertThat(at(first, "backup list $repo --json").exits(0).json())
                .singleElement()
                .satisfies(backup -> assertThat(backup.path("state").asText()).isEqualTo("created"));
        at(first, "backup verify $repo b").exits(0);
        at(first, "backup rehearse $repo b").exits(0);
        at(third, "restore $repo b --table $db.t --as $db.merged").exits(0);
        assertThat(
                        ask(
                                third,
                                "SELECT countIf(note = 'saved'), uniqExact(n) = count(), countIf(note = 'late') >= 2 FROM $db.merged"))
                .isEqualTo("(100,1,1)");
    }

    @Test
    void definitionsThatDifferAreNamedAndKept() {
        createOrders("n");
        run(
                second,
                "ALTER TABLE $db.t ADD COLUMN more UInt8",
                "CREATE TABLE $db.own " + ORDERS,
                "INSERT INTO $db.own VALUES (7, '')");

        assertThat(backUpCluster("b", "--rows").exits(0).err())
                .contains(
                        database + ".t has another definition on shard 2 than on shard 1.",
                        database + ".own is only on shard 2.");

        assertThat(at(third, "restore $repo b --table $db.t --merge-shards")
                        .exits(3)
                        .err())
                .contains("differs between the shards");
        onBoth("DROP DATABASE $db SYNC");
        at(first, "restore $repo b --database $db --cluster two").exits(0);
        assertThat(ask(second, "SELECT count(), sum(more) FROM $db.t")).isEqualTo("(50,0)");
        assertThat(rows(second, "own")).containsExactly(7L);
        assertThat(ask(first, "SELECT name FROM system.tables WHERE database = '$db' ORDER BY name"))
                .isEqualTo("('all') ('t')");
    }

    @Test
    void aShardThatCannotBeReachedMakesItPartialAndItCanBeResumed() {
        createOrders("n");

        assertThat(backUpCluster("b", "--rows " + DEAD_SHARD).exits(1).err())
                .contains("Shard 2 cannot be reached", "--shard 2=HOST:PORT");
        assertThat(at(first, "restore $repo b --database $db --cluster two")
                        .exits(3)
                        .err())
                .contains("lacks shard 2");

        assertThat(backUpCluster("b", "--rows --json")
                        .exits(0)
                        .json()
                        .path("rows")
                        .asLong())
                .isEqualTo(100);
        at(first, "backup verify $repo b").exits(0);
    }

    @Test
    void aBackupThatLacksAShardNeverPrunesOneThatHasIt() {
        createOrders("n");
        backUpCluster("old", "--rows").exits(0);
        backUpCluster("whole", "--rows").exits(0);
        backUpCluster("partial", "--rows --allow-incomplete " + DEAD_SHARD).exits(0);

        at(first, "backup prune $repo --keep 1").exits(0);

        assertThat(at(first, "backup list $repo --json").json().findValuesAsText("name"))
                .containsExactly("partial", "whole");
        assertThat(at(second, "coverage $repo --database $db --json")
                        .exits(0)
                        .json()
                        .findValuesAsText("backup"))
                .containsExactly("whole");
    }

    @Test
    void rowsThatOnlyAnotherReplicaHasCountAsUnsaved() {
        String backUp = "backup create $repo --database $db --rows --cluster pair --name ";
        for (ShardEngine node : List.of(first, third)) {
            run(
                    node,
                    "CREATE TABLE $db.t " + ORDERS,
                    "INSERT INTO $db.t VALUES (1, 'both')",
                    "CREATE MATERIALIZED VIEW $db.sums ENGINE = SummingMergeTree ORDER BY note AS SELECT note, n FROM $db.t");
        }
        run(
                first,
                "INSERT INTO $db.t VALUES (2, 'x'), (5, 'x')",
                "CREATE TABLE $db.own " + ORDERS,
                "INSERT INTO $db.own VALUES (1, '')");
        run(
                third,
                "INSERT INTO $db.t VALUES (2, 'x')",
                "INSERT INTO $db.t VALUES (5, 'x')",
                "CREATE TABLE $db.other " + ORDERS);
        at(first, backUp + "equal").exits(0);

        run(first, "INSERT INTO $db.t VALUES (3, 'here')");
        run(third, "INSERT INTO $db.t VALUES (3, 'there')", "INSERT INTO $db.other VALUES (1, '')");

        assertThat(at(first, backUp + "apart").exits(1).err())
                .contains(
                        "have other rows on shard 1, replica 2",
                        database + ".t",
                        database + ".sums",
                        database + ".other")
                .doesNotContainPattern("have other rows[^\\n]*\\.own");
        at(first, backUp + "apart").exits(1);
        at(first, backUp + "accepted --allow-incomplete").exits(0);
        at(first, backUp + "without --exclude $db.t --exclude $db.sums --exclude $db.other")
                .exits(0);
    }

    @Test
    void rowsThatAreOnTheirWayToTheOtherReplicaAreNoDifference() {
        String backUp = "backup create $repo --database $db --rows --cluster pair --name ";
        for (ShardEngine node : List.of(first, third)) {
            run(
                    node,
                    "CREATE TABLE $db.t " + ORDERS,
                    "CREATE MATERIALIZED VIEW $db.latest ENGINE = ReplacingMergeTree ORDER BY n AS SELECT * FROM $db.t",
                    "CREATE TABLE $db.lookup (n Int32, note String) ENGINE = Join(ANY, LEFT, n)",
                    "INSERT INTO $db.lookup VALUES (1, 'both')");
        }
        String insert = "INSERT INTO " + database + ".t VALUES (?, 'both')";
        try (var ahead = new Writer(third.server(), insert, n -> n)) {
            ahead.await(15);
            try (var behind = new Writer(first.server(), insert, n -> n)) {
                behind.await(2);
                at(first, backUp + "busy").exits(0);

                run(third, "INSERT INTO $db.t VALUES (-1, 'there')");
                assertThat(at(first, backUp + "apart").exits(1).err())
                        .contains("have other rows on shard 1, replica 2", database + ".t", database + ".latest")
                        .doesNotContain(".lookup");
            }
        }
    }

    @Test
    void definitionsThatDifferBetweenReplicasAreNamed() {
        for (ShardEngine node : List.of(first, third)) {
            run(node, "CREATE TABLE $db.same " + ORDERS, "CREATE TABLE $db.altered " + ORDERS);
        }
        run(first, "CREATE VIEW $db.here AS SELECT 1");
        run(third, "CREATE VIEW $db.there AS SELECT 1", "ALTER TABLE $db.altered ADD COLUMN more UInt8");

        assertThat(at(first, "backup create $repo --database $db --cluster pair")
                        .exits(0)
                        .err())
                .contains(
                        "only on shard 1, replica 2: " + database + ".there.",
                        "missing on shard 1, replica 2: " + database + ".here.",
                        "another definition on shard 1, replica 2 than in the backup: " + database + ".altered.")
                .doesNotContain(database + ".same");
    }

    @Test
    void aTableThatIsNotReplicatedIsUnsavedWhileAReplicaIsDown() {
        run(first, "CREATE TABLE $db.t " + ORDERS);

        assertThat(at(first, "backup create $repo --database $db --rows --cluster limping")
                        .exits(1)
                        .err())
                .contains("on a replica of shard 1 that cannot be reached: " + database + ".t");
        at(first, "backup create $repo --name definitions --database $db --cluster limping")
                .exits(0);
    }

    @Test
    void twoServersOfOneHostNameNeitherPruneNorBuildOnEachOthersBackups() {
        createOrders("n");
        String backUp = "backup create $repo --database $db --incremental --name ";
        at(first, backUp + "a1").exits(0);
        at(first, backUp + "a2").exits(0);
        at(second, backUp + "b1").exits(0);
        at(first, backUp + "a3").exits(0);
        BackupInfo last = Repository.inFolder(repository()).info("a3");
        assertThat(last.host())
                .isEqualTo(Repository.inFolder(repository()).info("b1").host());
        assertThat(last.reusedBytes())
                .isEqualTo(Repository.inFolder(repository()).info("a2").reusedBytes())
                .isPositive();

        at(first, "backup prune $repo --keep 1").exits(0);

        assertThat(at(first, "backup list $repo --json").json().findValuesAsText("name"))
                .containsExactlyInAnyOrder("a3", "b1");
    }

    @Test
    void anAddressThatLeadsToAnotherShardIsRefused() {
        createOrders("n");

        assertThat(backUpCluster("b", "--rows --shard 2=" + first.settings().address())
                        .exits(1)
                        .err())
                .contains("is not that node of shard 2");
        assertThat(backUpCluster("c", "--shard 3=" + first.settings().address())
                        .exits(2)
                        .err())
                .contains("has no shard 3");
        assertThat(backUpCluster("c", "--shard two").exits(2).err()).contains("2=ch2.example.com:8123");
        assertThat(at(first, "backup create $repo --cluster other").exits(1).err())
                .contains("It belongs to limping, pair, ");
    }

    @Test
    void incrementsShareEachShardsRowsAndOutliveTheirBase() {
        createOrders("n");
        at(first, "backup generate-key " + home.resolve("key")).exits(0);
        String key = " --key-file " + home.resolve("key");
        backUpCluster("a", "--incremental" + key).exits(0);
        run(second, "INSERT INTO $db.t VALUES (301, 'new')");
        backUpCluster("b", "--incremental" + key).exits(0);

        Repository backups = Repository.inFolder(repository());
        assertThat(Stream.of(1, 2)
                        .map(shard -> backups.shardOf("b", shard).orElseThrow().reusedBytes()))
                .allMatch(bytes -> bytes > 0);
        at(first, "backup delete $repo a").exits(0);
        at(first, "backup verify $repo b" + key).exits(0);
        onBoth("DROP TABLE $db.t SYNC");
        at(first, "restore $repo b --table $db.t --cluster two" + key).exits(0);
        assertThat(ask(first, "SELECT count() FROM $db.all")).isEqualTo("(101)");

        at(first, "backup delete $repo b/shards/1").exits(3);
        at(first, "backup delete $repo b").exits(0);
        assertThat(new FolderStorage(repository()).keys("steward.shared")).isEmpty();
    }

    @Test
    void aLostShardFolderIsDamage() {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);
        LocalFiles.deleteTree(repository().resolve("b/shards/2"));

        assertThat(at(first, "backup verify $repo b").exits(1).err()).contains("the folder of shard 2 is missing");
        at(first, "restore $repo b --table $db.t --as $db.copy").exits(1);
    }

    @Test
    void coverageCompareAndRepairUseThisServersShard() {
        createOrders("n");
        at(first, "backup create $repo --name one --database $db --rows").exits(0);
        at(second, "coverage $repo --database $db").exits(1);
        backUpCluster("b", "--rows").exits(0);
        at(second, "coverage $repo --database $db").exits(0);
        at(third, "restore $repo b --table $db.t --from-shard 2").exits(0);
        at(third, "coverage $repo --database $db").exits(1);

        List<Long> before = rows(second, "t");
        run(second, "ALTER TABLE $db.t DELETE WHERE n > 40 SETTINGS mutations_sync = 1");
        assertThat(at(second, "rows compare $repo one $db.t").exits(3).err())
                .contains("is of shard 1", "--from-shard 1");
        at(second, "rows repair $repo b $db.t").exits(0);
        assertThat(rows(second, "t")).isEqualTo(before);
    }

    @Test
    void partitionsAreComparedWithThoseOfThisServersShard() throws IOException {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);
        NativeCluster.backUp(List.of(first, second), database, repository().resolve("native"));
        run(second, "ALTER TABLE $db.t DROP PARTITION 0");
        var table = new TableName(database, "t");
        Session session = second.server().session(Job.unwatched());
        ServerIdentity server = ServerIdentity.of(session);
        ScratchSpace space = Wiring.workbench(TestServers.environment(home), Clock.systemUTC())
                .scratch();

        assertThat(RepositoryTables.read("", Repository.inFolder(repository()), null, Job.unwatched())
                        .tables()
                        .filter(saved -> saved.name().equals(table) && !server.isForeign(saved)))
                .hasSize(2)
                .allSatisfy(saved -> assertThat(PartitionComparison.of(table, saved, space, session)
                                .lines())
                        .extracting(line -> line.difference().orElseThrow())
                        .containsExactly(-16L, 0L, 0L));
    }

    @Test
    void everyNodeIsReachedThroughTheTunnel() throws IOException {
        createOrders("n");
        environment.put("STEWARD_SSH_PASSWORD", Bastion.PASSWORD.reveal());
        try (var bastion = new Bastion()) {
            String tunnel = " --ssh " + bastion.withPassword().login() + " --ssh-host-key " + bastion.fingerprint();
            backUpCluster("b", "--rows" + tunnel).exits(0);
            onBoth("DROP TABLE $db.t SYNC");
            at(first, "restore $repo b --table $db.t --cluster two" + tunnel).exits(0);

            assertThat(bastion.forwardedPorts)
                    .containsExactlyInAnyOrder(
                            first.settings().port(), second.settings().port());
        }
        assertThat(ask(first, "SELECT count() FROM $db.all")).isEqualTo("(100)");
    }

    @Test
    void aScheduleBacksUpRehearsesAndPrunesTheWholeCluster() {
        createOrders("n");
        at(first, "connection save prod").exits(0);
        String add = "schedule add nightly " + repository()
                + " --cron @daily --profile prod --keep 1 --rehearse-every 1 --database " + database + " --cluster two";
        assertThat(steward((add + " --shard 2=http://dba:secret@127.0.0.1:1").split(" ", -1))
                        .exits(2)
                        .err())
                .contains("cannot keep the password");
        steward((add + " --shard 2=" + second.settings().address()).split(" ", -1))
                .exits(0);

        steward("schedule", "run", "nightly").exits(0);
        run(second, "INSERT INTO $db.t VALUES (301, 'new')");
        steward("schedule", "run", "nightly").exits(0);

        List<String> kept = at(first, "backup list $repo --json").json().findValuesAsText("name");
        assertThat(kept).hasSize(1);
        onBoth("DROP TABLE $db.t SYNC");
        at(first, "restore $repo " + kept.get(0) + " --table $db.t --cluster two")
                .exits(0);
        assertThat(ask(first, "SELECT count() FROM $db.all")).isEqualTo("(101)");
    }

    @Test
    void theRunAfterAKilledOneSavesTheNewRowsOfEveryShard() throws IOException {
        createOrders("n");
        at(first, "connection save prod").exits(0);
        try (var proxy = new FaultyProxy(second.settings())) {
            steward(("schedule add nightly " + repository() + " --cron @daily --profile prod --database " + database
                                    + " --cluster two --shard 2="
                                    + proxy.settings().address())
                            .split(" ", -1))
                    .exits(0);
            proxy.hold("system.tables");
            try (var process = new StewardProcess(home, environment, "schedule", "run", "nightly")) {
                Waiting.eventually().until(() -> proxy.count("system.tables") > 0);
                process.handle().destroyForcibly();
                process.exitCode();
            }
            proxy.release();
            run(first, "INSERT INTO $db.t VALUES (300, 'new')");

            assertThat(steward("schedule", "run", "nightly", "--json")
                            .exits(0)
                            .json()
                            .path("rows")
                            .asLong())
                    .isEqualTo(101);
        }
        assertThat(at(first, "backup list $repo --json").json().findValuesAsText("state"))
                .containsExactly("created", "created");
    }

    @Test
    void aShardThatWasSavedAsAClusterOfItsReplicasIsRefusedOnAnotherShard() {
        createOrders("n");
        at(first, "backup create $repo --name b --table $db.t --rows --cluster pair")
                .exits(0);
        List<Long> own = rows(second, "t");

        for (String command : List.of("rows repair $repo b $db.t", "restore $repo b --table $db.t --replace")) {
            assertThat(at(second, command).exits(3).err()).contains("belong to the other shard", "--from-shard 1");
        }
        assertThat(at(first, "restore $repo b --table $db.t --replace --cluster two")
                        .exits(3)
                        .err())
                .contains("is of only one shard of two");
        assertThat(rows(second, "t")).isEqualTo(own);

        at(second, "rows repair $repo b $db.t --from-shard 1").exits(0);
        assertThat(rows(second, "t")).hasSize(100);
    }

    @Test
    void aShardsBackupIsRefusedOnAClusterOfAnotherShardsReplicas() {
        createOrders("n");
        at(second, "backup create $repo --name b --table $db.t --rows").exits(0);
        String restore = "restore $repo b --table $db.t --replace --cluster pair";
        List<Long> own = rows(first, "t");

        assertThat(at(first, restore).exits(3).err()).contains("belong to the other shard");
        assertThat(rows(first, "t")).isEqualTo(own);

        at(first, restore + " --accept-loss").exits(0);
        assertThat(rows(first, "t")).isEqualTo(rows(second, "t"));
    }

    @Test
    void aRepairAsksForTheShardIfTheClusterHasOtherShardsByNow() throws IOException {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);
        try (var proxy = new FaultyProxy(first.settings())) {
            proxy.rewrite("shard_weight, replica_num", "shard_num + 1 AS shard_weight, replica_num");

            assertThat(at(proxy.settings(), "rows repair $repo b $db.t")
                            .exits(3)
                            .err())
                    .contains("--from-shard");
            at(proxy.settings(), "rows repair $repo b $db.t --from-shard 1").exits(0);
        }
    }

    @Test
    void aChosenTableNeedNotBeOnEveryShardButMustNotBeDetached() {
        createOrders("n");
        run(second, "DETACH TABLE $db.t");
        String backUp = "backup create $repo --cluster two --table $db.t --rows --name ";

        assertThat(at(first, backUp + "a").exits(1).err()).contains("is detached on shard 2");

        run(second, "ATTACH TABLE $db.t", "DROP DATABASE $db SYNC");
        at(first, backUp + "b").exits(0);
        at(first, "backup verify $repo b").exits(0);
        at(third, "restore $repo b --table $db.t --as $db.merged").exits(0);
        assertThat(rows(third, "merged")).hasSize(50);
    }
}
