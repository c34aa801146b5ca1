package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.steward.backup.BackupResult;
import dev.steward.clickhouse.Server;
import dev.steward.extract.Preview;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.rows.RowCheck;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import dev.steward.testing.Bystander;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rows come back as they were stored. */
class ExactRowsTest extends RowCase {
    @Test
    void everyEngineThatStoresRowsComesBackAndNoOtherIsRead() throws IOException {
        List<String> engines = List.of(
                "MergeTree PARTITION BY id % 3 ORDER BY id",
                "ReplacingMergeTree ORDER BY id",
                "SummingMergeTree ORDER BY id",
                "CollapsingMergeTree(n) ORDER BY id",
                "Log",
                "TinyLog",
                "StripeLog",
                "Memory",
                "Join(ANY, LEFT, id)",
                "File(CSV)",
                "EmbeddedRocksDB PRIMARY KEY id");
        IntStream.range(0, engines.size())
                .forEach(n -> run(
                        "CREATE TABLE $db.t" + n + " (id UInt64, n Int8) ENGINE = " + engines.get(n),
                        "INSERT INTO $db.t" + n + " SELECT number, 1 FROM numbers(10)"));
        try (var outside = new Bystander()) {
            run(
                    "CREATE TABLE $db.feed (id UInt64, n Int8) ENGINE = Null",
                    "CREATE MATERIALIZED VIEW $db.t11 ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id AS SELECT * FROM $db.feed",
                    "CREATE MATERIALIZED VIEW $db.t12 ENGINE = Log AS SELECT * FROM $db.feed",
                    "INSERT INTO $db.feed SELECT number, 1 FROM numbers(10)",
                    "CREATE TABLE $db.empty (id UInt64) ENGINE = MergeTree ORDER BY id",
                    "CREATE TABLE $db.members (id UInt64) ENGINE = Set",
                    "CREATE TABLE $db.remote (id UInt64) ENGINE = URL('" + outside.url() + "', CSV)",
                    "CREATE TABLE $db.queue (id UInt64) ENGINE = Kafka('" + outside.address()
                            + "', 'orders', 'group', 'CSV')");

            BackupResult result = backUpRows();

            assertThat(result.rows()).isEqualTo(130);
            assertThat(result.requireComplete().warnings()).isEmpty();
            assertThat(saved("empty").areSaved()).isTrue();
            assertThat(saved("queue").whyNone()).contains("would take its messages");
            assertThat(saved("remote").whyNone()).contains("no rows of its own");
            assertThat(outside.visits()).isZero();
        }
        assertThat(restoringAll().isEmpty()).isTrue();
        run("DROP DATABASE $db SYNC");

        apply(restoringAll(), server);

        IntStream.range(0, 13)
                .forEach(n -> assertThat(value("SELECT count(), sum(id), sum(n) FROM $db.t" + n))
                        .as("t" + n)
                        .isEqualTo("(10,45,10)"));
        assertThat(aside()).isEmpty();
        assertThat(restoringAll().isEmpty()).isTrue();
        apply(undo(server, false), server);
        assertThat(scratch.tablesIn(database)).isEmpty();
    }

    @Test
    void everyKindOfColumnIsIntact() {
        run("""
                CREATE TABLE $db.t (id UInt8, raw String EPHEMERAL, len UInt64 MATERIALIZED length(raw), twice UInt16 ALIAS id * 2, r UInt32 DEFAULT rand(),
                    u AggregateFunction(uniqExact, UInt64), m AggregateFunction(sumMap, Array(UInt8), Array(UInt8)), j JSON(a.b UInt32), d Dynamic,
                    v Variant(String, UInt8), l LowCardinality(Nullable(String)), a Array(Nullable(Int8)), p Map(String, Tuple(x Nullable(Float32), y IPv6)),
                    `odd, name` DateTime64(3, 'Asia/Tokyo'), z DateTime('Pacific/Auckland'), n Nested(k UInt8, w String), e Enum8('(' = 1), big Decimal(60, 4), g Point, f Float64, bytes String, nil Nullable(UUID)
                ) ENGINE = MergeTree ORDER BY id""", """
                INSERT INTO $db.t (id, raw, u, m, j, d, v, l, a, p, `odd, name`, z, n.k, n.w, big, g, f, bytes)
                SELECT number, 'abc', arrayReduce('uniqExactState', range(toUInt64(number + 300), 1000)::Array(UInt64)), arrayReduce('sumMapState', [[1, 2]], [[200, 200]]),
                    '{"a": {"b": 7}, "c": [1, "x"], "day": "2020-01-01", "big": 18446744073709551615}', if(number = 0, 5::UInt16::Dynamic, [1.5]::Dynamic),
                    if(number = 0, NULL, 'text'), if(number = 0, NULL, 'l'), [NULL, 1], map('k', (NULL, toIPv6('::1'))), now64(3), now(), [1, 2], ['a', 'b'], 1.5, (1, 2), nan, '\\xFF\\0Code: 1. DB::Exception: x'
                FROM numbers(2)""", "ALTER TABLE $db.t ADD COLUMN late UInt32 DEFAULT rand()");
        String query =
                "SELECT * EXCEPT (u, m, j, d, late), len, twice, finalizeAggregation(u), finalizeAggregation(m), toString(j), JSONAllPathsWithTypes(j), toString(d), dynamicType(d) FROM $db.t ORDER BY id";
        List<String> original = values(query);
        backUpRows();
        run("DROP TABLE $db.t SYNC");

        apply(restoring("t"), server);

        assertThat(values(query)).isEqualTo(original);
        assertThat(saved("t").columns()).contains("len").doesNotContain("raw", "twice");
        assertThat(saved("t").hashed()).contains("len", "r", "p").doesNotContain("u", "j", "late");
        assertThat(SavedPartition.fingerprintOf(saved("t").slices())).isPresent();
        assertThat(Preview.of(backup, new TableName(database, "t"), 1, scratchSpace(), Job.unwatched())
                        .rows()
                        .get(0))
                .contains("700", "3", Preview.NULL);
    }

