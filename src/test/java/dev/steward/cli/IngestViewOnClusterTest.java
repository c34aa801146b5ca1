package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestCluster;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Only the connected node copies the rows of an append table. The engine cannot run ON CLUSTER, so these are plans. */
class IngestViewOnClusterTest extends ClusterCase {
    private static final String APPEND =
            "CREATE TABLE $db.t (id UInt8, _peerdb_version UInt8) ENGINE = MergeTree ORDER BY id";
    private static final String VIEW = "ingest view $db.t --dry-run";

    @Test
    void aTableThatIsNotReplicatedGetsItsViewNodeByNode() {
        run(first, APPEND);

        for (String cluster : new String[] {"two", "pair"}) {
            assertThat(at(first, VIEW + " --on-cluster " + cluster).exits(3).err())
                    .contains("every node of cluster " + cluster, "Connect to each node")
                    .doesNotContain("--on-cluster");
        }
        at(first, VIEW).exits(0);
    }

    @Test
    void aReplicatedTableGetsItsViewShardByShard() throws IOException {
        run(first, APPEND, "DETACH TABLE $db.t", "ATTACH TABLE $db.t AS REPLICATED");

        assertThat(at(first, VIEW + " --on-cluster two").exits(3).err())
                .contains("every node of cluster two", "and no other shard");
        assertThat(at(first, VIEW).exits(3).err()).contains("and no other shard");
        Result planned = at(first, VIEW + " --on-cluster pair --json");
        assertThat(planned.exits(0).json().findValuesAsText("sql"))
                .map(sql -> scratch.column("SELECT formatQuerySingleLine(?) AS v", sql)
                        .get(0))
                .filteredOn(sql -> sql.startsWith("CREATE"))
                .hasSize(3)
                .allMatch(sql -> sql.contains("ON CLUSTER pair"));
        try (var proxy = new FaultyProxy(first.settings())) {
            proxy.rewrite("system.replicas", "(SELECT * REPLACE (3 AS total_replicas) FROM system.replicas)");

            assertThat(at(proxy.settings(), VIEW + " --on-cluster pair")
                            .exits(3)
                            .err())
                    .contains("would miss the rows");
        }
    }

    @Test
    void aShardedReplicatedDatabaseCannotHoldTheView() throws IOException {
        String other = database;
        database = TestCluster.POSED_DATABASE;
        try (var proxy = new FaultyProxy(first.settings())) {
            run(first, "CREATE DATABASE $db", APPEND);
            proxy.rewrite(
                    "system.databases",
                    "(SELECT * REPLACE (if(name = '" + database
                            + "', 'Replicated', engine) AS engine) FROM system.databases)");

            assertThat(at(proxy.settings(), VIEW).exits(3).err())
                    .contains("every node of the Replicated database", "a database that is not Replicated");
            at(proxy.settings(), VIEW + " --as " + other + ".v").exits(0);
        } finally {
            run(first, "DROP DATABASE IF EXISTS $db SYNC");
            database = other;
        }
    }

    @Test
    void anUpsertTableNeedsNoCopySoItsViewMayGoToEveryShard() {
        run(first, APPEND.replace("MergeTree", "ReplacingMergeTree"));

        assertThat(at(first, VIEW + " --on-cluster two").exits(0).out()).contains("ON CLUSTER `two`");
    }
}
