package dev.steward.cli;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Scratch;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's restore of a whole database. */
class ServerSideDatabaseTest extends CliCase {
    private static final String HOLD = "SYSTEM STOP TTL MERGES";

    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    private String database;
    private String copy;
    private String place;
    private FaultyProxy proxy;

    @BeforeEach
    void createTable() throws IOException {
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
        proxy = new FaultyProxy(TestServers.embedded());
        database = embedded.database();
        copy = embedded.database();
        place = "Disk('backups', '" + database + "')";
        embedded.runIn(copy, "DROP DATABASE $db SYNC");
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n % 5 ORDER BY n AS SELECT number AS n FROM numbers(1000)");
    }

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    @Test
    void noViewRefreshesBeforeTheRowsAreThereAndTheRestoreCanBeUndone() {
        String live = embedded.database();
        createExpiringTable();
        run(
                "CREATE TABLE " + live + ".total (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.fresh REFRESH EVERY 1 YEAR TO " + live
                        + ".total AS SELECT count() AS n FROM $db.t",
                "SYSTEM WAIT VIEW $db.fresh",
                "CREATE VIEW $db.v AS SELECT n FROM $db.t");
        backUp();
        run("DROP DATABASE $db SYNC");

        assertThat(restore("--without-ttl").exits(0).json().path("status").asText())
                .isEqualTo("done");

        run("SYSTEM WAIT VIEW $db.fresh");
        assertThat(embedded.column("SELECT n AS v FROM ?", new TableName(live, "total")))
                .containsExactly("1000");
        viaProxy("undo").exits(0);
        assertThat(embedded.tablesIn(database)).isEmpty();
    }

    @Test
    void anUndoAsksTheServerWhetherARestoreThatNobodyWatchedHasEnded() {
        backUp();
        run("DROP DATABASE $db SYNC");
        restore("--no-wait").exits(0);
        eventually()
                .until(() -> embedded.column("SELECT id AS v FROM system.backups WHERE status = 'RESTORING'")
                        .isEmpty());
        assertThat(count(database, "t")).isEqualTo("1000");

        viaProxy("undo").exits(0);

        assertThat(embedded.tablesIn(database)).isEmpty();
    }

    @Test
    void expiredRowsWaitForAChoiceAndTheRestoreIsThenRepeated() {
        createExpiringTable();
        backUp();
        restore().exits(3);
        run("DROP DATABASE $db SYNC");

        assertThat(restore().exits(3).err()).contains("would remove 4 ", "--without-ttl");
        restore("--without-ttl").exits(0);

        assertThat(List.of(count(database, "events"), count(database, "t"))).containsExactly("5", "1000");
    }

    @Test
    void anUpsertThatIsAcknowledgedDuringTheRestoreWins() {
        run(
                "CREATE TABLE $db.r ENGINE = ReplacingMergeTree ORDER BY n AS SELECT number AS n, 0 AS v FROM numbers(100000)");
        backUp();
        run("DROP DATABASE $db SYNC");
        var writer = new Writer(embedded.server(), "INSERT INTO " + database + ".r VALUES (?, 1)", n -> n);
        try (writer) {
            restore().exits(0);
            eventually().until(() -> writer.acknowledged().size() > 2);
        }

        assertThat(embedded.column("SELECT sum(v) AS v FROM ? FINAL", new TableName(database, "r")))
                .containsExactly("" + writer.acknowledged().size());
    }

    @Test
    void aCopyThatWouldWriteWhereTheOriginalDoesIsRefused() {
        String live = embedded.database();
        run(
                "CREATE TABLE " + live + ".total (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE TABLE $db.buffer AS $db.t ENGINE = Buffer(" + live + ", total, 1, 0, 0, 0, 0, 0, 0)");
        backUp();

        assertThat(restore("--as", copy).exits(3).err()).contains(copy + ".buffer would go to the same place");
    }

    @Test
    void aStewardThatIsKilledBeforeTheServerHasBegunWithTheRowsClaimsNothing() throws IOException {
        createExpiringTable();
        backUp();
        run("DROP DATABASE $db SYNC");
        proxy.before(HOLD, proxy::block);

        try (var steward = new StewardProcess(
                home,
                environment,
                "--uri",
                TestServers.uriOf(proxy.settings()),
                "--yes",
                "server-side",
                "restore",
                place,
                "--database",
                database,
                "--no-wait")) {
            eventually().until(() -> proxy.count(HOLD) > 0);
            steward.handle().destroyForcibly();
            steward.exitCode();
        }

        viaProxy("server-side", "list").exits(0);
        assertThat(viaProxy("recover").exits(3).err()).contains("may lack the backup's rows");
        viaProxy("undo").exits(0);
        assertThat(embedded.tablesIn(database)).isEmpty();
    }

