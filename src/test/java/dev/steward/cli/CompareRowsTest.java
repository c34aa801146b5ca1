package dev.steward.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompareRowsTest extends RepairCase {
    @Test
    void countsByPartitionWithSamplesAndCsvAndReadsOnlyWhatChanged() throws IOException {
        run(ORDERS, FILL);
        backUp();
        run(
                "ALTER TABLE $db.t DELETE WHERE id IN (0, 1, 2)",
                "ALTER TABLE $db.t UPDATE note = '=1+1' WHERE id = 5",
                "INSERT INTO $db.t VALUES (9000, '2026-07-01', 1, 'new')");
        Path csv = home.resolve("differences.csv");

        try (var proxy = new FaultyProxy(TestServers.embeddedAs("reader"))) {
            JsonNode json = through(proxy.settings(), argumentsOf("compare", "--csv", csv.toString()))
                    .exits(0)
                    .json();

            assertThat(json.path("partitions")
                            .valueStream()
                            .map(row -> Stream.of("partition", "missing", "changed", "added", "same")
                                    .map(name -> row.path(name).asText())
                                    .collect(joining(" "))))
                    .containsExactly("202601 3 1 0 1049", "202602 0 0 0 924", "202603 0 0 0 1023", "202607 0 0 1 0");
            assertThat(proxy.count("_partition_id NOT IN ('202602', '202603')")
                            + proxy.count("_partition_id NOT IN ('202603', '202602')"))
                    .isOne();
            assertThat(proxy.count("CREATE")).isZero();
        }
        assertThat(Files.readAllLines(csv))
                .hasSize(7)
                .containsSequence("changed,backup,5,2026-01-06,10,n5", "changed,live,5,2026-01-06,10,'=1+1");
        assertThat(connected("rows", "compare", home.resolve("backups").toString(), "b", table)
                        .exits(0)
                        .out())
                .contains("n5 *", "=1+1 *", "3 missing, 1 changed, 1 added, 2,996 the same");
        assertThat(compare("--where", "note = '=1+1' OR id IN (1, 40)")).isEqualTo("missing=1 changed=1 same=1");
        rows("compare", "--where", "1) OR (1").exits(2);
        assertThat(rows("compare", "--where", "nothing = 1").exits(2).err()).contains("nothing");
        rows("compare", "--key", "nothing").exits(2);
    }

    @Test
    void awkwardValuesCompareRightlyAndComeBack() {
        run(
                "CREATE TABLE $db.t (id UInt8, n Nullable(String), f Float64, j JSON, d Dynamic, m Map(String, Array(Nullable(Int8))), `a.b` LowCardinality(Nullable(String)), twice UInt16 MATERIALIZED id * 2) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, NULL, nan, '{\"a\":1,\"b\":[2]}', 7, {'k':[NULL]}, NULL), (2, '', inf, '{}', 'x', {}, 'y'), (3, NULL, nan, '{\"c\":\"x\"}', NULL, {'k':[1]}, '')");
        backUp();
        String before = digest("$db.t");
        run("ALTER TABLE $db.t DELETE WHERE id = 3", "ALTER TABLE $db.t UPDATE n = NULL WHERE id = 2");

        assertThat(compare()).isEqualTo("missing=1 changed=1 same=1");
        rows("repair", "--changed").exits(0);

        assertThat(digest("$db.t")).isEqualTo(before);
        assertThat(value("SELECT sum(twice) FROM $db.t")).isEqualTo("12");
    }

    @Test
    void rowsAndValuesThatATtlRemovedAreNotMissing() {
        run(
                "CREATE TABLE $db.t (id UInt8, at DateTime, note String) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, now() - INTERVAL 9 DAY, 'a'), (2, now() - INTERVAL 3 DAY, 'b'), (3, now(), 'c'), (4, now(), 'd')");
        backUp();
        run(
                "ALTER TABLE $db.t MODIFY COLUMN note String TTL at + INTERVAL 1 DAY, MODIFY TTL at + INTERVAL 5 DAY SETTINGS mutations_sync = 2",
                "ALTER TABLE $db.t DELETE WHERE id = 4");

        assertThat(compare()).isEqualTo("missing=1 expired=1 same=2");
        rows("repair").exits(0);

        assertThat(value("SELECT arraySort(groupArray(id)) FROM $db.t")).isEqualTo("[2,3,4]");
    }

    @Test
    void alteredColumnsAreShownAndTheCommonOnesCompared() {
        run(ORDERS, FILL);
        backUp();
        run(
                "ALTER TABLE $db.t DELETE WHERE id = 7",
                "ALTER TABLE $db.t RENAME COLUMN note TO remark",
                "ALTER TABLE $db.t MODIFY COLUMN total Decimal(18, 2)",
                "ALTER TABLE $db.t ADD COLUMN extra UInt64 DEFAULT id + 1");

        assertThat(rows("compare").exits(0).json().path("columns").toString())
                .isEqualTo(
                        "{\"added\":[\"extra\"],\"dropped\":[],\"retyped\":[\"total\"],\"renamed\":{\"note\":\"remark\"}}");
        rows("repair").exits(0);

        assertThat(value("SELECT (count(), anyIf((total, remark, extra), id = 7)) FROM $db.t"))
                .isEqualTo("(3000,(14,'n7',8))");
    }

    @ParameterizedTest
    @ValueSource(strings = {"String DEFAULT 'USD'", "REMOVE DEFAULT"})
    void anotherDefaultChangesTheRowsOfPartsThatLackTheColumn(String change) {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY id AS SELECT number AS id FROM numbers(100)",
                "ALTER TABLE $db.t ADD COLUMN cur String DEFAULT 'EUR'");
        backUp();
        run("ALTER TABLE $db.t MODIFY COLUMN cur " + change);

        assertThat(compare()).isEqualTo("changed=100");
        rows("repair", "--column", "cur").exits(0);

        assertThat(value("SELECT countIf(cur = 'EUR') FROM $db.t")).isEqualTo("100");
    }

    @Test
    void bytesThatAreNoTextAreEscapedInTheCsv() throws IOException {
        run(
                "CREATE TABLE $db.t (id UInt8, hash FixedString(2)) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, unhex('FFFE'))");
        backUp();
        run("TRUNCATE TABLE $db.t");
        Path csv = home.resolve("differences.csv");

        rows("compare", "--csv", csv.toString()).exits(0);

        assertThat(Files.readAllLines(csv)).contains("missing,backup,1,\\xff\\xfe");
    }

    @Test
    void aUserWhoSeesOnlySomeRowsGetsNoComparison() {
        database = "steward_filtered";
        table = database + ".t";
        run(
                "CREATE DATABASE $db",
                "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY id AS SELECT number AS id, number % 2 AS gone FROM numbers(4)");
        try {
            backUp();

            assertThat(through(TestServers.embeddedAs("filtered"), argumentsOf("compare"))
                            .exits(3)
                            .err())
                    .contains("A row policy hides rows");
        } finally {
            run("DROP DATABASE $db SYNC");
        }
    }
}
