package dev.steward.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.restore.step.WorkDatabase;
import dev.steward.sql.OnCluster;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.FullCluster;
import dev.steward.testing.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only real replication shows. {@code .ci/check-cluster} runs it. */
class ClusterOnFullServersCheck extends FullClusterCase {
    private static final String DELETE =
            "ALTER TABLE $db.t ON CLUSTER grid DELETE WHERE n < 100 SETTINGS mutations_sync = 2";
    private static final String DROP = "DROP DATABASE $db ON CLUSTER grid SYNC";

    @Test
    void aDroppedDatabaseComesBackOnEveryReplica() {
        createTable();
        run(
                1,
                "CREATE MATERIALIZED VIEW $db.own ON CLUSTER grid ENGINE = ReplicatedMergeTree ORDER BY n AS SELECT n FROM $db.t",
                "CREATE MATERIALIZED VIEW $db.named ON CLUSTER grid ENGINE = ReplicatedMergeTree('/$db/{shard}/v', '{replica}') ORDER BY n AS SELECT n FROM $db.t",
                "CREATE TABLE $db.shared ON CLUSTER grid (n Int64) ENGINE = ReplicatedMergeTree('/$db/shared', '{replica}') ORDER BY n",
                "INSERT INTO $db.shared VALUES (1), (2)",
                "TRUNCATE TABLE $db.t ON CLUSTER grid");
        fill();
        backUp();
        run(1, DROP);

        at(1, "restore $repo b --database $db --cluster grid").exits(0);

        assertEachShardHas("t", n -> true);
        for (int node : ALL) {
            assertThat(
                            ask(
                                    node,
                                    "SELECT toString([(SELECT count() FROM $db.own), (SELECT count() FROM $db.named), (SELECT count() FROM $db.shared)])"))
                    .containsExactly("[300,300,2]");
        }
    }