    @Test
    void aBackupThatStewardCannotReadIsRestoredOnlyUnderItsOwnNameAndNoTtlIsFaster() {
        createExpiringTable();
        backUp();
        run("DROP DATABASE $db SYNC");
        hideTheBackupsFolder("/nowhere/");
        var rowsAtTheHold = new CopyOnWriteArrayList<String>();
        proxy.before(HOLD, () -> rowsAtTheHold.add(count(database, "events")));

        assertThat(restore("--as", copy).exits(3).err()).contains("must read the backup", "sftp://127.0.0.1/nowhere");
        assertThat(restore().exits(1).err()).contains("would remove 4 ", "--without-ttl");
        viaProxy(
                        "server-side",
                        "watch",
                        viaProxy("server-side", "list").json().at("/0/id").asText(),
                        "--without-ttl")
                .exits(0);

        assertThat(rowsAtTheHold).containsExactly("0");
        assertThat(List.of(count(database, "events"), count(database, "t"))).containsExactly("5", "1000");
        run("DROP DATABASE $db SYNC");
        restore("--drop-expired").exits(0);
        eventually().until(() -> count(database, "events").equals("1"));
    }

    @Test
    void whenTheServerRestoresAloneNoViewRefreshesEarlyOrAppendsAnExtraBatch() {
        String live = embedded.database();
        run(
                "CREATE TABLE " + live + ".total (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.fresh REFRESH EVERY 1 YEAR TO " + live
                        + ".total AS SELECT count() AS n FROM $db.t",
                "CREATE MATERIALIZED VIEW $db.history REFRESH EVERY 1 YEAR APPEND ENGINE = MergeTree ORDER BY n AS SELECT count() AS n FROM $db.t",
                "SYSTEM WAIT VIEW $db.fresh",
                "SYSTEM WAIT VIEW $db.history");
        backUp();
        run("DROP DATABASE $db SYNC");
        hideTheBackupsFolder("/nowhere/");
        var beforeTheRows = new CopyOnWriteArrayList<String>();
        proxy.before(" ASYNC", () -> beforeTheRows.addAll(refreshes("toString(status)")));

        restore().exits(0);

        assertThat(beforeTheRows).containsExactly("Disabled", "Disabled");
        eventually()
                .until(() -> refreshes("concat(toString(status), ' ', toString(last_success_time IS NULL))")
                        .equals(List.of("Scheduled 0", "Scheduled 1")));
        assertThat(embedded.column("SELECT n AS v FROM ?", new TableName(live, "total")))
                .containsExactly("1000");
        assertThat(count(database, "history")).isEqualTo("1");
    }

    @Test
    void whenTheServerRestoresAloneAnEarlyInsertIsKeptAndALateViewIsNamed() {
        backUp();
        run("DROP DATABASE $db SYNC");
        hideTheBackupsFolder("/nowhere/");
        proxy.before(" ASYNC", () -> run("INSERT INTO $db.t VALUES (1)"));

        restore().exits(0);
        assertThat(count(database, "t")).isEqualTo("1001");

        run("CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY n AS SELECT n FROM $db.t");
        place = "Disk('backups', '" + database + "-b')";
        backUp();
        run("DROP DATABASE $db SYNC");
        proxy.before("-all-probe", () -> run("INSERT INTO $db.t VALUES (2)"));

        assertThat(restore().exits(1).err()).contains("may have missed the first inserts: own");
        assertThat(count(database, "t")).isEqualTo("1003");
    }

    @Test
    void whenTheServerRestoresAloneEmptyTablesAreNoObstacleAndUndoKnowsWhetherAnyoneHasWritten() {
        run("TRUNCATE TABLE $db.t", "CREATE TABLE $db.u AS $db.t");
        backUp();
        run("DROP DATABASE $db SYNC");
        hideTheBackupsFolder("/nowhere/");
        restore().exits(0);
        assertThat(embedded.tablesIn(database)).containsExactly("t", "u");

        run("INSERT INTO $db.t VALUES (1)");
        place = "Disk('backups', '" + database + "-b')";
        backUp();
        run("DROP DATABASE $db SYNC");
        // As if the restore had ended an hour before Steward looked.
        proxy.rewrite("SELECT now64", "SELECT INTERVAL 1 HOUR + now64");
        restore().exits(0);
        viaProxy("undo").exits(0);

        proxy.before(" ASYNC", () -> run("INSERT INTO $db.t VALUES (2)"));
        restore().exits(0);
        assertThat(viaProxy("undo").exits(3).err()).contains(".t has 2 rows now");
    }

