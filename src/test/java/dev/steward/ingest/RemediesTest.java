package dev.steward.ingest;

import static dev.steward.testing.Remedies.offering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.ingest.health.RowCounts;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.remedy.CurrentRows;
import dev.steward.ingest.remedy.MergePlanner;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.journal.Plan;
import dev.steward.meltano.StateTables;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RemediesTest extends IngestCase {

    @Test
    void noMergeRemovesDuplicatesThatSpanPartitions() {
        sql(
                "CREATE TABLE $db.t (id UInt8, month UInt8, v UInt8) ENGINE = ReplacingMergeTree(v) PARTITION BY month ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1, 1), (1, 2, 2)",
                "OPTIMIZE TABLE $db.t FINAL");

        assertThat(scan("t").total()).isEqualTo(new RowCounts(2, 0, 1, 0, 1));
        assertThat(merging().isEmpty()).isTrue();
        assertThat(words(merging().notes())).contains("Duplicates that span partitions stay: 1");
        apply(viewing());
        assertThat(
                        values(
                                "SELECT count() AS v FROM $db.t FINAL SETTINGS do_not_merge_across_partitions_select_final = 1"))
                .containsExactly("2");
        assertThat(
                        values(
                                "SELECT count() AS v FROM $db.t_current SETTINGS do_not_merge_across_partitions_select_final = 1"))
                .containsExactly("1");
    }

    @Test
    void tombstonesStayAndReviveNothing() {
        sql(
                "CREATE TABLE $db.t (id UInt8, v UInt8, gone UInt8) ENGINE = ReplacingMergeTree(v, gone) ORDER BY id",
                "INSERT INTO $db.t SETTINGS optimize_on_insert = 0 VALUES (1, 1, 0), (1, 2, 1)");
        Plan plan = merging();

        apply(plan);

        assertThat(plan.script()).doesNotContain("DELETE", "CLEANUP");
        assertThat(words(plan.notes())).contains("Tombstones stay");
        assertThat(scan("t").total()).isEqualTo(new RowCounts(1, 0, 0, 1, 0));
        assertThat(values("SELECT count() AS v FROM $db.t FINAL")).containsExactly("0");
    }

    @Test
    void duplicatesInOnePartAreFoundAndAMergeThatDidNothingIsNoSuccess() throws IOException {
        sql(
                "CREATE TABLE $db.t (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id",
                "INSERT INTO $db.t SETTINGS optimize_on_insert = 0 VALUES (1), (1)");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.swallowOnce("OPTIMIZE TABLE");

            assertThatThrownBy(() -> workbench.plans().apply(merging(), scratch.connect(proxy.settings()), job))
                    .hasMessageContaining("had no effect");
        }
        assertThat(merging().script()).contains("optimize_throw_if_noop = 1");
        assertThat(MergePlanner.outcomeOf(apply(merging()))).endsWith("1 before, 0 after.");
    }

    @Test
    void mergesByPartitionBesideAWriter() throws IOException {
        streamkap();
        Plan first = MergePlanner.plan(name("t"), List.of("1"), ScanLimits.DEFAULT, scratch.server(), job);
        assertThat(words(first.notes())).contains("A merge cannot be undone", "2 older versions", "of disk is free");
        assertThat(first.confirmation()).isEqualTo(db + ".t");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.hold("OPTIMIZE TABLE");
            proxy.before("system.merges", proxy::release);
            proxy.before("_steward_winner", () -> sql("INSERT INTO $db.t VALUES (1, 1, 'late', 0, 9000, 9000)"));

            assertThat(MergePlanner.outcomeOf(workbench.plans().apply(first, scratch.connect(proxy.settings()), job)))
                    .endsWith("2 before, 0 after.");
        }
        assertThat(scan("t").partitions())
                .extracting(share -> share.counts().waiting())
                .containsExactly(1L, 1L);
        assertThatThrownBy(() -> workbench.undo().plan(null, true, scratch.server(), job))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cannot be undone");
    }

    @Test
    void refusesAMergeThatIsStaleUselessOrRuinous() {
        streamkap();
        Plan plan = merging();
        assertThatThrownBy(() -> MergePlanner.plan(name("t"), List.of("7"), ScanLimits.DEFAULT, scratch.server(), job))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("Its partition IDs are 1, 2");

        StateTables meltano = scratch.meltano();
        for (TableName table : List.of(meltano.states(), meltano.locks())) {
            assertThat(CdcTables.all(scratch.session()))
                    .extracting(CdcTable::name)
                    .doesNotContain(table);

            assertThatThrownBy(() -> MergePlanner.plan(table, List.of(), ScanLimits.DEFAULT, scratch.server(), job))
                    .hasMessageContaining("is Meltano's");
        }

        sql(
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t (id UInt8, _peerdb_version UInt8) ENGINE = MergeTree ORDER BY id");
        assertThatThrownBy(() -> apply(plan)).isInstanceOf(Refusal.class).hasMessageContaining("has changed since");
        assertThatThrownBy(this::merging).isInstanceOf(Refusal.class).hasMessageContaining("append table");

        sql(
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t (id UInt8) ENGINE = ReplacingMergeTree ORDER BY tuple() SETTINGS allow_suspicious_primary_key = 1");
        assertThatThrownBy(this::merging).isInstanceOf(Refusal.class).hasMessageContaining("one row of each partition");
        assertThatThrownBy(this::viewing).isInstanceOf(Refusal.class).hasMessageContaining("ORDER BY tuple()");
    }

    @Test
    void theViewHidesTombstonesThatFinalShowsAndIsUndoneByItsUuid() {
        sql(
                "CREATE TABLE $db.t (id UInt8, _peerdb_is_deleted Int8, _peerdb_version Int64) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY id"
                        + NO_MERGES,
                "INSERT INTO $db.t VALUES (1, 0, 1), (2, 0, 1)",
                "INSERT INTO $db.t VALUES (1, 1, 2)");

        apply(viewing());

        assertThat(values("SELECT id AS v FROM $db.t_current")).containsExactly("2");
        assertThatThrownBy(this::viewing).isInstanceOf(Refusal.class).hasMessageContaining("already exists");
        sql(
                "RENAME TABLE $db.t_current TO $db.renamed",
                "CREATE VIEW $db.t_current AS SELECT 1",
                "CREATE VIEW $db.report AS SELECT * FROM $db.renamed");
        assertThatThrownBy(() -> workbench.undo().plan(null, false, scratch.server(), job))
                .hasMessageContaining("report depends on an object that this undo removes");
        apply(workbench.undo().plan(null, true, scratch.server(), job));
        assertThat(scratch.tablesIn(db)).containsExactly("report", "t", "t_current");
    }

    @Test
    void anAppendTableGetsAFilledMaterializedViewThatMissesNoInsert() throws IOException {
        sql(
                "CREATE TABLE $db.t (`order id` Nullable(UInt8), status Enum('new?' = 1, 'paid' = 2), tags Array(Tuple(k String)), __deleted Bool, _streamkap_ts_ms Int64, twice Int64 MATERIALIZED 2 * _streamkap_ts_ms) ENGINE = MergeTree ORDER BY tuple()",
                "INSERT INTO $db.t VALUES (1, 1, [], 0, 1), (1, 2, [('x')], 0, 2), (1, 2, [('x')], 0, 2), (2, 1, [], 0, 1), (2, 1, [], 1, 1), (3, 1, [], 0, 1)");
        assertThatThrownBy(this::viewing).is(offering(Action.SOURCE_KEY));
        assertThatThrownBy(() -> viewing("order"))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("has no column order");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.before("CREATE MATERIALIZED VIEW", () -> sql("INSERT INTO $db.t VALUES (4, 1, [], 0, 3)"));
            proxy.before("max_insert_threads", () -> sql("INSERT INTO $db.t VALUES (5, 1, [], 0, 3)"));
            workbench.plans().apply(viewing("order id"), scratch.connect(proxy.settings()), job);
        }
        sql("INSERT INTO $db.t VALUES (3, 1, [], 1, 4), (1, 1, [], 0, 1)");

        assertThat(values("SELECT (`order id`, status, twice) AS v FROM $db.t_current ORDER BY 1"))
                .containsExactly("(1,'paid',4)", "(4,'new?',6)", "(5,'new?',6)");

        apply(workbench.undo().plan(null, false, scratch.server(), job));
        sql("INSERT INTO $db.t VALUES (6, 1, [], 0, 5)");
        assertThat(scratch.tablesIn(db)).containsExactly("t");
        assertThat(AsideTable.all(workbench.journal().read(), scratch.session()))
                .extracting(AsideTable::formerName)
                .containsExactly(name("t_current_rows"));
    }

    @Test
    void aFillingThatIsLostLeavesNoView() throws IOException {
        sql(
                "CREATE TABLE $db.t (id UInt8, _peerdb_version UInt8) ENGINE = MergeTree ORDER BY id % 5",
                "INSERT INTO $db.t VALUES (1, 1)");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.swallowOnce("max_insert_threads");

            assertThatThrownBy(() -> workbench.plans().apply(viewing(), scratch.connect(proxy.settings()), job))
                    .hasMessageContaining("lacks keys")
                    .hasMessageContaining("Undo this entry");
        }
        assertThat(scratch.tablesIn(db)).doesNotContain("t_current");
        apply(workbench.undo().plan(null, false, scratch.server(), job));
        apply(viewing());
        assertThat(values("SELECT id AS v FROM $db.t_current")).containsExactly("1");
    }

    private Plan merging() {
        return MergePlanner.plan(name("t"), List.of(), ScanLimits.DEFAULT, scratch.server(), job);
    }

    private Plan viewing(String... key) {
        return CurrentRows.plan(
                name("t"),
                new CurrentRows.Request(name("t_current"), List.of(key), OnCluster.NONE),
                scratch.server(),
                job);
    }
}