    @Test
    void aTableThatStillHasTheKeeperPathIsNamedBeforeAnythingRuns() {
        createTable();
        backUp();
        String restore = "restore $repo b --table $db.t --cluster grid";
        run(1, "RENAME TABLE $db.t TO $db.renamed");
        assertThat(at(1, restore).exits(3).err()).contains(".renamed has that path");
        run(1, "DETACH TABLE $db.renamed");
        assertThat(at(1, restore).exits(3).err())
                .contains("SYSTEM DROP REPLICA 'r1' FROM ZKPATH '/" + database + "/z1/t'");
        run(1, "ATTACH TABLE $db.renamed", "RENAME TABLE $db.renamed TO $db.t", "DROP TABLE $db.t ON CLUSTER grid");
        assertThat(at(1, restore).exits(3).err()).contains("is still registered", "steward undrop");
        ALL.forEach(node -> at(node, "undrop $db.t").exits(0));
        run(1, "DROP TABLE $db.t ON CLUSTER grid SYNC");
        at(1, restore).exits(0);
        at(1, "undo").exits(0);

        assertThat(at(1, restore).exits(3).err()).contains("The set-aside table");
        at(
                        1,
                        "aside purge --cluster grid "
                                + at(1, "aside list --json --cluster grid").json().findValuesAsText("table").stream()
                                        .map(table -> "_steward." + table)
                                        .collect(joining(" ")))
                .exits(0);
        at(1, restore).exits(0);

        assertEachShardHas("t", n -> true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--replace", "--replace --partition 1", "--append --partition 0"})
    void noReplicaLosesAnInsertToARestoreOrItsUndo(String way) {
        createTable();
        backUp();
        run(1, DELETE, "ALTER TABLE $db.t ON CLUSTER grid DROP PARTITION 0");
        try (var proxy = proxyTo(1)) {
            // Inserts from before the plan would be replaced, as they are meant to be.
            proxy.from(1, "CREATE DATABASE IF NOT EXISTS", once(() -> startWriters(ALL)));
            at(proxy.settings(), "restore $repo b --table $db.t --cluster grid " + way)
                    .exits(0);
        }
        assertThat(rows(4, "t")).contains(way.contains("append") ? 3L : 1L);

        at(1, "undo").exits(0);

        assertEachShardHas("t", n -> n >= 100 && n % 3 != 0);
    }

    /** MOVE PARTITION would destroy that row. */
    @ParameterizedTest
    @ValueSource(strings = {"MergeTree", "ReplacingMergeTree"})
    void aRowThatThisReplicaHasYetToFetchStays(String engine) {
        createTable("Replicated" + engine + "('/$db/{zone}/t', '{replica}')");
        backUp();
        run(1, DELETE);
        try (var proxy = proxyTo(1)) {
            proxy.before("REPLACE PARTITION", once(() -> {
                run(1, "SYSTEM STOP FETCHES $db.t");
                run(2, "INSERT INTO $db.t VALUES (-2, 1)");
            }));
            proxy.after("TO TABLE `" + database + "`.`t`", () -> run(1, "SYSTEM START FETCHES $db.t"));
            at(
                            proxy.settings(),
                            "restore $repo b --table $db.t --replace --partition 1 --from-shard 1"
                                    + (engine.equals("MergeTree") ? "" : " --accept-loss"))
                    .exits(0);
        }
        assertThat(rows(1, "t")).isEqualTo(rows(2, "t")).contains(-2L, 4L).doesNotHaveDuplicates();
    }

    /** Before the next run, the server merges the parts that are left with a newer one. */
    @ParameterizedTest
    @CsvSource({
        "REPLACE PARTITION, 1, recover",
        "`t` DROP PART, 1, recover",
        "`t` DROP PART, 2, undo",
        "MOVE PARTITION ID, 1, recover",
        "MOVE PARTITION ID, 2, undo"
    })
    void aReplacementThatIsCutOffLosesAndDoublesNothing(String statement, int occurrence, String next) {
        createTable("ReplicatedMergeTree('/$db/{zone}/t', '{replica}')");
        run(1, "ALTER TABLE $db.t ON CLUSTER grid MODIFY SETTING max_replicated_merges_in_queue = 0");
        backUp();
        run(1, "INSERT INTO $db.t VALUES (-2, 1)", "INSERT INTO $db.t VALUES (-4, 1)");
        try (var proxy = proxyTo(1)) {
            var seen = new AtomicInteger();
            proxy.after(statement, () -> {
                if (seen.incrementAndGet() == occurrence) {
                    proxy.loseReplyTo("");
                    proxy.rewrite("ALTER", "NOTHING");
                }
            });
            at(proxy.settings(), "restore $repo b --table $db.t --replace --partition 1 --from-shard 1")
                    .exits(1);
        }
        run(2, "INSERT INTO $db.t VALUES (-6, 1)");
        run(1, "SYSTEM SYNC REPLICA $db.t", "OPTIMIZE TABLE $db.t PARTITION 1");
        if (statement.contains("DROP PART")) {
            assertThat(at(1, next + " --dry-run").exits(0).out()).contains("DROP PART '<each part>'");
        }

        at(1, next).exits(0);

        List<Long> rows = rows(2, "t");
        assertThat(rows)
                .isEqualTo(rows(1, "t"))
                .filteredOn(n -> n >= 0)
                .hasSize(300)
                .doesNotHaveDuplicates();
        assertThat(rows).filteredOn(n -> n < 0).isEqualTo(next.equals("undo") ? List.of(-6L, -4L, -2L) : List.of(-6L));
    }

    /** The server refuses to drop such a part. Once it is merged, dropping it would fail every sequential read. */
    @ParameterizedTest
    @CsvSource({"false, true", "true, true", "false, false", "true, false"})
    void aPartOfASerialQuorumLeavesOnlyWithTheUsersConsent(boolean merged, boolean readsKeeper) {
        createTable();
        backUp();
        run(1, "INSERT INTO $db.t SETTINGS insert_quorum = 2, insert_quorum_parallel = 0 VALUES (-2, 1)");
        if (merged) {
            run(1, "OPTIMIZE TABLE $db.t FINAL");
        }
        String restore = "restore $repo b --table $db.t --replace --partition 1 --from-shard 1";
        try (var proxy = proxyTo(1)) {
            if (readsKeeper) {
                assertThat(at(1, restore).exits(3).err()).contains("insert_quorum_parallel = 0");
                assertThat(rows(2, "t")).hasSize(301);
                at(1, restore + " --accept-loss").exits(0);
            } else {
                proxy.rewrite("system.zookeeper", "system.forbidden");
                assertThat(at(proxy.settings(), restore).exits(1).err()).contains("Stop the clients");
                at(proxy.settings(), "recover").exits(0);
            }
        }
        assertEachShardHas("t", n -> true);
        assertThat(ask(2, "SELECT toString(uniqExact(n)) FROM $db.t SETTINGS select_sequential_consistency = 1"))
                .containsExactly("300");

        at(1, "undo").exits(0);

        assertThat(rows(2, "t")).hasSize(301).doesNotHaveDuplicates();
    }

    @Test
    void aPartThatWaitsForItsQuorumIsWaitedFor() {
        createTable();
        backUp();
        run(1, DELETE);
        var insert = new CompletableFuture<Void>();
        try (var proxy = proxyTo(1)) {
            proxy.before("CREATE TABLE `_steward`.`_leaving", once(() -> {
                run(2, "SYSTEM STOP FETCHES $db.t");
                insert.completeAsync(() -> {
                    run(1, "INSERT INTO $db.t SETTINGS insert_quorum = 2 VALUES (-2, 1)");
                    return null;
                });
                Waiting.eventually().until(() -> rows(1, "t").contains(-2L));
            }));
            proxy.from(3, "`t` DROP PART", once(() -> run(2, "SYSTEM START FETCHES $db.t")));
            at(proxy.settings(), "restore $repo b --table $db.t --replace --partition 1 --from-shard 1")
                    .exits(0);
        }
        insert.join();
        assertThat(rows(2, "t")).isEqualTo(rows(1, "t")).contains(-2L, 4L).doesNotHaveDuplicates();
    }

    @Test
    void aUserWhoReadsSequentiallySavesTheRowsThatCameAfterTheLastQuorum() {
        createTable();
        run(
                1,
                "SYSTEM STOP MERGES $db.t",
                "INSERT INTO $db.t SETTINGS insert_quorum = 2, insert_quorum_parallel = 0 VALUES (-2, 1)",
                "INSERT INTO $db.t VALUES (-4, 1)",
                "CREATE USER $db SETTINGS select_sequential_consistency = 1",
                "GRANT SELECT, SHOW ON *.* TO $db");
        try {
            var user = new ConnectionSettings("127.0.0.1", node(1).port(), false, database, Secret.NONE, "default");
            assertThat(at(user, "backup create $repo --database $db --rows --json")
                            .exits(0)
                            .json()
                            .path("rows")
                            .asLong())
                    .isEqualTo(302);
        } finally {
            run(1, "DROP USER $db");
        }
    }

    /** The server reports no delay for such a replica. */
    @Test
    void aReplicaThatHasNotReadTheLogIsWaitedFor() {
        createTable();
        run(1, "SYSTEM STOP PULLING REPLICATION LOG $db.t");
        run(2, "INSERT INTO $db.t VALUES (-2, 1)");
        try (var proxy = proxyTo(1)) {
            proxy.from(3, "log_pointer <=", once(() -> run(1, "SYSTEM START PULLING REPLICATION LOG $db.t")));

            assertThat(at(proxy.settings(), "backup create $repo --database $db --rows --json")
                            .exits(0)
                            .json()
                            .path("rows")
                            .asLong())
                    .isEqualTo(301);
        }
    }

    @Test
    void aReplicaThatLacksATableIsPassedOver() {
        createTable();
        run(3, "DROP TABLE $db.t SYNC");

        Result made = at(1, "backup create $repo --database $db --rows --cluster grid --json")
                .exits(0);

        assertThat(made.json().path("rows").asLong()).isEqualTo(600);
        assertThat(made.json().path("warnings").toString()).contains("missing on shard 2, replica 1");
    }

    @Test
    void aTableThatHasItsOwnKeeperPathOnEachReplicaIsNotSavedByOne() {
        run(
                1,
                "CREATE DATABASE $db ON CLUSTER grid",
                "CREATE TABLE $db.t ON CLUSTER grid " + COLUMNS
                        + " ENGINE = ReplicatedMergeTree('/$db/{replica}/t', '{replica}')" + KEYS);
        run(4, "INSERT INTO $db.t VALUES (1, 1)");

        assertThat(at(1, "backup create $repo --database $db --rows --cluster grid")
                        .exits(1)
                        .err())
                .contains("have other rows on shard 2, replica 2");
    }

    @Test
    void functionsAndAccountsThatOnlyOneReplicaHasAreReported() {
        createTable();
        run(2, "CREATE FUNCTION $db AS x -> x + 1", "CREATE ROLE $db_role");
        try {
            assertThat(at(1, "backup create $repo --database $db --cluster grid")
                            .exits(0)
                            .err())
                    .contains(
                            "not the same on shard 1, replica 2 as in the backup: function " + database,
                            "shard 1, replica 2 differ in 1 account")
                    .doesNotContain("shard 2, replica 2", "_role");
        } finally {
            run(2, "DROP FUNCTION $db", "DROP ROLE $db_role");
        }
    }

    @Test
    void anUndoWaitsUntilEveryReplicaHasFollowed() {
        createTable();
        backUp();
        run(1, DELETE);
        at(1, "restore $repo b --table $db.t --cluster grid --replace").exits(0);
        run(2, "SYSTEM STOP FETCHES $db.t");

        var undo = CompletableFuture.supplyAsync(() -> at(1, "undo"));
        while (!undo.isDone()
                && ask(2, "SELECT query FROM system.processes WHERE query LIKE 'SYSTEM SYNC REPLICA%$db%'")
                        .isEmpty()) {
            Job.unwatched().sleep(Duration.ofMillis(100));
        }
        assertThat(undo).isNotDone();
        run(2, "SYSTEM START FETCHES $db.t");
        undo.join().exits(0);

        ALL.forEach(node ->
                assertThat(ask(node, "SELECT toString(count()) FROM $db.t")).containsExactly("250"));
    }

    @Test
    void aMergeThatDoesNotRunStopsAReplacementBeforeAnyRowHasLeft() {
        createTable();
        backUp();
        run(1, "SYSTEM STOP MERGES $db.t", "INSERT INTO $db.t VALUES (-2, 1)", "SYSTEM SYNC REPLICA $db.t LIGHTWEIGHT");
        run(2, "SYSTEM SYNC REPLICA $db.t", "SYSTEM STOP MERGES $db.t");
        run(1, "SYSTEM START MERGES $db.t", "ALTER TABLE $db.t MODIFY SETTING always_fetch_merged_part = 1");
        run(1, "OPTIMIZE TABLE $db.t PARTITION 1 SETTINGS alter_sync = 0");

        assertThat(at(1, "restore $repo b --table $db.t --replace --partition 1 --from-shard 1")
                        .err())
                .contains("is due on this replica and does not run");

        assertThat(rows(1, "t")).hasSize(301).isEqualTo(rows(2, "t"));
    }

    @Test
    void aReplicaThatLagsIsWaitedFor() {
        createTable();
        run(1, "SYSTEM STOP FETCHES $db.t");
        run(2, "INSERT INTO $db.t VALUES (-2, 1)");
        at(2, "backup create $repo --name b --database $db --rows").exits(0);
        run(2, "INSERT INTO $db.t VALUES (-4, 1)");
        try (var proxy = proxyTo(1)) {
            proxy.from(3, "absolute_delay >", () -> run(1, "SYSTEM START FETCHES $db.t"));
            at(proxy.settings(), "restore $repo b --table $db.t --replace").exits(0);
        }
        assertThat(rows(2, "t")).hasSize(301).startsWith(-2L, 0L);

        run(1, "SYSTEM STOP FETCHES $db.t");
        run(2, "INSERT INTO $db.t VALUES (-6, 1)");
        try (var proxy = proxyTo(1)) {
            proxy.from(3, "absolute_delay >", () -> run(1, "SYSTEM START FETCHES $db.t"));
            assertThat(at(proxy.settings(), "backup create $repo --name c --database $db --rows --cluster grid --json")
                            .exits(0)
                            .json()
                            .path("rows")
                            .asLong())
                    .isEqualTo(602);
        }
    }

    @Test
    void aLostReplicaFetchesItsRowsAndAnotherShardsBackupIsRefused() {
        createTable();
        at(1, "backup create $repo --name b --database $db --rows").exits(0);
        run(2, "DROP DATABASE $db SYNC");
        startWriters(List.of(1));

        at(2, "restore $repo b --database $db").exits(0);
        assertThat(at(3, "restore $repo b --table $db.t --replace").exits(3).err())
                .contains("--from-shard 1");

        assertEachShardHas("t", n -> true);
    }

    @Test
    void aCopyGetsAKeeperPathOnEachShard() {
        createTable();
        backUp();

        at(2, "restore $repo b --table $db.t --as $db.copy --cluster grid").exits(0);

        assertEachShardHas("copy", n -> true);
        assertEachShardHas("t", n -> true);
    }

    @Test
    void aShardThatWasEmptyIsEmptiedInPlace() {
        createTable();
        run(3, "TRUNCATE TABLE $db.t");
        backUp();
        run(3, "INSERT INTO $db.t VALUES (1, 1)");

        at(1, "restore $repo b --table $db.t --replace --empty --cluster grid").exits(0);

        assertThat(rows(4, "t")).isEmpty();
        assertHas(2, "t", n -> true);
    }

    @Test
    void aTableWithAnotherDefinitionIsSwappedOnBothReplicas() {
        createTable();
        backUp();
        run(1, DELETE, "ALTER TABLE $db.t ON CLUSTER grid ADD COLUMN more UInt8");
        String restore = "restore $repo b --table $db.t --replace --from-shard 1 --accept-loss";
        assertThat(at(1, restore).exits(3).err()).contains("--on-cluster");

        at(1, restore + " --on-cluster pair").exits(0);
        run(2, "INSERT INTO $db.t VALUES (-2, 1)");
        assertThat(rows(2, "t")).hasSize(301);
        at(1, "undo").exits(0);

        assertThat(rows(2, "t")).isEqualTo(rows(1, "t")).hasSize(251).startsWith(-2L, 100L);
    }

    @Test
    void aHostThatDoesNotRunTheStatementIsNamed() {
        createTable();
        backUp();
        run(1, "DROP TABLE $db.all ON CLUSTER grid SYNC");
        try (var proxy = proxyTo(1)) {
            proxy.addTo("ON CLUSTER", "distributed_ddl_task_timeout=2");
            assertThat(at(proxy.settings(), "restore $repo b --table $db.all --on-cluster gap")
                            .exits(1)
                            .err())
                    .containsPattern(
                            "do not answer, and will run the statements when they are back: 127.0.0.1:\\d+\\.");
        }
    }

    @Test
    void aShardedReplicatedDatabaseKeepsEachShardsRows() {
        run(
                1,
                "CREATE DATABASE $db ON CLUSTER grid ENGINE = Replicated('/$db', '{shard}', '{replica}')",
                "CREATE TABLE $db.t " + COLUMNS + " ENGINE = ReplicatedMergeTree" + KEYS,
                "CREATE TABLE $db.all AS $db.t ENGINE = Distributed(grid, $db, t, n)");
        fill();
        backUp();
        run(1, DELETE.replace(" ON CLUSTER grid", ""));

        at(1, "restore $repo b --table $db.t --replace --from-shard 1").exits(0);
        assertHas(2, "t", n -> true);
        assertHas(4, "t", n -> n >= 100);
        at(1, "restore $repo b --table $db.t --replace --cluster grid").exits(0);
        assertEachShardHas("t", n -> true);

        run(1, "ALTER TABLE $db.t ADD COLUMN more UInt8");
        at(1, "restore $repo b --table $db.t --replace --cluster grid --accept-loss")
                .exits(3);
        at(1, "restore $repo b --table $db.t --replace --cluster grid --schema-only --empty --accept-loss")
                .exits(3);

        run(1, DROP);
        at(1, "restore $repo b --database $db --schema-only --on-cluster grid").exits(0);
        at(1, "restore $repo b --database $db --append --cluster grid").exits(0);
        assertEachShardHas("t", n -> true);
    }

    @Test
    void aReplicatedDatabaseOfOneShardIsRestoredThroughOneNode() {
        run(
                1,
                "CREATE DATABASE $db ON CLUSTER pair ENGINE = Replicated('/$db', '{shard}', '{replica}')",
                "CREATE TABLE $db.t " + COLUMNS + " ENGINE = ReplicatedMergeTree" + KEYS,
                "INSERT INTO $db.t SELECT 2 * number, number % 3 FROM numbers(300)");
        at(1, "backup create $repo --name b --database $db --rows").exits(0);
        run(1, "DROP TABLE $db.t SYNC");

        at(2, "restore $repo b --table $db.t").exits(0);
        assertHas(1, "t", n -> true);
        run(1, "ALTER TABLE $db.t ADD COLUMN more UInt8", "ALTER TABLE $db.t DROP PARTITION 1");
        at(1, "restore $repo b --table $db.t --replace --accept-loss").exits(0);
        assertHas(2, "t", n -> true);
        at(1, "undo").exits(0);

        assertThat(rows(2, "t")).hasSize(200);
    }

    @Test
    void stewardRestoresTheServersOwnBackup() {
        createTable();
        at(1, "server-side backup " + place() + " --database $db --on-cluster grid")
                .exits(0);
        String restore = "restore " + FullCluster.sharedFolder() + " $db ";
        run(1, DROP);

        at(1, restore + "--database $db --cluster grid").exits(0);
        assertEachShardHas("t", n -> true);
        at(3, restore + "--table $db.t --as $db.whole --merge-shards").exits(0);
        assertThat(rows(3, "whole")).hasSize(600).doesNotHaveDuplicates();
        run(1, DROP);
        at(1, restore + "--database $db --cluster pair").exits(0);
        assertThat(rows(2, "t")).hasSize(600).doesNotHaveDuplicates();
    }

    @Test
    void oneShardsRowsAreSpreadOverTwo() {
        run(
                1,
                "CREATE DATABASE $db ON CLUSTER pair",
                "CREATE TABLE $db.t ON CLUSTER pair " + COLUMNS
                        + " ENGINE = ReplicatedMergeTree('/$db/{shard}/t', '{replica}')" + KEYS,
                "CREATE TABLE $db.all ON CLUSTER pair AS $db.t ENGINE = Distributed(pair, $db, t, n)",
                "INSERT INTO $db.t SELECT number, number % 3 FROM numbers(600)");
        at(1, "backup create $repo --name b --database $db --rows --cluster pair")
                .exits(0);
        run(1, "DROP DATABASE $db ON CLUSTER pair SYNC");

        at(1, "restore $repo b --database $db --cluster grid").exits(0);

        assertEachShardHas("t", n -> true);
    }

    @Test
    void theServerRestoresItsOwnBackup() {
        createTable("ReplicatedMergeTree('/$db/{uuid}/{shard}', '{replica}')");
        at(1, "server-side backup " + place() + " --database $db --on-cluster grid")
                .exits(0);
        String restore = "server-side restore " + place() + " --on-cluster grid ";
        run(1, DROP);

        at(1, restore + "--database $db").exits(0);
        assertEachShardHas("t", n -> true);
        run(1, DELETE);
        at(1, restore + "--table $db.t --replace --accept-loss").exits(0);
        assertEachShardHas("t", n -> true);
        assertThat(at(1, "undo").exits(3).err()).contains("has looked only at this node");
        at(1, "undo --force").exits(0);
        assertEachShardHas("t", n -> n >= 100);
    }

    @Test
    void eachShardIsRepairedFromAnIncrementalBackup() {
        createTable();
        at(1, "backup create $repo --name a --database $db --incremental --cluster grid")
                .exits(0);
        at(4, "backup create $repo --name b --database $db --incremental --cluster grid")
                .exits(0);
        ALL.forEach(node -> at(node, "coverage $repo --database $db").exits(0));
        run(1, DELETE);
        startWriters(ALL);

        assertThat(at(2, "rows compare $repo b $db.t --json")
                        .exits(0)
                        .json()
                        .path("missing")
                        .asLong())
                .isEqualTo(50);
        at(2, "rows repair $repo b $db.t").exits(0);
        at(3, "rows repair $repo b $db.t").exits(0);
        at(3, "undo").exits(0);

        assertHas(1, "t", n -> true);
        assertHas(4, "t", n -> n >= 100);
    }

    @Test
    void stewardsOwnRoleBacksUpAndRestores() {
        createTable();
        for (int node : ALL) {
            at(node, "ingest role-script --for steward --database $db --role $db_role --user $db_user --run")
                    .exits(0);
            run(
                    node,
                    "ALTER USER $db_user IDENTIFIED BY 'on-loopback'",
                    new WorkDatabase(OnCluster.NONE)
                            .policies(database + "_user")
                            .get(0)
                            .text());
        }
        var user = new ConnectionSettings(
                "127.0.0.1", node(1).port(), false, database + "_user", new Secret("on-loopback"), database);
        environment.put("STEWARD_PASSWORD", "on-loopback");
        String nodes = " --cluster grid"
                + ALL.stream()
                        .map(node ->
                                " --shard " + (node + 1) / 2 + "=" + node(node).address())
                        .collect(joining());

        at(user, "backup create $repo --name b --database $db --rows" + nodes).exits(0);
        run(1, DELETE);
        assertThat(at(user, "restore $repo b --table $db.t --replace" + nodes)
                        .exits(3)
                        .err())
                .contains("the grant REMOTE");
        at(user, "restore $repo b --table $db.t --replace --accept-loss" + nodes)
                .exits(0);
        assertEachShardHas("t", n -> true);
        at(user, "undo").exits(0);
        assertEachShardHas("t", n -> n >= 100);
    }

    private String place() {
        return "File('" + FullCluster.sharedFolder().resolve(database) + "')";
    }

    private FaultyProxy proxyTo(int node) {
        try {
            return new FaultyProxy(node(node));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Runnable once(Runnable action) {
        var done = new AtomicBoolean();
        return () -> {
            if (!done.getAndSet(true)) {
                action.run();
            }
        };
    }

    @Test
    void undoGivesEveryNodeItsEarlierFunctionBack() {
        createTable();
        run(1, "CREATE FUNCTION $db ON CLUSTER grid AS x -> x + 1");
        try {
            at(1, "backup create $repo --name b --database $db").exits(0);
            run(1, "CREATE OR REPLACE FUNCTION $db ON CLUSTER grid AS x -> x + 2");
            at(1, "restore $repo b --replace --on-cluster grid").exits(0);
            assertThat(ask(4, "SELECT toString($db(0))")).containsExactly("1");

            at(1, "undo").exits(0);

            for (int node : ALL) {
                assertThat(ask(node, "SELECT toString($db(0))")).containsExactly("2");
            }
        } finally {
            run(1, "DROP FUNCTION $db ON CLUSTER grid");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Replicated('/$db', '{shard}', '{replica}') | ''              | ''
            Atomic                                     | ON CLUSTER pair | --on-cluster pair
            """)
    void everyReplicaFeedsItsViewsAlthoughTheOldTableWasRenamed(String engine, String everywhere, String option) {
        run(
                1,
                "CREATE DATABASE $db ON CLUSTER pair ENGINE = " + engine,
                "CREATE TABLE $db.source " + everywhere + " (n Int64) ENGINE = Null",
                "CREATE TABLE $db.seen " + everywhere + " (n Int64) ENGINE = Memory",
                "CREATE MATERIALIZED VIEW $db.mv " + everywhere + " TO $db.seen AS SELECT n FROM $db.source");
        at(1, "backup create $repo --name b --database $db").exits(0);
        run(1, "RENAME TABLE $db.source TO $db.broken " + everywhere);

        at(1, ("restore $repo b --table $db.source " + option).strip()).exits(0);

        for (int node : new int[] {1, 2}) {
            run(node, "INSERT INTO $db.source VALUES (7)");
            assertThat(ask(node, "SELECT toString(n) FROM $db.seen")).containsExactly("7");
        }
    }
}
