package dev.steward.archive.altinity;

import static dev.steward.testing.AltinitySamples.edit;
import static dev.steward.testing.AltinitySamples.unpack;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.archive.files.ColumnList;
import dev.steward.archive.files.FlippedType;
import dev.steward.job.Job;
import dev.steward.rows.PendingMutation;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.sql.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No checksum covers a part's list of columns, so it is compared with the table. */
class ColumnListTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"loans, loans/default/202601_1_1_0", "books, books/default/all_1_1_0_2"})
    void aFlippedBitInAnyByteOfTheListIsFound(String table, String part) throws IOException {
        Path root = unpack("layouts", folder);
        Path file = root.resolve("directory/shadow/library/" + part + "/columns.txt");
        DataPart read = Repository.inFolder(root)
                .open("directory")
                .dataOf(new TableName("library", table))
                .parts()
                .get(0);
        byte[] good = Files.readAllBytes(file);
        read.check(Job.unwatched());

        for (int at = 0; at < good.length; at++) {
            byte[] flipped = good.clone();
            flipped[at] ^= 1;
            Files.write(file, flipped);
            if (new String(flipped, UTF_8).contains("Decimal(8, 2)")) {
                // An ALTER can do that without a mutation, and it changes no value.
                read.check(Job.unwatched());
                continue;
            }

            assertThatThrownBy(() -> read.check(Job.unwatched()), "byte %d", at)
                    .isInstanceOf(DamagedBackup.class)
                    .hasMessageContaining("columns.txt");
        }
    }

    @Test
    void aChangedNameIsFoundInThePartOfAnOlderServer() throws IOException {
        Path root = unpack("local", folder);
        Path part = root.resolve("full/shadow/library/books/default/all_1_1_0_2");
        Files.move(part.resolve("columns_substreams.txt"), part.resolve("other.txt"));
        assertThat(faultsOf(root, "full")).isEmpty();

        edit(part.resolve("columns.txt"), "_row_exists", "_row_existr");

        assertThat(faultsOf(root, "full")).singleElement().asString().contains("_row_existr", "no such column");
    }

    @Test
    void aTypeFromBeforeAKilledMutationIsNoDamage() throws IOException {
        Path root = unpack("altered", folder);
        assertThat(faultsOf(root, "altered")).isEmpty();

        edit(root.resolve("altered/metadata/altered/waiting.json"), "MODIFY COLUMN `fee`", "MODIFY COLUMN `id`");

        assertThat(faultsOf(root, "altered")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Decimal(9, 2)             | Decimal(8, 2)                | false
            Decimal(9, 2)             | Decimal(9, 3)                | true
            Decimal(18, 2)            | Decimal(19, 2)               | true
            UInt32                    | UInt64                       | false
            Variant(String, UInt8)    | Variant(Date, String, UInt8) | false
            DateTime('Europe/Berlin') | DateTime('Europe/Moscow')    | false
            Tuple(a DateTime64(2))    | Tuple( `a` DateTime64(3))    | true
            Decimal(1, 2)             | Decimal(9, 2)                | true
            DateTime('Etc/GMT+2')     | DateTime('Etc/GMT+3')        | false
            DateTime('EST')           | DateTime('MST')              | false
            DateTime('UTB')           | DateTime('UTC')              | true
            DateTime64(2, 'UTC')      | DateTime64(3, 'UTC')         | true
            Enum8('a' = 1)            | Enum8('c' = 1)               | false
            Enum8('a' = 3)            | Enum8('a' = 1)               | true
            Enum8('a' < 1)            | Enum8('a' = 1)               | true
            Enum8('c' = 1, 'c' = 2)   | Enum8('a' = 1, 'c' = 2)      | true
            Array(Enum8('a' = -1))    | Array(Enum8('b' = -1, 'c' = 2)) | false
            Map(Enum8('c' = 1), Enum8('c' = 1)) | Map(Enum8('c' = 1), Enum8('a' = 1)) | false
            FixedString(4)            | FixedString(5)               | true
            Tuple(a UInt8)            | Tuple(c UInt8)               | true
            Tuple(`a` UInt8, b DateTime) | Tuple(a Bool, b DateTime('UTC')) | false
            Tuple(a UInt8)            | Tuple(a SimpleAggregateFunction(max, UInt8)) | false
            AggregateFunction(1, sumMap, UInt8) | AggregateFunction(sumMap, UInt8) | false
            AggregateFunction(0, sumMap, UInt8) | AggregateFunction(1, sumMap, UInt8) | true
            """)
    void onlyOneFlippedBitCountsAsDamage(String inPart, String inTable, boolean damaged) {
        assertThat(FlippedType.explains(inPart, inTable)).isEqualTo(damaged);
    }

    @Test
    void aColumnThatIsBeingRenamedKeepsItsType() throws NotADefinition {
        var table = Definition.parse("CREATE TABLE t (`n.new` Array(UInt8)) ENGINE = MergeTree ORDER BY ()");
        var renames = List.of(
                new PendingMutation("1", "RENAME COLUMN IF EXISTS n.old TO n.between", 0),
                new PendingMutation("2", "RENAME COLUMN `n.between` TO `n.new`", 0));
        String list = "columns format version: 1\n1 columns:\n`n.old` Array(%s)\n";

        assertThat(new ColumnList(list.formatted("UInt8"), "").faultAgainst(table, renames))
                .isEmpty();
        assertThat(new ColumnList(list.formatted("UInt9"), "").faultAgainst(table, renames))
                .contains("Array(UInt8)");
    }

    private static List<String> faultsOf(Path root, String name) {
        return Repository.inFolder(root).open(name).verify(Job.unwatched()).faults();
    }
}
