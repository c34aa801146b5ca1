package dev.steward.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.FaultyProxy;
import dev.steward.testing.NativeCluster;
import dev.steward.testing.TestCluster;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterRestoreTest extends ClusterCase {
    @Test
    void eachShardGetsItsOwnRowsAndOneUndoTakesAllBack() throws IOException {
        createOrders("n");
        List<Long> saved = rows(second, "t");
        backUpCluster("b", "--rows").exits(0);
        onBoth("TRUNCATE TABLE $db.t", "INSERT INTO $db.t VALUES (500, 'wrong')");

        List<Long> late;
        try (var proxy = new FaultyProxy(second.settings())) {
            var inserted = new CopyOnWriteArrayList<Long>();
            proxy.before("FORMAT Native", () -> {
                long n = 1000L + new Random().nextInt(1_000_000_000);
                run(second, "INSERT INTO $db.t VALUES (" + n + ", 'late')");
                inserted.add(n);
            });
            String nodes = " --cluster two --shard 2=" + proxy.settings().address();
            assertThat(at(first, "restore $repo b --database $db" + nodes)
                            .exits(3)
                            .err())
                    .contains("--replace");
            assertThat(at(first, "restore $repo b --database $db --replace --dry-run" + nodes)
                            .exits(0)
                            .out())
                    .contains("(shard 1)", "(shard 2)")
                    .doesNotContain("ON CLUSTER");
            at(first, "restore $repo b --database $db --replace" + nodes).exits(0);
            late = inserted.stream().sorted().toList();

            assertThat(late).isNotEmpty();
            assertThat(rows(second, "t"))
                    .isEqualTo(Stream.concat(saved.stream(), late.stream()).toList());
            assertThat(rows(first, "t")).hasSize(50);
            assertThat(at(first, "journal --json").json()).hasSize(1);
            assertThat(at(first, "aside list --json" + nodes).exits(0).json().findValuesAsText("node"))
                    .containsExactly("shard 1", "shard 2");

            at(second, "undo").exits(0);
        }
        assertThat(rows(first, "t")).containsExactly(500L);
        assertThat(rows(second, "t"))
                .isEqualTo(Stream.concat(Stream.of(500L), late.stream()).toList());
        assertThat(at(first, "journal").out()).contains("undone");
        at(first, "undo").exits(3);

        List<String> aside = at(first, "aside list --json --cluster two").json().findValuesAsText("table");
        at(
                        first,
                        "aside purge --cluster two "
                                + aside.stream()
                                        .map(table -> "_steward." + table)
                                        .collect(joining(" ")))
                .exits(0);
        assertThat(at(first, "aside list --json --cluster two").json()).isEmpty();
    }

    @Test
    void aPlainUndoFindsAChangeThatOnlyAnotherShardGot() {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);
        run(second, "DROP TABLE $db.t SYNC");

        at(first, "restore $repo b --table $db.t --cluster two").exits(0);
        assertThat(at(first, "restore $repo b --table $db.t --cluster two --json")
                        .exits(0)
                        .json()
                        .path("applied")
                        .asBoolean())
                .isFalse();
        at(first, "undo").exits(0);

        assertThat(rows(first, "t")).hasSize(50);
        assertThat(ask(second, "SELECT name FROM system.tables WHERE database = '$db'"))
                .isEqualTo("('all')");
    }

    @Test
    void noShardIsChangedIfOneCannotLoadItsRows() throws IOException {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);
        onBoth("TRUNCATE TABLE $db.t");

        try (var proxy = new FaultyProxy(second.settings())) {
            proxy.addTo("FORMAT Native", "readonly=1");
            at(
                            first,
                            "restore $repo b --table $db.t --replace --cluster two --shard 2="
                                    + proxy.settings().address())
                    .exits(1);
        }
        assertThat(ask(first, "SELECT count() FROM $db.all")).isEqualTo("(0)");
        assertThat(at(first, "restore $repo b --table $db.t --replace --cluster two --shard 2=127.0.0.1:1")
                        .exits(3)
                        .err())
                .contains("every node is needed");
    }

    /** The server's own Distributed table is the judge of where each row belongs. */
    @ParameterizedTest
    @ValueSource(strings = {"n", "toInt8(n)", "toInt64(n)", "cityHash64(note, n)"})
    void aLargerClusterGetsItsRowsByTheShardingKey(String key) {
        createOrders(key);
        backUpCluster("b", "--rows").exits(0);
        TestCluster.nodes().forEach(node -> run(node, "DROP DATABASE $db SYNC"));

        assertThat(at(first, "restore $repo b --database $db --cluster three")
                        .exits(0)
                        .err())
                .contains("now name three");

        List<List<Long>> restored =
                TestCluster.nodes().stream().map(node -> rows(node, "t")).toList();
        TestCluster.nodes().forEach(node -> run(node, "TRUNCATE TABLE $db.t"));
        run(third, "INSERT INTO $db.all SELECT number - 50, 'saved' FROM numbers(100)");
        assertThat(restored)
                .isEqualTo(TestCluster.nodes().stream()
                        .map(node -> rows(node, "t"))
                        .toList())
                .noneMatch(List::isEmpty);
    }

    @Test
    void aRandomKeyKeepsEveryRowOnceAndTheVersionsOfARowTogether() {
        onBoth(
                "CREATE TABLE $db.t (n Int32, v UInt8) ENGINE = ReplacingMergeTree ORDER BY n",
                "SYSTEM STOP MERGES $db.t",
                "CREATE TABLE $db.all AS $db.t ENGINE = Distributed(two, $db, t, rand())");
        run(
                first,
                "INSERT INTO $db.t SELECT number, 1 FROM numbers(60)",
                "INSERT INTO $db.t SELECT number, 2 FROM numbers(60)");
        run(second, "INSERT INTO $db.t SELECT 60 + number, 2 FROM numbers(40)");
        backUpCluster("b", "--rows").exits(0);
        TestCluster.nodes().forEach(node -> run(node, "DROP DATABASE $db SYNC"));

        at(first, "restore $repo b --database $db --cluster three").exits(0);

        assertThat(ask(first, "SELECT count(), uniqExact(n), min(v), uniqExact(_shard_num) FROM $db.all FINAL"))
                .isEqualTo("(100,100,2,3)");
    }

    @Test
    void shardsThatDisagreeOnTheKeyChangeNothing() {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);
        TestCluster.nodes().forEach(node -> run(node, "DROP DATABASE $db SYNC", "CREATE DATABASE $db"));
        run(
                first,
                "CREATE TABLE $db.live (n Int32, note String) ENGINE = Distributed(three, $db, t, cityHash64(n, tcpPort()))");

        assertThat(at(first, "restore $repo b --table $db.t --cluster three")
                        .exits(1)
                        .err())
                .contains("The shards do not agree");

        assertThat(TestCluster.nodes())
                .allSatisfy(node -> assertThat(
                                ask(node, "SELECT 1 FROM system.tables WHERE database = '$db' AND name = 't'"))
                        .isEmpty());
    }

    @Test
    void rowsAreNotSpreadWithoutAKeyOrFromOneShardsBackup() {
        createOrders("n");
        onBoth("DROP TABLE $db.all");
        backUpCluster("b", "--rows").exits(0);
        at(first, "backup create $repo --name one --database $db --rows").exits(0);

        assertThat(at(first, "restore $repo b --table $db.t --replace --cluster three")
                        .exits(3)
                        .err())
                .contains("No Distributed table writes into it");
        assertThat(at(first, "restore $repo one --table $db.t --replace --accept-loss --cluster two")
                        .exits(3)
                        .err())
                .contains("is of one shard");
    }

    @Test
    void everyReplicaOfAPlainTableGetsItsShardsRows() {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);

        at(first, "restore $repo b --table $db.t --as $db.copy --cluster pair").exits(0);

        assertThat(rows(first, "copy")).hasSize(100).isEqualTo(rows(third, "copy"));
    }

    @Test
    void aPartitionIsRestoredOnTheShardsThatHadIt() {
        createOrders("abs(n) % 3");
        backUpCluster("b", "--rows").exits(0);
        run(second, "ALTER TABLE $db.t DROP PARTITION 1");

        assertThat(at(first, "restore $repo b --table $db.t --partition 1 --replace --cluster two")
                        .exits(0)
                        .err())
                .contains("shard 1 is left as it is");

        assertThat(ask(first, "SELECT count() FROM $db.all")).isEqualTo("(100)");
    }

    @Test
    void oneServerTakesAllShardsOrOneOnlyWhenTold() {
        createOrders("n");
        backUpCluster("b", "--rows").exits(0);

        assertThat(at(third, "restore $repo b --table $db.t").exits(3).err())
                .contains("--cluster NAME", "--merge-shards", "--from-shard N");
        at(third, "restore $repo b --table $db.t --merge-shards").exits(0);
        assertThat(rows(third, "t")).hasSize(100);
        at(third, "restore $repo b --table $db.t --from-shard 2 --replace").exits(0);
        assertThat(rows(third, "t")).isEqualTo(rows(second, "t"));
    }

    /** The engine cannot run BACKUP ON CLUSTER, so the backups of the nodes are joined as it would lay them out. */
    @Test
    void aBackupOfTheServersOwnRestoresInTheSameWays() throws IOException {
        createOrders("n");
        List<Long> saved = rows(second, "t");
        NativeCluster.backUp(List.of(first, second), database, repository().resolve("native"));
        TestCluster.nodes().forEach(node -> run(node, "DROP DATABASE $db SYNC"));

        at(first, "restore $repo native --database $db --cluster two").exits(0);
        assertThat(rows(second, "t")).isEqualTo(saved);

        at(first, "restore $repo native --table $db.t --replace --cluster three")
                .exits(0);
        assertThat(TestCluster.nodes().stream().flatMap(node -> rows(node, "t").stream()))
                .hasSize(100)
                .doesNotHaveDuplicates();
        assertThat(rows(third, "t")).isNotEmpty();
    }

    @Test
    void rowsInAPartitionThatAShardLackedAtTheBackupDoNotStayUnasked() {
        createOrders("n");
        run(second, "ALTER TABLE $db.t DROP PARTITION 1");
        backUpCluster("b", "--rows").exits(0);
        run(first, "INSERT INTO $db.t VALUES (100, 'wrong')");
        run(second, "INSERT INTO $db.t VALUES (103, 'wrong')");
        String restore = "restore $repo b --table $db.t --cluster two --replace --partition 1";

        for (String more : List.of("", " --partition 2")) {
            assertThat(at(first, restore + more).exits(3).err()).contains("Shard 2 has rows in partition 1 ");
        }
        at(first, restore + " --accept-loss").exits(0);

        assertThat(rows(first, "t")).doesNotContain(100L);
        assertThat(rows(second, "t")).contains(103L);
    }

    @Test
    void rowsAreSpreadOnlyOnceTheDictionaryOfADefaultIsThere() {
        onBoth("CREATE DICTIONARY $db.d (n UInt64, v UInt8) PRIMARY KEY n SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0)");
        createOrders("n");
        onBoth("ALTER TABLE $db.t ADD COLUMN v UInt8 DEFAULT dictGet('$db.d', 'v', toUInt64(1))");
        backUpCluster("b", "--rows").exits(0);
        TestCluster.nodes().forEach(node -> run(node, "DROP DATABASE $db SYNC"));

        assertThat(at(first, "restore $repo b --database $db --cluster three")
                        .exits(3)
                        .err())
                .contains("First restore what the table needs");

        at(first, "restore $repo b --table $db.d --cluster three").exits(0);
        at(first, "restore $repo b --database $db --cluster three").exits(0);
        assertThat(ask(first, "SELECT count() FROM $db.all")).isEqualTo("(100)");
    }
}