    @Test
    void undoAlsoKnowsOfInsertsIntoADatabaseWhoseNameNeedsBackticks() {
        database = embedded.database("-eu");
        String quoted = Quote.name(database);
        embedded.runIn(
                quoted,
                "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "BACKUP DATABASE $db TO " + place,
                "DROP DATABASE $db SYNC");
        hideTheBackupsFolder("/nowhere/");
        proxy.after(" ASYNC", () -> {
            eventually().until(() -> embedded.tablesIn(database).contains("t"));
            embedded.runIn(quoted, "INSERT INTO $db.t VALUES (2)");
        });
        restore().exits(0);

        assertThat(viaProxy("undo").exits(3).err()).contains(".t has 2 rows now");
    }

    @Test
    void twoRestoresByTheServerAloneNeverBothAddTheRows() {
        backUp();
        run("DROP DATABASE $db SYNC");
        hideTheBackupsFolder("/nowhere/");
        var second = new CompletableFuture<Result>();
        proxy.before(
                "-name-probe",
                () -> second.complete(steward(
                        "--uri",
                        TestServers.uriOf(TestServers.embedded()),
                        "--yes",
                        "server-side",
                        "restore",
                        place,
                        "--database",
                        database,
                        "--no-wait")));

        restore().exits(0);

        second.join().exits(3);
        assertThat(count(database, "t")).isEqualTo("1000");
    }

    @Test
    void whenTheServerRestoresAloneAnOlderRowNeverReplacesAnEarlyUpsert() {
        run("CREATE TABLE $db.r ENGINE = ReplacingMergeTree ORDER BY n AS SELECT 1 AS n, 'old' AS v");
        backUp();
        run("DROP DATABASE $db SYNC");
        hideTheBackupsFolder("/nowhere/");
        proxy.before(" ASYNC", () -> run("INSERT INTO $db.r VALUES (1, 'new')"));

        assertThat(restore().exits(1).err()).contains("already contains some data");
        assertThat(viaProxy("journal").json().at("/0/status").asText()).isEqualTo("failed");

        assertThat(embedded.column("SELECT v FROM ? FINAL", new TableName(database, "r")))
                .containsExactly("new");
    }

