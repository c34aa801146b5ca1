package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.engine.ShardEngine;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** Replicated tables on a real ZooKeeper. The engine's replicas are read-only, so what would insert into one is tested as a plan. */
class ReplicatedTablesTest extends ClusterCase {
    private static final String COLUMNS = "(n Int32, note String) ENGINE = ReplicatedMergeTree";
    private static final String SHARDED =
            COLUMNS + "('/$db/{layer}/t', '{replica}') PARTITION BY abs(n) % 3 ORDER BY n";
    private static final String MERGE = "restore $repo b --table $db.t --engines plain --merge-shards";

    @Test
    void aReadOnlyReplicaIsNotBackedUpAsIfItWereCurrent() {
        createReplicatedRows(first);

        assertThat(at(first, "backup create $repo --name b --database $db --rows")
                        .exits(1)
                        .err())
                .contains("is read-only", "--allow-incomplete");
        at(first, "backup create $repo --name c --database $db --rows --allow-incomplete")
                .exits(0);

        assertThat(at(first, "coverage $repo --database $db").exits(1).out()).contains("is read-only");
    }

    @Test
    void aBackupSaysThatItLacksTheRowsOfAKeeperMap() {
        first.run(
                "CREATE TABLE " + database + ".offsets (k String, v UInt8) ENGINE = KeeperMap('/" + database
                        + "') PRIMARY KEY k",
                "INSERT INTO " + database + ".offsets VALUES ('a', 1)");

        assertThat(at(first, "backup create $repo --name b --database $db --rows")
                        .exits(0)
                        .err())
                .contains("The rows of " + database + ".offsets are not in the backup", "Its rows are in Keeper");
    }

    @Test
    void aReplicaIsWaitedForUnlessItIsFarBehind() throws IOException {
        createReplicatedRows(first);

        try (var proxy = new FaultyProxy(first.settings())) {
            pose(proxy, 3600);
            assertThat(at(proxy.settings(), "backup create $repo --name far --database $db --rows")
                            .exits(1)
                            .err())
                    .contains("behind the other replicas");
            pose(proxy, 30);
            var asked = new AtomicInteger();
            proxy.before("absolute_delay >", () -> pose(proxy, asked.incrementAndGet() < 3 ? 30 : 0));
            at(proxy.settings(), "backup create $repo --name near --database $db --rows")
                    .exits(0);
            assertThat(asked).hasValue(3);
        }
    }

    @Test
    void shardsWithOneKeeperPathInSeparateKeepersAreMerged() throws IOException {
        onBoth("CREATE TABLE $db.registered " + COLUMNS + "('/$db/{shard}', '{replica}') ORDER BY n");
        backUpWithOneKeeperPath("(2, '')");

        at(third, MERGE).exits(0);

        assertThat(rows(third, "t")).containsExactly(1L, 2L);
    }

    @Test
    void shardsThatHadSeparateKeepersDoNotBecomeReplicasOfEachOther() throws IOException {
        onBoth("CREATE TABLE $db.registered " + COLUMNS + "('/$db/{shard}', '{replica}') ORDER BY n");
        backUpWithOneKeeperPath("(2, '')");
        onBoth("DROP TABLE $db.t SYNC");

        assertThat(at(first, "restore $repo b --table $db.t --cluster two --dry-run")
                        .exits(3)
                        .err())
                .contains("would become replicas of each other");
    }

    @Test
    void shardsThatAreReplicasOfEachOtherGiveTheirRowsOnce() throws IOException {
        onBoth("CREATE TABLE $db.registered " + COLUMNS + "('/$db/all', '{replica}') ORDER BY n");
        backUpWithOneKeeperPath("(1, ''), (2, 'inserted after shard 1 was read')");

        at(third, MERGE).exits(0);

        assertThat(rows(third, "t")).containsExactly(1L);
    }

    @Test
    void shardsWithOneKeeperPathAndUnknownReplicasAreNotMergedIfTheirRowsDiffer() throws IOException {
        backUpWithOneKeeperPath("(2, '')");

        assertThat(at(third, MERGE).exits(3).err()).contains("cannot tell whether", "Restore each shard by itself");
        at(third, MERGE.replace("--merge-shards", "--from-shard 2")).exits(0);

        assertThat(rows(third, "t")).containsExactly(2L);
    }

