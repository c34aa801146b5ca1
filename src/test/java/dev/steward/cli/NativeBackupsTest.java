package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.steward.app.Wiring;
import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.job.Job;
import dev.steward.journal.PlanRunner;
import dev.steward.restore.Restorer;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.InnerTables;
import dev.steward.serverside.BackupAddress;
import dev.steward.serverside.Location;
import dev.steward.storage.FolderStorage;
import dev.steward.testing.CountingStorage;
import dev.steward.testing.NativeFiles;
import dev.steward.workbench.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups that the embedded engine writes during the test. */
class NativeBackupsTest extends NativeCase {
    @ParameterizedTest
    @ValueSource(strings = {".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar.lzma", ".tar.zst", ".tzst"})
    void everyKindOfTarRestoresAndIsUnpackedAtMostTwice(String ending) throws IOException {
        run(
                "CREATE TABLE $db.log ENGINE = Log AS SELECT number AS n FROM numbers(5)",
                "BACKUP DATABASE $db TO Disk('backups', '$db" + ending + "')",
                "DROP TABLE $db.t SYNC",
                "DROP TABLE $db.log SYNC");
        var storage = new CountingStorage(new FolderStorage(disk));
        Backup backup = new Repository(storage, null, false).open(database + ending);
        Workbench workbench = Wiring.workbench(environment, Clock.systemUTC());

        new PlanRunner(workbench.journal())
                .apply(
                        Restorer.plan(
                                new RestoreRequest(backup, Set.copyOf(backup.objects())),
                                workbench.journal(),
                                workbench.scratch(),
                                embedded.server(),
                                Job.unwatched()),
                        embedded.server(),
                        Job.unwatched());

        assertThat(value("SELECT count(), countIf(h = cityHash64(n)), (SELECT sum(n) FROM $db.log) FROM $db.t"))
                .isEqualTo("(100000,100000,10)");
        assertThat(storage.bytesRead()).isLessThanOrEqualTo(2 * Files.size(disk.resolve(database + ending)));
        steward("backup", "verify", disk.resolve(database + ending).toString(), database + ending)
                .exits(0);
    }

