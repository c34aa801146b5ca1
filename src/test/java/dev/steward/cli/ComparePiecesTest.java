package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.TestServers;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The scratch engine reads the pieces of Steward's own backups from files, and loads only the rows whose buckets differ. */
class ComparePiecesTest extends RepairCase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            _file String                                          | toString(number % 3)
            _path String, _size UInt8                             | 'p', number % 7
            `it's \\\\ a, name` String                            | 'x'
            n Nested(a UInt8, b String)                           | [1, number % 9], ['x', 'y']
            a Tuple(c UInt8), `a.b` String                        | tuple(number % 9), toString(number)
            e Enum8('it''s' = -1, 'b' = 2), t DateTime64(3, 'Asia/Tokyo') | 'b', number
            u AggregateFunction(uniq, UInt64), s SimpleAggregateFunction(sum, UInt64) | arrayReduce('uniqState', [number]), number
            v Variant(UInt64, String), p Point                    | number, (number, 1)
            j JSON(a UInt64), d Dynamic                           | concat('{"a":', toString(number), ',"b":"x"}'), number
            """)
    void everyKindOfColumnComesBack(String columns, String values) {
        run(
                "CREATE TABLE $db.t (id UInt64, " + columns + ") ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id",
                "INSERT INTO $db.t SELECT number, " + values + " FROM numbers(2000)");
        backUp();
        String before = digest("$db.t");
        run("ALTER TABLE $db.t DELETE WHERE id IN (4, 5, 6)");

        assertThat(compare()).isEqualTo("missing=3 same=1997");
        rows("repair").exits(0);

        assertThat(digest("$db.t")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{a,b}", "note=x", "with space", "a.zip::b"})
    void theNameOfStewardsFolderDoesNotMatter(String folder) {
        run(ORDERS, FILL);
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id = 1");
        environment.putAll(TestServers.environment(home.resolve(folder)));

        assertThat(compare()).isEqualTo("missing=1 same=2999");
        assertThat(steward("backup", "preview", home.resolve("backups").toString(), "b", table)
                        .exits(0)
                        .out())
                .contains("n90");
    }

    @Test
    void partitionsThatAreGoneOrEmptiedComeBackUnderAWriter() {
        run(ORDERS, FILL);
        backUp();
        String before = digest("$db.t");
        run("ALTER TABLE $db.t DROP PARTITION 202601", "DELETE FROM $db.t WHERE id % 90 != 89");
        assertThat(compare()).isEqualTo("missing=2967 same=33");
        assertThat(compare("--where", "_partition_id = '202601'")).isEqualTo("missing=1053");
        run("DELETE FROM $db.t WHERE 1");
        assertThat(compare()).isEqualTo("missing=3000");

        var writer = new Writer(embedded.server(), "INSERT INTO " + table + " (id) VALUES (?)", n -> 10_000 + n);
        try (writer) {
            writer.await(2);
            rows("repair").exits(0);
        }

        assertThat(digest("$db.t WHERE id < 10000")).isEqualTo(before);
        assertThat(writer.failures()).isEmpty();
        assertThat(value("SELECT count() FROM $db.t WHERE id >= 10000"))
                .isEqualTo(String.valueOf(writer.acknowledged().size()));
    }

    @Test
    void manyPartitionsWithLongIdsAreToldApart() {
        run(
                "CREATE TABLE $db.t (id UInt64, p UInt64) ENGINE = MergeTree PARTITION BY (p, p + 1, p + 2, p + 3, p + 4, p + 5) ORDER BY id",
                "INSERT INTO $db.t SELECT number, cityHash64(number % 40) FROM numbers(20000)");
        backUp();
        String before = digest("$db.t");
        run("ALTER TABLE $db.t DELETE WHERE id < 30 OR id % 40 = 39");

        assertThat(compare()).isEqualTo("missing=530 same=19470");
        assertThat(connected("rows", "compare", home.resolve("backups").toString(), "b", table)
                        .out())
                .contains(value("SELECT concat('(', toString(cityHash64(toUInt8(39))))"));
        rows("repair").exits(0);

        assertThat(digest("$db.t")).isEqualTo(before);
    }

    @Test
    void aPartitionOfSeveralSlicesIsReadWhole() throws IOException {
        run(
                "CREATE TABLE $db.t (id UInt64, noise String) ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t SELECT number, randomString(40) FROM numbers(200000)");
        backUp("--incremental");
        assertThat(pieces()).hasSizeGreaterThan(1);
        run("ALTER TABLE $db.t DELETE WHERE id % 50000 = 7");

        assertThat(compare()).isEqualTo("missing=4 same=199996");
    }

    @Test
    void aDamagedPieceIsNamedAndNothingIsRepaired() throws IOException {
        run(ORDERS, FILL);
        backUp();
        run("ALTER TABLE $db.t DELETE WHERE id % 10 = 0");
        Path piece = pieces()[0];
        byte[] bytes = Files.readAllBytes(piece);
        bytes[bytes.length / 2] ^= 1;
        Files.write(piece, bytes);

        assertThat(rows("repair").exits(1).err()).contains(piece.getFileName().toString(), "has been altered");
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("2700");
    }

    private Path[] pieces() throws IOException {
        try (Stream<Path> files = Files.walk(home.resolve("backups"))) {
            return files.filter(file -> file.toString().contains(".native")).toArray(Path[]::new);
        }
    }
}