    @Test
    void shardsWithOneKeeperPathAndEqualRowsGiveThemOnce() throws IOException {
        backUpWithOneKeeperPath("(1, '')");

        at(third, MERGE).exits(0);

        assertThat(rows(third, "t")).containsExactly(1L);
    }

    @Test
    void aClustersBackupTakesTheHealthyReplica() {
        createReplicatedRows(first);
        run(third, "CREATE TABLE $db.t " + ORDERS, "INSERT INTO $db.t VALUES (7, '')");

        // No replicated table is healthy on this engine, so a plain one stands in, and the two are not replicas.
        Result made = at(first, "backup create $repo --name b --database $db --rows --cluster pair --json")
                .exits(1);

        assertThat(made.json().path("rows").asLong()).isEqualTo(1);
        assertThat(made.err()).contains("have other rows on shard 1, replica 1").doesNotContain("is read-only");
    }

    @Test
    void aLostReplicaWhosePeerIsDeadIsNoSuccess() throws IOException {
        backUpAs(SHARDED);
        run(third, "CREATE TABLE $db.t " + SHARDED);

        assertThat(at(first, "restore $repo b --table $db.t").exits(3).err())
                .contains("is registered at /" + database + "/main/t, but it is not active", "SYSTEM DROP REPLICA");

        assertThat(ask(first, "SELECT name FROM system.tables WHERE database = '$db'"))
                .isEmpty();
        assertThat(ask(third, "SELECT total_replicas FROM system.replicas WHERE database = '$db'"))
                .isEqualTo("(1)");
    }

    @Test
    void aReplicatedTableKeepsItsKeeperPathAndGetsItsPartitionsInPlace() throws IOException {
        backUpAs(SHARDED);
        Stream.of(first, third).forEach(node -> run(node, "CREATE TABLE $db.t " + SHARDED));

        String table = "`" + database + "`.`t`";
        assertThat(at(first, "restore $repo b --table $db.t --replace --dry-run")
                        .exits(0)
                        .out())
                .containsSubsequence(
                        "SYSTEM SYNC REPLICA " + table,
                        "REPLACE PARTITION",
                        "ALTER TABLE " + table + " DROP PART ",
                        "TO TABLE " + table)
                .doesNotContain("EXCHANGE", table + "\nMOVE PARTITION");
        assertThat(at(first, "restore $repo b --table $db.t --replace").exits(3).err())
                .contains("is read-only");
    }

    @Test
    void aReplicaThatLagsIsNeitherComparedNorRestored() throws IOException {
        backUpAs(SHARDED);
        run(first, "CREATE TABLE $db.t " + SHARDED);
        try (var proxy = new FaultyProxy(first.settings())) {
            pose(proxy, 3600);
            for (String command : List.of(
                    "restore $repo b --table $db.t --replace --accept-loss --dry-run",
                    "restore $repo b --table $db.t --append --dry-run",
                    "rows compare $repo b $db.t")) {
                assertThat(at(proxy.settings(), command).exits(3).err()).contains("behind the other replicas");
            }
        }
    }

    @Test
    void everyReplicaHasTheRowsBeforeTheTableTakesItsName() throws IOException {
        backUpAs(SHARDED);

        assertThat(at(first, "restore $repo b --table $db.t --on-cluster pair --dry-run")
                        .exits(0)
                        .out())
                .containsSubsequence(
                        "FORMAT Native", "SYSTEM SYNC REPLICA ON CLUSTER `pair`", "RENAME TABLE", "clusterAllReplicas");
    }

    @Test
    void oneReplicaLoadsTheRowsAndTheOtherJoinsIt() throws IOException {
        backUpAs(SHARDED);

        JsonNode steps = at(first, "restore $repo b --table $db.t --as $db.copy --cluster pair --dry-run --json")
                .exits(0)
                .json()
                .path("steps");

        assertThat(steps.findValuesAsText("description"))
                .filteredOn(step -> step.startsWith("Load"))
                .singleElement()
                .asString()
                .endsWith("(shard 1, replica 1)");
        assertThat(steps.findValuesAsText("description"))
                .last()
                .asString()
                .startsWith("Fetch the rows")
                .endsWith("(shard 1, replica 2)");
        assertThat(steps.findValuesAsText("sql").stream()
                        .filter(sql -> sql.startsWith("CREATE TABLE"))
                        .map(sql -> sql.substring(sql.indexOf(" UUID "))))
                .hasSize(2)
                .containsOnly(steps.findValuesAsText("sql").stream()
                        .filter(sql -> sql.startsWith("CREATE TABLE"))
                        .map(sql -> sql.substring(sql.indexOf(" UUID ")))
                        .findFirst()
                        .orElseThrow());
    }