    @Test
    void aChainOfSeveralContainersReplacesAPartitionAndIsUndone() {
        run(
                "CREATE TABLE $db.log ENGINE = TinyLog AS SELECT 1 AS n",
                "BACKUP DATABASE $db TO Disk('backups', '$db-1.tar.gz')",
                "INSERT INTO $db.log VALUES (2)",
                "BACKUP DATABASE $db TO Disk('backups', '$db-2') SETTINGS base_backup = Disk('backups', '$db-1.tar.gz')",
                "INSERT INTO $db.log VALUES (4)",
                "BACKUP DATABASE $db TO Disk('backups', '$db-3') SETTINGS base_backup = Disk('backups', '$db-2')",
                "DROP TABLE $db.log SYNC",
                "ALTER TABLE $db.t DELETE WHERE n < 10 SETTINGS mutations_sync = 2");

        steward("backup", "verify", disk.toString(), database + "-3").exits(0);
        restore(disk, database + "-3", "--table", database + ".log").exits(0);
        restore(disk, database + "-3", "--table", database + ".t", "--partition", "1", "--replace")
                .exits(0);
        assertThat(value("SELECT count(), (SELECT sum(n) FROM $db.log) FROM $db.t"))
                .isEqualTo("(99995,7)");

        onEngine("undo", "--yes").exits(0);
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("(99990)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "RENAME COLUMN a TO c; ADD COLUMN a UInt8 DEFAULT 9 AFTER b | (1,2,3,9)",
                "DROP COLUMN a; ADD COLUMN a UInt8 DEFAULT 9 AFTER b | (1,3,9)",
                "MODIFY COLUMN a String | (1,'2',3)",
                "UPDATE a = a + 1, b = 7 WHERE n = 1, DELETE WHERE n = 5 | (1,3,7)"
            })
    void pendingChangesOfColumnsGiveTheRightValues(String commands, String row) {
        run(
                "CREATE TABLE $db.p (n UInt8, a UInt8, b UInt8) ENGINE = MergeTree ORDER BY n",
                "INSERT INTO $db.p VALUES (1, 2, 3)",
                "SYSTEM STOP MERGES $db.p");
        Stream.of(commands.split("; ", -1))
                .forEach(command ->
                        run("ALTER TABLE $db.p " + command + " SETTINGS alter_sync = 0, mutations_sync = 0"));
        run("BACKUP TABLE $db.p TO Disk('backups', '$db')");

        restore(disk, database, "--table", database + ".p", "--as", database + ".copy", "--pending", "apply")
                .exits(0);

        assertThat(value("SELECT * FROM $db.copy")).isEqualTo(row);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        n Nested(x UInt8, y UInt8) | [1], [7] | DROP COLUMN n.y                  | (1,[1])
        n Nested(x UInt8, y UInt8) | [1], [7] | RENAME COLUMN n.x TO n.z         | (1,[1],[7])
        v Nullable(UInt8)          | NULL     | MODIFY COLUMN v UInt8 DEFAULT 77 | (1,77)
        """)
    void pendingChangesOfNestedAndNullableColumnsGiveTheRightValues(
            String column, String values, String command, String row) {
        run(
                "CREATE TABLE $db.p (id UInt8, " + column + ") ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.p VALUES (1, " + values + ")",
                "SYSTEM STOP MERGES $db.p",
                "ALTER TABLE $db.p " + command + " SETTINGS alter_sync = 0, mutations_sync = 0",
                "BACKUP TABLE $db.p TO Disk('backups', '$db')");

        restore(disk, database, "--table", database + ".p", "--as", database + ".copy")
                .exits(0);

        assertThat(value("SELECT * FROM $db.copy")).isEqualTo(row);
    }

    @Test
    void anAddedColumnHasTheDefaultOfTheBackupOrTheRestoreIsRefused() {
        run(
                "CREATE TABLE $db.p (id UInt8, v UInt8) ENGINE = MergeTree PARTITION BY id ORDER BY id",
                "INSERT INTO $db.p VALUES (1, 21)",
                "ALTER TABLE $db.p ADD COLUMN d UInt16 DEFAULT abs(v) * 2",
                "SYSTEM STOP MERGES $db.p",
                "BACKUP TABLE $db.p TO Disk('backups', '$db')",
                "ALTER TABLE $db.p MODIFY COLUMN d UInt16 DEFAULT 999",
                "ALTER TABLE $db.p UPDATE v = 0 WHERE 1 SETTINGS mutations_sync = 0",
                "BACKUP TABLE $db.p TO Disk('backups', '$db-constant')",
                "KILL MUTATION WHERE database = '$db'",
                "ALTER TABLE $db.p MODIFY COLUMN d UInt16 DEFAULT v + 1",
                "ALTER TABLE $db.p UPDATE v = 0 WHERE 1 SETTINGS mutations_sync = 0",
                "BACKUP TABLE $db.p TO Disk('backups', '$db-pending')",
                "KILL MUTATION WHERE database = '$db'",
                "ALTER TABLE $db.p DROP PARTITION 1");

        assertThat(steward("backup", "preview", disk.toString(), database, database + ".p")
                        .exits(0)
                        .out())
                .containsPattern("1 +21 +42");
        assertThat(restore(disk, database, "--table", database + ".p", "--partition", "1", "--replace")
                        .exits(3)
                        .err())
                .contains("another DEFAULT now");
        assertThat(restore(
                                disk,
                                database + "-pending",
                                "--table",
                                database + ".p",
                                "--as",
                                database + ".copy",
                                "--pending",
                                "apply")
                        .exits(3)
                        .err())
                .contains("--pending skip");
        restore(
                        disk,
                        database + "-constant",
                        "--table",
                        database + ".p",
                        "--as",
                        database + ".constant",
                        "--pending",
                        "apply")
                .exits(0);
        restore(disk, database, "--table", database + ".p", "--as", database + ".copy")
                .exits(0);

        assertThat(value("SELECT * FROM $db.copy")).isEqualTo("(1,21,42)");
        assertThat(value("SELECT * FROM $db.constant")).isEqualTo("(1,0,999)");
    }

    @ParameterizedTest
    @CsvSource({"/log/n.bin, /log/n.bio, log", "/t/0_, /u/0_, t"})
    void aFlippedBitInANameOfTheIndexNeverGivesFewerRows(String name, String flipped, String table) throws IOException {
        run(
                "CREATE TABLE $db.log ENGINE = TinyLog AS SELECT 1 AS n",
                "BACKUP DATABASE $db TO Disk('backups', '$db-1')",
                "BACKUP DATABASE $db TO Disk('backups', '$db-2') SETTINGS base_backup = Disk('backups', '$db-1')");
        Path index = disk.resolve(database + "-2/.backup");
        Files.writeString(index, Files.readString(index).replace(name, flipped));

        restore(disk, database + "-2", "--table", database + "." + table, "--as", database + ".copy")
                .exits(1);

        assertThat(embedded.tablesIn(database)).doesNotContain("copy");
    }

    @Test
    void aColumnThatOnlyTheInnerTableHadIsNotDroppedInSilence() {
        run("CREATE MATERIALIZED VIEW $db.mv ENGINE = MergeTree ORDER BY n AS SELECT n FROM $db.t");
        String inner = "$db.`"
                + embedded.tablesIn(database).stream()
                        .filter(InnerTables::isInner)
                        .findFirst()
                        .orElseThrow() + "`";
        run(
                "ALTER TABLE " + inner + " ADD COLUMN extra UInt8",
                "INSERT INTO " + inner + " VALUES (3, 33)",
                "BACKUP DATABASE $db TO Disk('backups', '$db')",
                "DROP VIEW $db.mv SYNC");

        assertThat(restore(disk, database, "--table", database + ".mv").exits(3).err())
                .contains("holds the column extra");
    }

    @Test
    void rowsThatWereLeftOutNeverEmptyATable() {
        run(
                "CREATE TABLE $db.target (n UInt8) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.fresh REFRESH EVERY 1 YEAR TO $db.target AS SELECT 1 AS n",
                "CREATE MATERIALIZED VIEW $db.appending REFRESH EVERY 1 YEAR APPEND ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "CREATE TABLE $db.empty (n UInt8) ENGINE = Memory",
                "SYSTEM WAIT VIEW $db.fresh",
                "SYSTEM WAIT VIEW $db.appending",
                "BACKUP DATABASE $db TO Disk('backups', '$db')",
                "BACKUP DATABASE $db TO Disk('backups', '$db-structure') SETTINGS structure_only = 1");

        assertThat(restore(disk, database, "--table", database + ".target", "--replace")
                        .exits(3)
                        .err())
                .contains("refreshable view", "--allow-incomplete");
        restore(disk, database + "-structure", "--table", database + ".t", "--replace")
                .exits(0);
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("(100000)");
        assertThat(steward("backup", "show", disk.toString(), database).exits(0).out())
                .containsPattern("appending +MaterializedView +1 part")
                .containsPattern("empty +Memory +0 rows");
    }

    @Test
    void aBackupOfTheServerIsShownByItsPlace() {
        run("BACKUP TABLE $db.t TO Disk('backups', 'nested/$db')", "BACKUP TABLE $db.t TO File('$db.tar')");

        assertThat(onEngine("server-side", "show", "Disk('backups', 'nested/" + database + "')")
                        .exits(0)
                        .out())
                .contains(database + ".t");
        assertThat(onEngine("server-side", "show", "File('" + database + ".tar')")
                        .exits(0)
                        .out())
                .contains(database + ".t");
        assertThat(onEngine("server-side", "show", "File('/srv/absent/b')")
                        .exits(1)
                        .err())
                .contains("'sftp://127.0.0.1/srv/absent' 'b'");
        assertThat(Stream.of("https://lake.s3.eu-west-1.amazonaws.com/ch/b/", "http://127.0.0.1:9/lake/ch/b")
                        .map(url -> BackupAddress.of(
                                Location.parse("S3('" + url + "', 'key', 'secret')"), embedded.session())))
                .extracting(BackupAddress::folder, BackupAddress::name, BackupAddress::endpoint)
                .containsExactly(tuple("s3://lake/ch", "b", ""), tuple("s3://lake/ch", "b", "http://127.0.0.1:9"));
    }

    @Test
    void aBackupOfTablesAloneLeavesTheirDatabaseAsItIs() {
        run(
                "ALTER DATABASE $db MODIFY COMMENT 'kept'",
                "BACKUP TABLE $db.t TO Disk('backups', '$db')",
                "DROP TABLE $db.t SYNC");

        restore(disk, database).exits(0);

        assertThat(value("SELECT comment, (SELECT count() FROM $db.t) FROM system.databases WHERE name = '$db'"))
                .isEqualTo("('kept',100000)");
    }

    @Test
    void aClusterGivesOneReplicaOfEachShard() throws IOException {
        run(
                "BACKUP TABLE $db.t TO Disk('backups', '$db-1') SETTINGS deduplicate_files = 0",
                "TRUNCATE TABLE $db.t",
                "INSERT INTO $db.t VALUES (7, 7)",
                "BACKUP TABLE $db.t TO Disk('backups', '$db-2') SETTINGS deduplicate_files = 0",
                "DROP TABLE $db.t SYNC");
        var files = new NativeFiles();
        for (int host = 0; host < 4; host++) {
            files.withAll(
                    "shards/" + (host / 2 + 1) + "/replicas/" + (host % 2 + 1) + "/",
                    disk.resolve(database + "-" + (host / 2 + 1)));
        }
        files.writeTo(home.resolve("cluster"));

        assertThat(restore(home, "cluster").exits(0).err()).contains("from 2 shards");
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("(100001)");

        run("INSERT INTO $db.t VALUES (8, 8)");
        assertThat(restore(home, "cluster", "--replace").exits(3).err()).contains("--merge-shards", "--from-shard");
        restore(home, "cluster", "--replace", "--from-shard", "3").exits(2);
        restore(home, "cluster", "--replace", "--from-shard", "2").exits(0);
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("(1)");
        restore(home, "cluster", "--replace", "--merge-shards").exits(0);
        assertThat(value("SELECT count() FROM $db.t")).isEqualTo("(100001)");
    }

    @Test
    void functionsAndAccessEntitiesAreListedAndExported() throws IOException {
        String role = UUID.randomUUID().toString();
        new NativeFiles()
                .with("data/system/functions/with%2Dvat.sql", "CREATE FUNCTION `with-vat` AS x -> (x * 1.2)")
                .with(
                        "data/system/roles/access01.txt",
                        role + "\tROLE\treader\nATTACH ROLE reader;\nATTACH GRANT SELECT ON shop.* TO reader;\n\n")
                .with(
                        "data/system/users/access-1.txt",
                        UUID.randomUUID() + "\tUSER\tann\nATTACH USER ann;\nATTACH GRANT ID('" + role
                                + "') TO ann;\n\nDEPENDENCIES\n" + UUID.randomUUID() + "\tROLE\tabsent\n")
                .with("metadata/system/users.sql", "CREATE TABLE system.users (`name` String) ENGINE = SystemUsers")
                .writeTo(home.resolve("all"));

        assertThat(steward("backup", "show", home.toString(), "all", "--json")
                        .exits(0)
                        .json()
                        .path("objects")
                        .findValuesAsText("name"))
                .containsExactly("with-vat", "role reader", "user ann");
        assertThat(steward("backup", "access", home.toString(), "all").exits(0).out())
                .contains("CREATE USER ann;", "GRANT `reader` TO ann;");
        assertThat(steward("backup", "sql", home.toString(), "all").exits(0).out())
                .contains("CREATE FUNCTION `with-vat` AS");
    }
}