    @Test
    void aCopiedDictionaryReadsTheCopyAndAFileAtAFixedPathIsRefused() {
        run(
                "CREATE DICTIONARY $db.d (n UInt64) PRIMARY KEY n SOURCE(CLICKHOUSE(DB '$db' TABLE 't')) LAYOUT(HASHED()) LIFETIME(0)");
        backUp();
        run("TRUNCATE TABLE $db.t");

        restore("--as", copy).exits(0);
        assertThat(count(copy, "d")).isEqualTo("1000");
        assertThat(viaProxy("server-side", "restore", place, "--table", database + ".d", "--as", copy + ".e")
                        .exits(3)
                        .err())
                .contains("is a dictionary");

        run("CREATE TABLE $db.f (n UInt64) ENGINE = File(TSV, '$db.tsv')");
        place = "Disk('backups', '" + database + "-b')";
        backUp();
        assertThat(restore("--as", embedded.database(), "--allow-incomplete")
                        .exits(3)
                        .err())
                .contains(".f would go to the same place");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".tar", "-increment"})
    void aCopyNeverTouchesTheOriginalWhileAClientInserts(String ending) {
        run(
                "CREATE TABLE $db.target (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.feed TO $db.target AS SELECT source.n AS n FROM $db.t AS source",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY n POPULATE AS SELECT n FROM $db.t",
                "CREATE TABLE $db.buffer AS $db.t ENGINE = Buffer($db, t, 1, 0, 0, 0, 0, 0, 0)",
                "CREATE TABLE $db.log ENGINE = Log AS SELECT 1 AS n");
        String base = place;
        backUp();
        place = "Disk('backups', '" + database + "-later/2" + ending + "')";
        run("BACKUP DATABASE $db TO " + place + (ending.equals("-increment") ? " SETTINGS base_backup = " + base : ""));
        long sent;
        try (var writer = new Writer(embedded.server(), "INSERT INTO " + database + ".t VALUES (?)", n -> 5000 + n)) {
            writer.await(2);
            assertThat(restore("--as", copy, "--dry-run").exits(0).out()).contains("RESTORE TABLE");
            restore("--as", copy).exits(0);
            writer.await(2);
            writer.hold();
            sent = writer.acknowledged().size();
            embedded.runIn(copy, "INSERT INTO $db.buffer VALUES (7), (8)");

            assertThat(List.of(count(database, "t"), count(database, "target")))
                    .containsExactly("" + (1000 + sent), "" + sent);
            writer.resume();
        }
        assertThat(proxy.count("RESTORE TABLE")).isOne();
        assertThat(Stream.of("t", "target", "own", "log").map(table -> count(copy, table)))
                .containsExactly("1002", "2", "1002", "1");
    }

    @Test
    void aCopyAsksAboutExpiredRowsAndCanBeUndone() {
        createExpiringTable();
        backUp();

        assertThat(restore("--as", copy).err()).contains("would remove 4 ", "--without-ttl");
        assertThat(embedded.tablesIn(copy)).doesNotContain("events");
        restore("--as", copy, "--without-ttl").exits(0);

        assertThat(List.of(count(copy, "events"), count(copy, "t"))).containsExactly("5", "1000");
        viaProxy("undo").exits(0);
        assertThat(embedded.tablesIn(copy)).doesNotContain("events");
        restore("--as", copy, "--no-wait").exits(3);
    }

    @Test
    void aPendingRenameGivesTheRightValuesOrARefusal() {
        run(
                "ALTER TABLE $db.t ADD COLUMN v UInt8",
                "INSERT INTO $db.t VALUES (1, 7)",
                "SYSTEM STOP MERGES $db.t",
                "ALTER TABLE $db.t RENAME COLUMN v TO w SETTINGS alter_sync = 0");
        backUp();

        restore("--as", copy).exits(0);

        assertThat(embedded.column("SELECT sum(w) AS v FROM ?", new TableName(copy, "t")))
                .containsExactly("7");
        assertThat(viaProxy("server-side", "restore", place, "--table", database + ".t", "--as", copy + ".u")
                        .exits(3)
                        .err())
                .contains("RENAME COLUMN");
        run("DROP DATABASE $db SYNC");
        assertThat(restore("--no-wait").exits(3).err()).contains("RENAME COLUMN");
        restore().exits(0);
        assertThat(embedded.column("SELECT sum(w) AS v FROM ?", new TableName(database, "t")))
                .containsExactly("7");
    }

    @Test
    void aPreviewAndARehearsalNameAPendingMutation() {
        run("SYSTEM STOP MERGES $db.t", "ALTER TABLE $db.t DELETE WHERE n < 5 SETTINGS mutations_sync = 0");
        backUp();
        String folder = embedded.column("SELECT path AS v FROM system.disks WHERE name = 'backups'")
                .get(0);

        assertThat(steward("backup", "preview", folder, database, database + ".t")
                        .exits(0)
                        .err())
                .contains("was waiting for: DELETE");
        assertThat(steward("backup", "rehearse", folder, database).exits(0).out())
                .contains("was waiting for: DELETE");
    }

    @Test
    void anotherBackupOfTheSameNameOnThisMachineIsNotMixedWithTheServers() {
        backUp();
        run(
                "BACKUP DATABASE $db TO Disk('backups', '" + database + "-local/" + database + "-b')",
                "INSERT INTO $db.t VALUES (1)");
        place = "Disk('backups', '" + database + "-b')";
        backUp();
        hideTheBackupsFolder(embedded.column("SELECT path AS v FROM system.disks WHERE name = 'backups'")
                        .get(0) + database + "-local/");

        assertThat(restore("--as", copy).exits(3).err()).contains("The server has another backup at");

        assertThat(embedded.tablesIn(copy)).isEmpty();
    }

    private List<String> refreshes(String expression) {
        return embedded.column(
                "SELECT " + expression + " AS v FROM system.view_refreshes WHERE database = ? ORDER BY view", database);
    }

    private void hideTheBackupsFolder(String shown) {
        proxy.rewrite("SELECT path FROM system.disks", "SELECT '" + shown + "' AS path FROM system.disks");
    }

    private void createExpiringTable() {
        run("CREATE TABLE $db.events (at DateTime) ENGINE = MergeTree ORDER BY at TTL at + INTERVAL 1 DAY");
        insertExpiredRows();
    }

    private void insertExpiredRows() {
        run(
                HOLD + " $db.events",
                "INSERT INTO $db.events SELECT now() - INTERVAL 2 * number DAY FROM numbers(5) SETTINGS optimize_on_insert = 0");
    }

    private void backUp() {
        run("BACKUP DATABASE $db TO " + place);
    }

    private void run(String... statements) {
        embedded.runIn(database, statements);
    }

    private Result restore(String... options) {
        return viaProxy(
                Stream.concat(Stream.of("server-side", "restore", place, "--database", database), Stream.of(options))
                        .toArray(String[]::new));
    }

    private Result viaProxy(String... arguments) {
        return steward(Stream.concat(
                        Stream.of("--uri", TestServers.uriOf(proxy.settings()), "--json", "--yes"),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }

    private String count(String in, String table) {
        return embedded.column("SELECT count() AS v FROM ?", new TableName(in, table))
                .get(0);
    }
}
