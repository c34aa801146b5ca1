package dev.steward.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Cancelled;
import dev.steward.ingest.health.Duplicates;
import dev.steward.ingest.health.Duplicates.RowStatus;
import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.RowCounts;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.health.ScanResult;
import dev.steward.ingest.health.Scanner;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthTest extends IngestCase {

    @Test
    void tellsEveryKindOfRowApart() {
        streamkap();

        Health health = scan("t");

        assertThat(health.table().origin()).isEqualTo("Streamkap · upsert");
        assertThat(health.total()).isEqualTo(new RowCounts(9, 3, 1, 1, 1));
        assertThat(health.total().keys()).isEqualTo(5);
        assertThat(health.partitions())
                .containsExactly(
                        new Health.PartitionCounts("1", "1", new RowCounts(5, 2, 1, 1, 0)),
                        new Health.PartitionCounts("2", "2", new RowCounts(4, 1, 0, 0, 1)));
        assertThat(health.newest()).isEqualTo(Instant.ofEpochMilli(5000));
        assertThat(health.lagInWords()).isEqualTo("1.5 s");
        assertThat(health.table().size().parts()).isEqualTo(4);
        assertThat(values("SELECT count() AS v FROM $db.t FINAL"))
                .containsExactly(String.valueOf(health.total().current()));
    }

    @Test
    void knowsEachWriterByItsColumns() {
        sql(
                "CREATE TABLE $db.peer (id UInt8, _PEERDB_SYNCED_AT DateTime64(9, 'Asia/Tokyo'), _PEERDB_IS_DELETED Int8, _PEERDB_VERSION Int64) ENGINE = ReplacingMergeTree(_PEERDB_VERSION) ORDER BY id",
                "INSERT INTO $db.peer VALUES (1, '2026-01-01 09:00:00', 1, 1), (2, '2026-01-01 08:00:00', 0, 1)",
                "CREATE TABLE $db.airbyte (id UInt8, _airbyte_extracted_at DateTime64(3), _ab_cdc_deleted_at Nullable(String)) ENGINE = ReplacingMergeTree(_airbyte_extracted_at) ORDER BY id"
                        + NO_MERGES,
                "INSERT INTO $db.airbyte SETTINGS optimize_on_insert = 0 VALUES (1, '2026-01-01 00:00:00.2', 'then'), (1, '2026-01-01 00:00:00.1', NULL), (2, '2026-01-01', NULL)",
                "CREATE TABLE $db.sink (id UInt8, _version UInt64, _sign Int8) ENGINE = ReplacingMergeTree(_version) ORDER BY id"
                        + NO_MERGES,
                "INSERT INTO $db.sink SETTINGS optimize_on_insert = 0 VALUES (1, 18446744073709551615, -1), (1, 5, 1), (2, 5, 1)",
                "CREATE TABLE $db.append (id UInt8, __deleted String, _streamkap_ts_ms Int64) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.append VALUES (1, 'false', 1), (1, 'True', 2), (2, 'false', 1)",
                "CREATE TABLE $db.own (id UInt8, `the version` Date, gone UInt8) ENGINE = ReplacingMergeTree(`the version`, gone) ORDER BY id",
                "INSERT INTO $db.own VALUES (1, '2026-01-01', 1)",
                "CREATE TABLE $db.plain (id UInt8, _version UInt8) ENGINE = MergeTree ORDER BY id",
                "CREATE TABLE $db.sums (id UInt8, _peerdb_version UInt8) ENGINE = SummingMergeTree ORDER BY id");

        List<CdcTable> found = CdcTables.all(scratch.session()).stream()
                .filter(table -> table.name().database().equals(db))
                .toList();

        assertThat(found)
                .extracting(table -> table.name().table() + ": " + table.origin())
                .containsExactly(
                        "airbyte: Airbyte · upsert",
                        "append: Streamkap · append",
                        "own: Unknown writer · upsert",
                        "peer: PeerDB or ClickPipes · upsert",
                        "sink: Altinity sink · upsert");
        assertThat(found)
                .allSatisfy(
                        table -> assertThat(scan(table.name().table()).total().tombstones())
                                .as(table.name().table())
                                .isOne());
        assertThat(scan("peer").newest()).isEqualTo("2026-01-01T00:00:00Z");
        assertThat(words(scan("peer").notes())).contains("FINAL still returns the tombstones");
        assertThat(scan("own").notes()).isEmpty();
        assertThat(scan("append").hasDuplicates()).isFalse();
        assertThatThrownBy(() -> table("plain")).hasMessageContaining("is not a CDC table");
        assertThatThrownBy(() -> table("absent")).hasMessageContaining("There is no table");
    }

    @Test
    void takesTheAltinitySinksTimeFromItsOffsets() {
        try (Server server = TestServers.connect(TestServers.embedded())) {
            Session session = server.session(job);
            Stream.of(
                            "CREATE DATABASE altinity_sink_connector",
                            "CREATE TABLE altinity_sink_connector.replica_source_info ENGINE = Memory AS SELECT '{\"ts_sec\": 1700000000}' AS offset_val",
                            "CREATE TABLE altinity_sink_connector.t (id UInt8, _version UInt64, is_deleted UInt8) ENGINE = ReplacingMergeTree(_version, is_deleted) ORDER BY id")
                    .forEach(statement -> session.execute(Sql.of(statement)));
            Health health = new Scanner(session, ScanLimits.DEFAULT)
                    .scan(CdcTables.named(new TableName("altinity_sink_connector", "t"), session));
            session.execute(Sql.of("DROP DATABASE altinity_sink_connector SYNC"));

            assertThat(health.newest()).isEqualTo(Instant.ofEpochSecond(1_700_000_000));
        }
    }

    /** Versions tie often here, and FINAL is the judge of who wins. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id",
                "tenant, id",
                "lower(code), id % 7",
                "uid",
                "at, id",
                "maybe, tenant",
                "tenant, ratio",
                "tenant DESC, bytes"
            })
    void agreesWithTheServerOnAnyKeyHoweverItIsCut(String key) {
        sql("""
                CREATE TABLE $db.`odd ?``name` (id Int32, tenant LowCardinality(String), code String, uid UUID, at DateTime('Europe/Berlin'), maybe Nullable(UInt16), ratio Float64,
                  bytes String, place UInt8, a Int16, nth UInt8) ENGINE = ReplacingMergeTree(a, nth) PARTITION BY place ORDER BY (%s)""".formatted(key) + NO_MERGES + ", allow_nullable_key = 1, allow_experimental_reverse_key = 1", """
                INSERT INTO $db.`odd ?``name` SETTINGS optimize_on_insert = 0, max_block_size = 700, min_insert_block_size_rows = 700
                SELECT toInt32(cityHash64(number) % 900) - 450 AS n, concat('it''s ', toString(n % 3)), concat(if(number % 2, 'K', 'k'), toString(n % 90)), toUUID(UUIDNumToString(sipHash128(n))),
                  1792884600 + n * 20, if(n % 9 = 0, NULL, abs(n)), if(n % 9 = 0, nan, n / 4), char(200 + n % 40, abs(n) % 5), number % 3, number % 2 - 1, cityHash64(number, 1) % 4 = 0 FROM numbers(2000)""");
        String from = " FROM $db.`odd ?``name`";
        String grouping = key.replace(" DESC", "");

        RowCounts whole = scan("odd ?`name").total();

        assertThat(scan("odd ?`name", new ScanLimits(ScanLimits.DEFAULT.memory(), 10_000, 400))
                        .total())
                .isEqualTo(whole);
        assertThat(values(
                        "SELECT (sum(n), count(), sum(n - p), countIf(p > 1)) AS v FROM (SELECT count() AS n, uniqExact(place) AS p"
                                + from + " GROUP BY " + grouping + ")"))
                .containsExactly("(" + whole.rows() + "," + whole.keys() + "," + whole.waiting() + ","
                        + whole.crossPartitionKeys() + ")");
        assertThat(values("SELECT count() AS v" + from + " FINAL")).containsExactly(String.valueOf(whole.current()));
        var duplicates = new Duplicates(table("odd ?`name"), scratch.session(), ScanLimits.DEFAULT);
        assertThat(duplicates.keys(3))
                .hasSize(3)
                .allSatisfy(found -> assertThat(duplicates.versionsOf(found.parts()))
                        .hasSize((int) Math.min(found.versions(), Duplicates.MOST_VERSIONS)));
    }

    @Test
    void marksTheWinnerAmongAKeysVersions() {
        streamkap();
        sql("INSERT INTO $db.t VALUES (2, 1, 'old', 0, 500, 400)");
        var duplicates = new Duplicates(table("t"), scratch.session(), ScanLimits.DEFAULT);

        List<Duplicates.Key> keys = duplicates.keys(10);

        assertThat(keys).extracting(Duplicates.Key::text).containsExactly("2", "1", "3", "4");
        assertThat(duplicates.versionsOf(keys.get(0).parts()))
                .extracting(Duplicates.Version::fate, Duplicates.Version::valuesInWords)
                .containsExactly(
                        tuple(RowStatus.WINNER, "month: 2 · status: moved"),
                        tuple(RowStatus.STRANDED, "month: 1 · status: new"),
                        tuple(RowStatus.WAITING, "month: 1 · status: old"));
        assertThat(duplicates.versionsOf(keys.get(2).parts()))
                .extracting(Duplicates.Version::deleted)
                .containsExactly(true, false);
        assertThatThrownBy(() -> duplicates.versionsOf(List.of())).isInstanceOf(BadInput.class);
    }

    @Test
    void estimatesWhatIsTooLargeOrDoesNotFit() {
        sql(
                "CREATE TABLE $db.t (id Nullable(String), v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY id"
                        + NO_MERGES + ", allow_nullable_key = 1",
                "INSERT INTO $db.t SETTINGS optimize_on_insert = 0 SELECT toString(number % 300000), 1 FROM numbers(400000)");

        for (ScanLimits limits : List.of(
                new ScanLimits(ScanLimits.DEFAULT.memory(), 399_999, 1_000_000),
                new ScanLimits(24_000_000, 400_000, 1_000_000))) {
            Health health = scan("t", limits);

            assertThat(health.formatted(RowCounts::keys)).startsWith("≈ ");
            assertThat(words(health.notes())).contains("an estimate from one key in");
            assertThat(health.total().rows()).isEqualTo(400_000);
            assertThat(health.total().waiting()).isBetween(85_000L, 115_000L);
        }
        assertThat(new ScanLimits(50_000_000, 10, 10).costOf(table("t")))
                .contains("400,000 rows", "at most 50 MB", "the result is an estimate");
    }

    @Test
    void anOddTableGetsANote() {
        sql(
                "CREATE TABLE $db.empty (id UInt8, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY id",
                "CREATE TABLE $db.keyless (id UInt8, _peerdb_version UInt8) ENGINE = MergeTree ORDER BY tuple()",
                "INSERT INTO $db.keyless VALUES (1, 1), (2, 1)",
                "CREATE TABLE $db.versionless (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id",
                "INSERT INTO $db.versionless VALUES (1), (2)",
                "DELETE FROM $db.versionless WHERE id = 2");

        assertThat(words(scan("empty").notes())).isEqualTo("The table is empty.");
        assertThat(scan("empty").formatted(RowCounts::keys)).isEqualTo("0");
        assertThat(words(scan("keyless").notes())).contains("ORDER BY tuple()");
        assertThat(scan("keyless").total().rows()).isEqualTo(2);
        assertThat(scan("keyless").formatted(RowCounts::keys)).isEmpty();
        assertThat(words(scan("versionless").notes())).contains("no version column", "leave out 1 row");
    }

    @Test
    void aScanStopsWhenItIsCancelled() throws IOException {
        streamkap();
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.before("_steward_winner", job::cancel);
            Server server = scratch.connect(proxy.settings());

            assertThatThrownBy(
                            () -> ScanResult.ofAll(Collections.nCopies(6, table("t")), server, ScanLimits.DEFAULT, job))
                    .isInstanceOf(Cancelled.class);
            assertThat(proxy.count("_steward_winner")).isBetween(1L, (long) ScanLimits.TABLES_AT_ONCE);
        }
    }
}
