package dev.steward.ingest;

import static dev.steward.testing.Remedies.offering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.ingest.remedy.CurrentRows;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.sql.OnCluster;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Layouts in which a view could show other rows than the source has. */
class CurrentRowsTest extends IngestCase {

    @Test
    void aFilterOnThePartitionRevivesNothingOnOlderServers() {
        sql(
                "CREATE TABLE $db.t (id UInt8, region LowCardinality(String), v UInt8, gone UInt8, bucket UInt8 MATERIALIZED id % 2) ENGINE = ReplacingMergeTree(v, gone) PARTITION BY (region, bucket, gone) ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 'eu', 1, 0), (1, 'us', 2, 0), (2, 'eu', 1, 0), (2, 'us', 2, 1), (3, 'eu', 1, 0)");
        apply(viewing());

        String query = "SELECT id AS v FROM %s WHERE region = 'eu' ORDER BY id SETTINGS compatibility = '25.3'";
        assertThat(values(query.formatted("(SELECT id, region FROM $db.t FINAL)")))
                .containsExactly("1", "2", "3");
        assertThat(values(query.formatted("$db.t_current"))).containsExactly("3");
        assertThat(
                        values(
                                "SELECT type AS v FROM system.columns WHERE database = '$db' AND table = 't_current' ORDER BY position"))
                .containsExactly("UInt8", "LowCardinality(String)", "UInt8", "UInt8");
    }

    /** ClickHouse 23 leaves out the brackets around a single replacement, and cannot read one that begins with a tuple. */
    @Test
    void aSingleReplacedColumnBeginsWithAFunction() {
        sql(
                "CREATE TABLE $db.t (id UInt8, month UInt8, v UInt8) ENGINE = ReplacingMergeTree(v) PARTITION BY month ORDER BY id");
        apply(viewing());

        assertThat(values("SELECT as_select AS v FROM system.tables WHERE database = '$db' AND name = 't_current'")
                        .get(0))
                .containsPattern("REPLACE \\(*(tupleElement\\()?materialize\\(");
    }

    @ParameterizedTest
    @ValueSource(strings = {"_streamkap_ts_ms", "id, toDate(_streamkap_ts_ms)"})
    void aSortingKeyWithTheWritersTimeIsNotTakenForTheSources(String sorting) {
        sql(
                "CREATE TABLE $db.t (id UInt8, _streamkap_ts_ms Int64, __deleted Bool) ENGINE = MergeTree ORDER BY ("
                        + sorting + ")",
                "INSERT INTO $db.t VALUES (1, 1, 0), (2, 1, 0), (3, 1, 0), (1, 2, 1)");

        assertThat(words(scan("t").notes())).contains("it is not the source's key");
        assertThatThrownBy(this::viewing).isInstanceOf(Refusal.class).is(offering(Action.SOURCE_KEY));
        apply(viewing("id", "id"));
        assertThat(values("SELECT id AS v FROM $db.t_current ORDER BY id")).containsExactly("2", "3");
    }

    @Test
    void anUpsertTableSortedByItsVersionIsNotCalledClean() {
        sql(
                "CREATE TABLE $db.t (id UInt8, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY (id, v)",
                "CREATE TABLE $db.sound (id UInt8, _streamkap_partition UInt8, _streamkap_ts_ms Int64) ENGINE = ReplacingMergeTree(_streamkap_ts_ms) ORDER BY (_streamkap_partition, id)");

        assertThat(table("t").notes()).anyMatch(Note::isWarning);
        assertThat(words(viewing().notes())).contains("several versions");
        assertThat(table("sound").notes()).noneMatch(Note::isWarning);
    }

    @Test
    void aLateRepeatLosesToANullableVersionToo() {
        sql(
                "CREATE TABLE $db.t (id UInt8, s String, _streamkap_ts_ms Nullable(Int64), __deleted Bool) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 'new', 2, 1), (2, 'new', 2, 0)",
                "INSERT INTO $db.t VALUES (1, 'old', 1, 0), (2, 'old', 1, 0)");
        Plan plan = viewing();
        apply(plan);
        sql("INSERT INTO $db.t VALUES (2, 'untimed', NULL, 0), (3, 'only', NULL, 0)");

        assertThat(words(plan.notes())).contains("assumes that the sorting key is the source's key");
        assertThat(values("SELECT tuple(*) AS v FROM $db.t_current ORDER BY id"))
                .containsExactly("(2,'new',2,false)", "(3,'only',NULL,false)");
    }

    /** The first table has no version column. In the others, all versions are equal. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "_airbyte_emitted_at DateTime64(3)",
                "_airbyte_extracted_at DateTime64(3)",
                "_peerdb_version UInt64",
                "_peerdb_version Nullable(Date)"
            })
    void aRowThatArrivesDuringTheFillWinsATie(String column) throws IOException {
        sql(
                "CREATE TABLE $db.t (id UInt8, s String, " + column + ") ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t (id, s) VALUES (1, 'old'), (2, 'old')");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            // The fill reads the table as it was when it began, and writes after the new row has passed the feed.
            proxy.before("max_insert_threads", () -> sql("INSERT INTO $db.t (id, s) VALUES (1, 'new')"));
            proxy.rewrite("\nSETTINGS max_threads = 1", " WHERE s = 'old'\nSETTINGS max_threads = 1");
            workbench.plans().apply(viewing(), scratch.connect(proxy.settings()), job);
        }

        assertThat(values("SELECT s AS v FROM $db.t_current ORDER BY id")).containsExactly("new", "old");
        assertThat(scan("t_current_rows").total().tombstones()).isZero();
        sql("OPTIMIZE TABLE $db.t_current_rows FINAL");
        assertThat(values("SELECT s AS v FROM $db.t_current_rows ORDER BY id")).containsExactly("new", "old");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DateTime64(3) | '2026-01-01 00:00:00.001' | '2026-01-01 00:00:00.002'
            UInt64        | 9223372036854775807       | 18446744073709551615
            Int64         | -1                        | 0
            DateTime      | '2026-01-01 00:00:00'     | '2026-01-01 00:00:01'
            Date32        | '1960-01-01'              | '2026-01-01'
            """)
    void anOlderVersionFromTheFeedLosesToTheFill(String type, String older, String newer) {
        sql(
                "CREATE TABLE $db.t (id UInt8, s String, _peerdb_version " + type + ") ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 'new', " + newer + ")");
        apply(viewing());
        sql("INSERT INTO $db.t VALUES (1, 'old', " + older + ")");

        assertThat(values("SELECT s AS v FROM $db.t_current")).containsExactly("new");
    }

    @Test
    void aFillingThatBrokeOffAfterEveryKeyIsNoSuccess() throws IOException {
        sql(
                "CREATE TABLE $db.t (id UInt8, _streamkap_ts_ms Int64) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1), (1, 2)");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.before("INSERT INTO", () -> sql("INSERT INTO $db.t_current_rows (id) VALUES (1)"));
            proxy.addTo("INSERT INTO", "max_rows_to_read=1");

            assertThatThrownBy(() -> workbench.plans().apply(viewing(), scratch.connect(proxy.settings()), job))
                    .hasMessageContaining("allows one query to read")
                    .hasMessageContaining("may lack rows");
        }
        assertThat(scratch.tablesIn(db)).doesNotContain("t_current");
    }

    private Plan viewing(String... key) {
        return CurrentRows.plan(
                name("t"),
                new CurrentRows.Request(name("t_current"), List.of(key), OnCluster.NONE),
                scratch.server(),
                job);
    }
}