    @Test
    void aProfileChangesNothingInEitherDirection() {
        run(
                "CREATE TABLE $db.t (id UInt8, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 0",
                "INSERT INTO $db.t SETTINGS optimize_on_insert = 0 VALUES (1, 1), (1, 2), (2, 1)",
                "CREATE TABLE $db.same (p UInt16) ENGINE = MergeTree PARTITION BY p ORDER BY p SETTINGS non_replicated_deduplication_window = 1000",
                "INSERT INTO $db.same SETTINGS max_partitions_per_insert_block = 0 SELECT number % 101 FROM numbers(202)");
        Server meddling = scratch.connect(TestServers.embeddedAs("meddling"));
        backUpRows(meddling, repository(), Job.unwatched());
        run("DROP DATABASE $db SYNC");

        apply(restoringAll(), meddling);

        assertThat(values("SELECT * FROM $db.t")).containsExactlyInAnyOrder("(1,1)", "(1,2)", "(2,1)");
        assertThat(value("SELECT count(), uniqExact(_partition_id) FROM $db.same"))
                .isEqualTo("(202,101)");
    }

    @Test
    void aReadOnlyUserGetsTheRowsUnlessFinalIsStuck() {
        run("CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(5)");

        assertThatThrownBy(() -> backUpRows(
                        scratch.connect(TestServers.embeddedAs("stuck_final")), repository(), Job.unwatched()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("fixes final");
        assertThat(backUpRows(scratch.connect(TestServers.embeddedAs("readonly")), repository(), Job.unwatched())
                        .rows())
                .isEqualTo(5);
    }

    @Test
    void ofTwoEqualKeysTheLaterOneStillWins() {
        run(
                "CREATE TABLE $db.t (id UInt32, month UInt8, round UInt8) ENGINE = ReplacingMergeTree PARTITION BY month ORDER BY id",
                "SYSTEM STOP MERGES $db.t");
        IntStream.rangeClosed(1, 4)
                .forEach(round -> run(
                        "INSERT INTO $db.t SELECT intDiv(number, 2), number % 2, " + round + " FROM numbers(600000)"));
        backUpRows();
        run("DROP TABLE $db.t SYNC");

        apply(restoring("t"), server);
        run("OPTIMIZE TABLE $db.t FINAL");

        assertThat(value("SELECT count(), min(round) FROM $db.t")).isEqualTo("(600000,4)");
        assertThat(SavedPartition.rowsIn(saved("t").slices())).isEqualTo(2_400_000);
        var table = new TableName(database, "t");
        Supplier<Optional<?>> fault = () -> RowCheck.faultOf(
                table,
                backup.definitionOf(table),
                saved("t").hashed(),
                saved("t").slices(),
                scratch.session());
        assertThat(fault.get()).isEmpty();
        run("INSERT INTO $db.t VALUES (1, 1, 9)");
        assertThat(fault.get()).isPresent();
    }

    @Test
    void rowsThatArriveDuringTheBackupAreCountedAndSpoilNoCheck() throws IOException {
        run("CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(5)");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before("FORMAT Native", () -> run("INSERT INTO $db.t VALUES (9)"));
            backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched());
        }
        run("DROP TABLE $db.t SYNC");

        apply(restoring("t"), server);

        assertThat(saved("t").slices())
                .extracting(SavedPartition::rows, SavedPartition::fingerprint)
                .containsExactly(tuple(6L, null));
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("(6)");
    }
}