    @Test
    void aTableThatAllShardsReplicateIsLoadedOnce() {
        onBoth("CREATE TABLE $db.t " + SHARDED, "CREATE TABLE $db.own " + SHARDED.replace("{layer}/t", "{shard}/own"));
        backUpCluster("b", "--rows --allow-incomplete").exits(0);

        Backup backup = Repository.inFolder(repository()).open("b");
        assertThat(backup.dataOf(new TableName(database, "t")).shards()).isEqualTo(1);
        assertThat(backup.dataOf(new TableName(database, "own")).shards()).isEqualTo(2);
        onBoth("DROP DATABASE $db SYNC");
        assertThat(at(first, "restore $repo b --database $db --cluster two --dry-run --json")
                        .exits(0)
                        .json()
                        .findValuesAsText("description"))
                .filteredOn(step -> step.startsWith("Fetch"))
                .containsExactly("Fetch the rows of " + database + ".t from shard 1 (shard 2)");
    }

    @Test
    void shardsDoNotBecomeReplicasOfEachOther() {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);
        onBoth("DROP TABLE $db.t SYNC", "CREATE TABLE $db.t " + SHARDED);

        assertThat(at(first, "restore $repo b --table $db.t --append --cluster two")
                        .exits(3)
                        .err())
                .contains("would become replicas of each other");
    }

    /** The table t poses as replicated, with the replicas of the table "registered". Shard 1 has the row 1. */
    private void backUpWithOneKeeperPath(String rowsOfSecond) throws IOException {
        onBoth("CREATE TABLE $db.t " + ORDERS);
        run(first, "INSERT INTO $db.t VALUES (1, '')");
        run(second, "INSERT INTO $db.t VALUES " + rowsOfSecond);
        try (var one = new FaultyProxy(first.settings());
                var two = new FaultyProxy(second.settings())) {
            for (FaultyProxy proxy : List.of(one, two)) {
                poseAs(proxy, "ReplicatedMergeTree('/$db/t', '{replica}')");
                proxy.rewrite("FROM system.replicas", "FROM (SELECT * REPLACE ('t' AS table) FROM system.replicas)");
            }
            at(
                            one.settings(),
                            "backup create $repo --name b --table $db.t --rows --cluster two --shard 2=127.0.0.1:"
                                    + two.settings().port())
                    .exits(0);
        }
    }

    private void poseAs(FaultyProxy proxy, String engine) {
        proxy.rewrite(
                "FROM system.tables",
                "FROM (SELECT * REPLACE (replaceOne(create_table_query, 'ENGINE = MergeTree', "
                        + Quote.string("ENGINE = " + engine.replace("$db", database))
                        + ") AS create_table_query) FROM system.tables)");
    }

    private void createReplicatedRows(ShardEngine node) {
        run(
                node,
                "CREATE TABLE $db.t " + ORDERS,
                "INSERT INTO $db.t SELECT number, '' FROM numbers(900)",
                "DETACH TABLE $db.t",
                "ATTACH TABLE $db.t AS REPLICATED");
    }

    /** A backup of 900 rows in a table of this definition, which is then gone. */
    private void backUpAs(String definition) throws IOException {
        run(first, "CREATE TABLE $db.t " + ORDERS, "INSERT INTO $db.t SELECT number, '' FROM numbers(900)");
        try (var proxy = new FaultyProxy(first.settings())) {
            poseAs(proxy, StringUtils.substringBetween(definition, "ENGINE = ", " PARTITION"));
            at(proxy.settings(), "backup create $repo --name b --database $db --rows")
                    .exits(0);
        }
        run(first, "DROP TABLE $db.t SYNC");
    }

    private static void pose(FaultyProxy proxy, int delay) {
        proxy.rewrite(
                "system.replicas",
                "(SELECT * REPLACE (0 AS is_readonly, " + delay + " AS absolute_delay) FROM system.replicas)");
    }
}
