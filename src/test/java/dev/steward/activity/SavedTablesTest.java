package dev.steward.activity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.steward.activity.PartitionComparison.Line;
import dev.steward.activity.PartitionComparison.Status;
import dev.steward.app.Wiring;
import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.engine.ShardEngine;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.protect.coverage.CoverageCheck;
import dev.steward.protect.coverage.TableCoverage;
import dev.steward.repair.RowFilter;
import dev.steward.restore.Restorer;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.recovery.AsidePlans;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A backup of data parts, which lists no row counts and needs the engine for its rows. */
class SavedTablesTest {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @TempDir
    Path home;

    private final Job job = Job.unwatched();
    private String db;
    private Workbench workbench;
    private RepositoryTables repository;

    @BeforeEach
    void backUp() {
        db = scratch.database();
        workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC());
        scratch.runIn(
                db,
                "CREATE TABLE $db.t (n UInt64, p UInt8, s LowCardinality(Nullable(String)), a Array(UInt8)) ENGINE = MergeTree PARTITION BY p ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.sums ENGINE = AggregatingMergeTree ORDER BY p AS SELECT p, sumState(n) AS total FROM $db.t GROUP BY p",
                "CREATE VIEW $db.plain AS SELECT 1",
                "INSERT INTO $db.t SELECT number, number % 3, NULL, [1] FROM numbers(900)",
                "BACKUP DATABASE $db TO Disk('backups', '$db/monday')");
        repository = RepositoryTables.read(
                "disk", Repository.inFolder(NativeFiles.diskOf(scratch.server()).resolve(db)), null, job);
    }

    @Test
    void anEmptyPartInTheBackupIsNoDifference() {
        scratch.runIn(
                db,
                "ALTER TABLE $db.t MODIFY SETTING remove_empty_parts = 0",
                "INSERT INTO $db.t VALUES (1000, 1, 'x', []), (1001, 7, 'x', [])",
                "ALTER TABLE $db.t DELETE WHERE n >= 1000 SETTINGS mutations_sync = 1",
                "BACKUP TABLE $db.t TO Disk('backups', '$db/emptied')");
        Backup backup = Repository.inFolder(NativeFiles.diskOf(scratch.server()).resolve(db))
                .open("emptied");
        var table = new TableName(db, "t");

        assertThat(backup.dataOf(table).parts()).anyMatch(part -> part.rows().orElseThrow() == 0);
        assertThat(Presence.of(backup, scratch.session(), job)).containsEntry(ObjectId.of(table), Presence.IDENTICAL);
    }

    @Test
    void comparesPartitionsByTheirPartsAndCounts() {
        scratch.runIn(
                db,
                "ALTER TABLE $db.t DROP PARTITION 0",
                "INSERT INTO $db.t VALUES (1000, 1, 'x', []), (1001, 7, 'x', [])");
        SavedTable saved = listed("t").latestBackup().orElseThrow();

        assertThat(saved.countRows(job)).contains(900L);
        assertThat(PartitionComparison.of(saved.name(), saved, workbench.scratch(), scratch.session())
                        .lines())
                .extracting(Line::label, Line::savedRows, Line::liveRows, Line::status)
                .containsExactly(
                        tuple("0", 300L, null, Status.MISSING),
                        tuple("1", 300L, 301L, Status.GROWN),
                        tuple("2", 300L, 300L, Status.UNCHANGED),
                        tuple("7", null, 1L, Status.NEW));
    }

    @Test
    void partsOfTheSameNamesOnAnotherShardAreNotUnchanged() {
        String creating = "CREATE TABLE " + db + ".twin UUID '" + UUID.randomUUID()
                + "' (n UInt64) ENGINE = MergeTree ORDER BY n";
        String filling = "INSERT INTO " + db + ".twin SELECT * FROM numbers";
        scratch.runIn(db, creating, filling + "(5)");
        try (var other = new ShardEngine(home.resolve("other"))) {
            other.start();
            other.run(
                    "CREATE DATABASE " + db,
                    creating,
                    filling + "(9)",
                    "SELECT sleep(1.1)",
                    "BACKUP TABLE " + db + ".twin TO Disk('backups', 'b')");
        }
        repository = RepositoryTables.read("disk", Repository.inFolder(home.resolve("other/backups")), null, job);
        SavedTable saved = listed("twin").latestBackup().orElseThrow();

        assertThat(PartitionComparison.of(saved.name(), saved, workbench.scratch(), scratch.session())
                        .lines())
                .extracting(Line::savedRows, Line::liveRows, Line::status)
                .containsExactly(tuple(9L, 5L, Status.SHRUNK));
    }

    @Test
    void aFilterSearchesEveryPartitionOfABackup() {
        SavedTable saved = listed("t").latestBackup().orElseThrow();

        RowPage page = RowPage.ofBackup(saved, RowFilter.parse("n IN (0, 899)"), "UTC", workbench.scratch(), job);

        assertThat(textsOf(page))
                .containsExactly(Arrays.asList("0", "0", null, "[1]"), Arrays.asList("899", "2", null, "[1]"));
        assertThat(page.more()).isFalse();
    }

    @Test
    void aFilteredPageOfABackupHasDefaultsAndTheTimesOfTheLiveServer() {
        scratch.runIn(
                db,
                "CREATE TABLE $db.timed (at DateTime) ENGINE = MergeTree ORDER BY at",
                "INSERT INTO $db.timed VALUES (0)",
                "ALTER TABLE $db.timed ADD COLUMN later UInt8 DEFAULT 7",
                "BACKUP TABLE $db.timed TO Disk('backups', '$db/tuesday')");
        repository = RepositoryTables.read(
                "disk", Repository.inFolder(NativeFiles.diskOf(scratch.server()).resolve(db)), null, job);
        SavedTable saved = listed("timed").latestBackup().orElseThrow();

        RowPage page = RowPage.ofBackup(saved, RowFilter.parse("later = 7"), "Asia/Tokyo", workbench.scratch(), job);

        assertThat(textsOf(page)).containsExactly(List.of("1970-01-01 09:00:00", "7"));
    }

    @Test
    void aRepairOpensOnAWholeBackupRatherThanANewerOneThatLacksRows() {
        ListedTable listed = listed("t");
        SavedTable whole = listed.latestBackup().orElseThrow();
        var lacking = new SavedTable(
                "",
                whole.repository(),
                whole.backup(),
                whole.item(),
                whole.uuid(),
                whole.on(),
                new RowsHeld("A row policy hid rows.", null),
                whole.clockShift());
        var both = new ListedTable(
                listed.name(),
                listed.uuid(),
                listed.live(),
                null,
                List.of(lacking, whole),
                List.of(),
                listed.trouble());

        assertThat(both.backupToRepairFrom()).contains(whole);
        assertThat(both.lastBackupBefore(whole.end().plusSeconds(1))).contains(whole);
    }

    @Test
    void aMaterializedViewStandsForItsInnerTable() {
        assertThat(textsOf(RowPage.ofLive(listed("sums").name(), RowFilter.parse("p = 0"), scratch.session())))
                .containsExactly(List.of("0", "134550"));
        assertThat(LiveTables.names(scratch.session()))
                .contains(new TableName(db, "sums"))
                .doesNotContain(new TableName(db, "plain"));
    }

    @Test
    void bytesAreSpelledOutAndDecimalsKeepTheirZeros() {
        scratch.runIn(
                db,
                "CREATE TABLE $db.odd (hash String, price Decimal(9, 2), tip Nullable(Decimal(9, 1))) ENGINE = Memory",
                "INSERT INTO $db.odd VALUES (unhex('FF0041'), 1.5, NULL)");

        assertThat(textsOf(RowPage.ofLive(new TableName(db, "odd"), RowFilter.parse(""), scratch.session())))
                .containsExactly(Arrays.asList("\\xff\\x00A", "1.50", null));
    }

    @Test
    void aTableThatWasReplacedIsKnownByItsRealName() {
        scratch.session()
                .preferring(Map.of("database_atomic_wait_for_drop_and_detach_synchronously", "0"))
                .execute(Sql.of(
                        "CREATE OR REPLACE TABLE ? (n UInt64, p UInt8) ENGINE = MergeTree ORDER BY n",
                        new TableName(db, "t")));

        assertThat(DroppedTable.all(scratch.session()).stream()
                        .filter(dropped -> dropped.name().database().equals(db))
                        .map(dropped -> ReplacedTables.successorOf(dropped, scratch.session())))
                .containsExactly(Optional.of(new TableName(db, "t")));
    }

    @Test
    void onlyABackupThatHadEndedCountsAsBeforeAStatement() {
        ListedTable table = listed("t");
        SavedTable saved = table.latestBackup().orElseThrow();

        assertThat(table.lastBackupBefore(saved.end())).isEmpty();
        assertThat(table.lastBackupBefore(saved.end().plusSeconds(1))).contains(saved);
        assertThat(statusAfter(35, saved)).isEqualTo(TableCoverage.Status.PROTECTED);
        assertThat(statusAfter(37, saved)).isEqualTo(TableCoverage.Status.OUTDATED);
    }

    @Test
    void westOfGreenwichTheServersOwnBackupIsLaterThanItSays() {
        SavedTable saved = listed("t").latestBackup().orElseThrow();

        assertThat(saved.madeAt(Duration.ofHours(-8)).end())
                .isEqualTo(saved.backup().endedAt().plus(Duration.ofHours(8)));
    }

    private TableCoverage.Status statusAfter(int hours, SavedTable saved) {
        var clock = Clock.fixed(saved.time().plus(Duration.ofHours(hours)), ZoneOffset.UTC);
        return Wiring.workbench(TestServers.environment(home), clock)
                .coverage()
                .assess(
                        ServerIdentity.of(scratch.session()),
                        List.of(listed("t")),
                        List.of(),
                        CoverageCheck.USUAL_MAX_AGE,
                        scratch.session())
                .tables()
                .get(saved.name())
                .status();
    }

    @Test
    void aSetAsideTableIsReadOnceItIsOpen() {
        scratch.runIn(db, "DROP VIEW $db.sums SYNC", "INSERT INTO $db.t VALUES (1000, 1, 'late', [])");
        SavedTable saved = listed("t").latestBackup().orElseThrow();
        var request = new RestoreRequest(saved.open(job), Set.of(saved.item().id()), Action.REPLACE);
        workbench
                .plans()
                .apply(
                        Restorer.plan(request, workbench.journal(), workbench.scratch(), scratch.server(), job),
                        scratch.server(),
                        job);
        scratch.run("SYSTEM FLUSH LOGS");
        assertThat(Statements.of(saved.name(), scratch.session()).all())
                .isNotEmpty()
                .allMatch(Statement::isStewards);
        RowFilter late = RowFilter.parse("s = 'late'");

        assertThatThrownBy(() -> RowPage.ofAside(aside(), late, scratch.session()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("is closed");
        workbench
                .plans()
                .apply(
                        new AsidePlans(workbench.journal().read(), false, scratch.server(), job).open(aside()),
                        scratch.server(),
                        job);

        assertThat(textsOf(RowPage.ofAside(aside(), late, scratch.session())))
                .containsExactly(List.of("1000", "1", "late", "[]"));
        workbench
                .plans()
                .apply(
                        new AsidePlans(workbench.journal().read(), false, scratch.server(), job)
                                .purge(List.of(aside())),
                        scratch.server(),
                        job);
    }

    private AsideTable aside() {
        return AsideTable.all(workbench.journal().read(), scratch.session()).get(0);
    }

    private ListedTable listed(String table) {
        return LiveTables.read(new StateTables(db, "state"), scratch.session()).with(List.of(repository)).stream()
                .filter(one -> one.name().equals(new TableName(db, table)))
                .findFirst()
                .orElseThrow();
    }

    private static List<List<String>> textsOf(RowPage page) {
        return page.rows().stream()
                .map(row -> row.stream().map(RowPage.Cell::text).toList())
                .toList();
    }
}
