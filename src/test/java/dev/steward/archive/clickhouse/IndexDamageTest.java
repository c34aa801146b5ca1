package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.failure.Bug;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.MemoryStorage;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An increment stores no unchanged file, so the storage confirms none of the names in its index. */
class IndexDamageTest {
    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    private String database;
    private Path disk;

    @BeforeEach
    void findDisk() {
        database = embedded.database();
        disk = NativeFiles.diskOf(embedded.server());
    }

    @Test
    void everyFlippedBitInTheIndexIsFoundOrChangesNothing() throws IOException {
        embedded.runIn(
                database,
                "CREATE TABLE $db.t0 ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "CREATE TABLE $db.t1 (n UInt8) ENGINE = MergeTree ORDER BY n",
                "CREATE TABLE $db.t2 ENGINE = TinyLog AS SELECT 1 AS n",
                "SYSTEM STOP MERGES $db.t0",
                "ALTER TABLE $db.t0 DELETE WHERE n = 1 SETTINGS mutations_sync = 0",
                "BACKUP DATABASE $db AS d TO Disk('backups', '$db/base')",
                "BACKUP DATABASE $db AS d TO Disk('backups', '$db/next') SETTINGS base_backup = Disk('backups', '$db/base')");
        var storage = new MemoryStorage("backups");
        for (String key : new FolderStorage(disk).keys(database)) {
            storage.write(key.substring(database.length() + 1), out -> Files.copy(disk.resolve(key), out));
        }
        var repository = new Repository(storage, null, false);
        String index = Files.readString(disk.resolve(database + "/next/.backup"));
        List<Object> whole = contentOf(repository.open("next"));
        var passed = new ArrayList<String>();

        for (Matcher value = Pattern.compile("<(?:name|size)>([^<]+)").matcher(index); value.find(); ) {
            for (String flipped : IndexNames.oneBitFrom(value.group(1)).toList()) {
                storage.write(
                        "next/.backup",
                        Content.of(index.substring(0, value.start(1)) + flipped + index.substring(value.end(1))));
                if (soundContentOf(repository)
                        .filter(content -> !content.equals(whole))
                        .isPresent()) {
                    passed.add(flipped);
                }
            }
        }

        assertThat(whole).contains("DELETE WHERE n = 1");
        assertThat(passed).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"t/all_1_1_0/data.bin", "t/all_1_1_0/checksums.txt", "log/n.bin", "log/sizes.json"})
    void aFileThatTheIndexLacksIsNamed(String file, @TempDir Path unpacked) throws IOException {
        embedded.runIn(
                database,
                "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "CREATE TABLE $db.log ENGINE = TinyLog AS SELECT 1 AS n",
                "BACKUP DATABASE $db TO Disk('backups', '$db')");
        Path index = disk.resolve(database + "/.backup");
        Files.writeString(index, Files.readString(index).replaceFirst("<file><name>[^<]*/" + file + "<.*?</file>", ""));
        Backup backup = Repository.inFolder(disk).open(database);
        DataPart part = backup.dataOf(new TableName(database, file.replaceFirst("/.*", "")))
                .parts()
                .get(0);

        assertThat(backup.verify(Job.unwatched()).faults())
                .singleElement()
                .asString()
                .contains("lacks", file);
        assertThatThrownBy(() -> part.unpackInto(unpacked, Job.unwatched())).hasMessageContainingAll("lacks", file);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            columns.txt                   | Decimal(9, 2) | Decimal(9, 3)
            columns.txt                   | price         | prica
            checksums.txt                 | count         | bount
            default_compression_codec.txt | CODEC         | CODEB
            """)
    void damageIsFoundAlsoInAPartFromAnObjectStorageDisk(String leaf, String good, String bad, @TempDir Path unpacked)
            throws IOException {
        embedded.runIn(
                database,
                "CREATE TABLE $db.t (price Decimal(9, 2), kind Enum8('a' = 1), renamed Enum8('a' = 1), pair Tuple(a UInt8, `b c` String), at DateTime('UTC')) ENGINE = MergeTree ORDER BY tuple()"
                        + " SETTINGS disk = disk(type = object_storage, object_storage_type = local, metadata_type = local, path = '"
                        + disk.resolveSibling("data/disks/" + database) + "/')",
                "INSERT INTO $db.t (price) VALUES (1.5)",
                "ALTER TABLE $db.t MODIFY COLUMN kind Enum8('a' = 1, 'b' = 2)",
                // The part keeps the old name, which is one bit from the new name.
                "ALTER TABLE $db.t MODIFY COLUMN renamed Enum8('c' = 1)",
                "BACKUP TABLE $db.t TO Disk('backups', '$db')");
        Backup backup = Repository.inFolder(disk).open(database);
        DataPart part = backup.dataOf(new TableName(database, "t")).parts().get(0);
        assertThat(backup.verify(Job.unwatched()).requireSound().notes())
                .anyMatch(note -> note.startsWith("Only the size of 5 files"));
        part.unpackInto(unpacked.resolve("sound"), Job.unwatched());

        Path file = disk.resolve(database + "/data/" + database + "/t/" + part.name() + "/" + leaf);
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace(good, bad), ISO_8859_1);

        assertThat(backup.verify(Job.unwatched()).faults())
                .singleElement()
                .asString()
                .contains(leaf);
        assertThatThrownBy(() -> part.unpackInto(unpacked.resolve("damaged"), Job.unwatched()))
                .hasMessageContaining(leaf);
    }

    @Test
    void everyFlippedBitInTheListOfColumnsIsFoundOrChangesNoValue() throws IOException {
        String columns =
                "(price Decimal(9, 2), kind Enum8('a' = 1, 'c' = 2, 'Lg' = 3), at DateTime64(3, 'Etc/GMT+2')) ENGINE = MergeTree ORDER BY tuple()";
        embedded.runIn(
                database,
                "CREATE TABLE $db.t " + columns
                        + " SETTINGS disk = disk(type = object_storage, object_storage_type = local, metadata_type = local, path = '"
                        + disk.resolveSibling("data/disks/" + database) + "/')",
                "INSERT INTO $db.t SELECT 1234567.5 + number, CAST(number + 1, 'Int8'), '2026-01-01 23:30:00' FROM numbers(3)",
                "CREATE TABLE $db.copy " + columns,
                "BACKUP TABLE $db.t TO Disk('backups', '$db')");
        var table = new TableName(database, "t");
        var copy = new TableName(database, "copy");
        Backup backup = Repository.inFolder(disk).open(database);
        DataPart part = backup.dataOf(table).parts().get(0);
        Path file = disk.resolve(database + "/data/" + database + "/t/" + part.name() + "/columns.txt");
        Path detached = Path.of(
                embedded.column(
                                "SELECT data_paths[1] AS v FROM system.tables WHERE database = ? AND name = 'copy'",
                                database)
                        .get(0),
                "detached",
                part.name());
        String values = "SELECT toString((price, kind, at)) AS v FROM ? ORDER BY price";
        List<String> saved = embedded.column(values, table);
        byte[] good = Files.readAllBytes(file);
        var passed = new ArrayList<String>();

        for (int bit = 0; bit < 8 * good.length; bit++) {
            byte[] flipped = good.clone();
            flipped[bit / 8] ^= (byte) (1 << (bit % 8));
            Files.write(file, flipped);
            if (backup.verify(Job.unwatched()).faults().isEmpty()) {
                String list = new String(flipped, ISO_8859_1);
                passed.add(list);
                part.unpackInto(detached, Job.unwatched());
                assertThatCode(() -> embedded.run("ALTER TABLE ? ATTACH PART ?", copy, part.name()))
                        .as(list)
                        .doesNotThrowAnyException();
                assertThat(embedded.column(values, copy)).as(list).isEqualTo(saved);
                embedded.run("TRUNCATE TABLE ?", copy);
            }
        }

        assertThat(String.join("", passed)).contains("Decimal(8, 2)", "'e' = 1", "Etc/GMT+3");
    }

    private static Optional<List<Object>> soundContentOf(Repository repository) {
        try {
            Backup backup = repository.open("next");
            backup.verify(Job.unwatched()).requireSound();
            return Optional.of(contentOf(backup));
        } catch (Bug bug) {
            throw bug;
        } catch (Failure found) {
            return Optional.empty();
        }
    }

    /** The statements, the pending commands, and the files that a restore reads. */
    private static List<Object> contentOf(Backup backup) {
        var content = new ArrayList<Object>();
        for (ObjectId id : backup.objects()) {
            content.add(id + backup.statementOf(id));
            for (DataPart part : id.isTable() ? backup.dataOf(id.table()).parts() : List.<DataPart>of()) {
                content.add(part.name() + " " + part.bytes());
                part.pending().forEach(mutation -> content.add(mutation.command()));
            }
        }
        return content;
    }
}
