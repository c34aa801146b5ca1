package dev.steward.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Takes each main task once through the server that {@code STEWARD_TEST_URI} names. It runs only when it is named, as
 * {@code .ci/check-versions} does. The server needs a disk {@code backups} whose folder is on this machine.
 */
class ServerVersionCheck extends CliCase {

    private static final List<String> READS = List.of(
            "$db.orders",
            "$db.kinds",
            "$db.notes",
            "$db.large",
            "(SELECT day, sumMerge(total) FROM $db.daily GROUP BY day)",
            "(SELECT day, sum(orders) FROM $db.counted GROUP BY day)");

    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    private String database;
    private String orders;

    @BeforeEach
    void createOrders() {
        assertThat(System.getenv("STEWARD_TEST_URI")).as("STEWARD_TEST_URI").isNotBlank();
        database = scratch.database();
        orders = database + ".orders";
        run(
                "CREATE TABLE $db.orders (id UInt64, day Date DEFAULT '2026-04-01', total Int64, note String)"
                        + " ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id",
                "INSERT INTO $db.orders SELECT number, toDate('2026-01-01') + number % 90, number * 2, toString(number) FROM numbers(900)");
    }

    @Test
    void aDroppedDatabaseComesBackHereAndInTheEmbeddedEngine() {
        createTheRest();
        run(
                "CREATE DICTIONARY $db.names (id UInt64, note String) PRIMARY KEY id SOURCE(CLICKHOUSE(DB '$db' TABLE 'orders')) LAYOUT(FLAT()) LIFETIME(0)");
        List<String> saved = contents(scratch, database);
        backUp("b", "--rows");
        ok("backup", "verify", repository(), "b");
        assertThat(ok("backup", "diff", repository(), "b").json())
                .noneMatch(line -> line.toString().contains(database));
        ok("coverage", repository(), "--database", database);

        run("DROP DATABASE $db SYNC");
        ok("restore", repository(), "b");

        assertThat(contents(scratch, database)).isEqualTo(saved);
        assertThat(value("dictGet('$db.names', 'note', 7)")).isEqualTo("7");
        assertThat(ok("restore", repository(), "b").json().path("steps")).isEmpty();
        run("INSERT INTO $db.orders (id, total) VALUES (1000, 5)");
        assertThat(value("SELECT sumMerge(total) FROM $db.daily WHERE day = '2026-04-01'"))
                .isEqualTo("5");
        assertThat(contents(embedded, restoreIntoEmbedded(repository(), "b"))).isEqualTo(saved);
    }

    @Test
    void aReplacementKeepsLateRowsAndIsUndone() {
        createTheRest();
        String saved = digest("$db.orders");
        backUp("b", "--rows");
        run("ALTER TABLE $db.orders UPDATE total = 0 WHERE 1 SETTINGS mutations_sync = 2");
        String damaged = digest("$db.orders");

        assertThat(withLateInsert("EXCHANGE TABLES", "restore", repository(), "b", "--table", orders, "--replace"))
                .isEqualTo(saved);

        ok("undo");
        assertThat(digest("$db.orders WHERE id < 1000")).isEqualTo(damaged);
        assertThat(value("SELECT count() FROM $db.orders WHERE id = 1000")).isEqualTo("1");
        JsonNode aside = ok("aside", "list")
                .json()
                .valueStream()
                .filter(table -> table.path("former_database").asText().equals(database))
                .findFirst()
                .orElseThrow();
        ok(
                "aside",
                "purge",
                new TableName(
                                aside.path("database").asText(),
                                aside.path("table").asText())
                        .toString(),
                "--accept-loss");
    }

    @Test
    void changedViewsAreReplacedAndThatIsUndone() {
        createTheRest();
        backUp("b", "--rows");
        run(
                "DROP VIEW $db.to_daily SYNC",
                "DROP VIEW $db.counted SYNC",
                "CREATE MATERIALIZED VIEW $db.to_daily TO $db.daily AS SELECT day, sumState(total * 10) AS total FROM $db.orders GROUP BY day",
                "CREATE MATERIALIZED VIEW $db.counted ENGINE = MergeTree ORDER BY day AS SELECT day, count() * 10 AS orders FROM $db.orders GROUP BY day");
        String seen =
                "(SELECT sumMerge(total) FROM $db.daily WHERE day = '%1$s'), (SELECT sum(orders) FROM $db.counted WHERE day = '%1$s')";

        ok(
                "restore",
                repository(),
                "b",
                "--table",
                database + ".to_daily",
                "--table",
                database + ".counted",
                "--replace",
                "--accept-loss");
        run("INSERT INTO $db.orders (id, day, total) VALUES (1000, '2026-05-01', 5)");
        assertThat(value(seen.formatted("2026-05-01"))).isEqualTo("(5,1)");

        ok("undo", "--force");
        run("INSERT INTO $db.orders (id, day, total) VALUES (1001, '2026-05-02', 5)");
        assertThat(value(seen.formatted("2026-05-02"))).isEqualTo("(50,10)");
    }

    @Test
    void aPartitionIsReplacedBesideAWriterAndThatIsUndone() {
        String saved = digest("$db.orders");
        backUp("b", "--rows");
        run("DELETE FROM $db.orders WHERE toYYYYMM(day) = 202602 AND id % 2 = 0");
        String damaged = digest("$db.orders");

        var writer = new Writer(scratch.server(), "INSERT INTO " + orders + " (id) VALUES (?)", n -> 1000 + n);
        try (writer) {
            writer.await(1);
            ok("restore", repository(), "b", "--table", orders, "--partition", "202602", "--replace");
            assertThat(digest("$db.orders WHERE id < 1000")).isEqualTo(saved);
            ok("undo");
        }

        assertThat(writer.failures()).isEmpty();
        assertThat(digest("$db.orders WHERE id < 1000")).isEqualTo(damaged);
        assertThat(value("SELECT count() FROM $db.orders WHERE id >= 1000"))
                .isEqualTo(String.valueOf(writer.acknowledged().size()));
    }

    @Test
    void rowsAreAppendedAndTakenOutAgain() {
        String saved = digest("$db.orders");
        backUp("b", "--rows");
        run("TRUNCATE TABLE $db.orders", "INSERT INTO $db.orders (id) VALUES (5000)");

        ok("restore", repository(), "b", "--table", orders, "--append");
        assertThat(digest("$db.orders WHERE id != 5000")).isEqualTo(saved);

        ok("undo");
        assertThat(value("SELECT groupArray(id) FROM $db.orders")).isEqualTo("[5000]");
    }

    @Test
    void aDroppedTableIsUndropped() {
        String saved = digest("$db.orders");
        run("DROP TABLE $db.orders");

        ok("undrop", orders);

        assertThat(digest("$db.orders")).isEqualTo(saved);
    }

    @Test
    void aDroppedDatabaseIsUndroppedWithItsViews() {
        createTheRest();
        backUp("b", "--rows");
        run("DROP DATABASE $db");

        ok("undrop", "--database", database, "--views-from", repository());

        assertThat(scratch.tablesIn(database)).contains("daily", "counted");
        List<String> totals =
                List.of("(SELECT sumMerge(total) FROM $db.daily)", "(SELECT sum(orders) FROM $db.counted)");
        List<Long> before = totals.stream().map(this::value).map(Long::valueOf).toList();
        run("INSERT INTO $db.orders (id, total) VALUES (5000, 1)");
        assertThat(totals.stream().map(this::value).map(Long::valueOf))
                .containsExactly(before.get(0) + 1, before.get(1) + 1);
    }

    @Test
    void lostAndChangedRowsAreRepairedAndThatIsUndone() {
        String saved = digest("$db.orders");
        backUp("b", "--rows");
        run(
                "ALTER TABLE $db.orders DELETE WHERE id < 10 SETTINGS mutations_sync = 2",
                "ALTER TABLE $db.orders UPDATE total = -1 WHERE id >= 880 SETTINGS mutations_sync = 2",
                "SYSTEM FLUSH LOGS");
        String damaged = digest("$db.orders");
        assertThat(ok("activity", orders).json().path("statements").toString()).contains("id >= 880");
        assertThat(fields(ok("rows", "compare", repository(), "b", orders).json(), "missing", "changed", "same"))
                .containsExactly("10", "20", "870");

        assertThat(withLateInsert("MOVE PARTITION", "rows", "repair", repository(), "b", orders, "--changed"))
                .isEqualTo(saved);

        ok("undo");
        assertThat(digest("$db.orders WHERE id < 1000")).isEqualTo(damaged);
    }

    @Test
    void maskedRowsAndADroppedColumnComeBack() {
        String saved = digest("$db.orders");
        backUp("b", "--rows");

        run("DELETE FROM $db.orders WHERE id < 10");
        ok("rows", "undelete", orders);
        assertThat(digest("$db.orders")).isEqualTo(saved);

        run("ALTER TABLE $db.orders DROP COLUMN note");
        ok("rows", "repair", repository(), "b", orders, "--column", "note");
        assertThat(digest("$db.orders")).isEqualTo(saved);

        run(
                "CREATE TABLE $db.reloaded (day UInt8, load UInt8) ENGINE = MergeTree ORDER BY day SETTINGS max_bytes_to_merge_at_max_space_in_pool = 0",
                "INSERT INTO $db.reloaded VALUES (1, 1), (8, 1)",
                "DELETE FROM $db.reloaded WHERE day = 1",
                "INSERT INTO $db.reloaded VALUES (1, 2), (9, 2)",
                "DELETE FROM $db.reloaded WHERE day = 1");
        assertThat(connected("rows", "undelete", database + ".reloaded", "--yes")
                        .exits(3)
                        .err())
                .contains("loaded again");
    }

    @Test
    void anUnencryptedBackupHasNoValueOfANamedCollection() throws IOException {
        run("CREATE NAMED COLLECTION $db AS password = 'hunter2'");
        try {
            backUp("b", "--rows");

            try (Stream<Path> files = Files.walk(Path.of(repository()))) {
                assertThat(files.filter(Files::isRegularFile))
                        .isNotEmpty()
                        .allSatisfy(file ->
                                assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("hunter2"));
            }
        } finally {
            run("DROP NAMED COLLECTION $db");
        }
    }

    @Test
    void anIncrementReadsOnlyWhatChangedAndMissesNothing() {
        long full = backUp("full", "--incremental").path("added_bytes").asLong();
        assertThat(backUp("idle", "--incremental").path("added_bytes").asLong()).isLessThan(full);
        run(
                "INSERT INTO $db.orders (id) VALUES (1000)",
                "DELETE FROM $db.orders WHERE id = 1",
                "ALTER TABLE $db.orders UPDATE note = 'new' WHERE id = 40 SETTINGS mutations_sync = 2");
        String changed = digest("$db.orders");
        assertThat(backUp("next", "--incremental").path("incremental").asBoolean())
                .isTrue();

        run("DROP TABLE $db.orders SYNC");
        ok("restore", repository(), "next");

        assertThat(digest("$db.orders")).isEqualTo(changed);
    }

    @Test
    void aPendingMutationIsSavedAndApplied() {
        String wanted = digest("$db.orders WHERE id >= 10");
        run("SYSTEM STOP MERGES $db.orders", "ALTER TABLE $db.orders DELETE WHERE id < 10");
        backUp("b", "--rows");
        run("DROP TABLE $db.orders SYNC");

        connected("restore", repository(), "b", "--yes").exits(3);
        ok("restore", repository(), "b", "--pending", "apply");

        assertThat(digest("$db.orders")).isEqualTo(wanted);
    }

    @Test
    void theServersOwnBackupsAreReadAndRestored() {
        createTheRest();
        String disk = NativeFiles.diskOf(scratch.server()).toString();
        ok("server-side", "backup", place("-full"), "--database", database, "--bandwidth", "50000000");
        run("INSERT INTO $db.orders (id) VALUES (1000)", "DELETE FROM $db.orders WHERE id = 1");
        List<String> saved = contents(scratch, database);
        ok("server-side", "backup", place("-next"), "--database", database, "--base", place("-full"));

        ok("backup", "verify", disk, database + "-next");
        assertThat(contents(embedded, restoreIntoEmbedded(disk, database + "-next")))
                .isEqualTo(saved);

        run("TRUNCATE TABLE $db.kinds");
        ok("server-side", "restore", place("-next"), "--table", database + ".kinds", "--replace");
        assertThat(contents(scratch, database)).isEqualTo(saved);

        run("DROP DATABASE $db SYNC");
        ok("server-side", "restore", place("-next"), "--database", database);
        assertThat(contents(scratch, database)).isEqualTo(saved);

        run("DROP DATABASE $db SYNC");
        ok("restore", disk, database + "-next");
        assertThat(contents(scratch, database)).isEqualTo(saved);
    }

    @Test
    void statesAreChangedAndTakenBack() throws IOException {
        var tables = new StateTables(database, "state");
        on(tables, "state", "create-tables", "--yes").exits(0);
        scratch.run("INSERT INTO ? VALUES ('a', NULL, ?, now() + 86400)", tables.states(), bookmark(1));
        Path file = Files.writeString(home.resolve("state.json"), bookmark(2));

        on(tables, "state", "set", "a", "--file", file.toString(), "--yes").exits(0);
        on(tables, "state", "move", "a", "b", "--yes").exits(0);
        assertThat(on(tables, "state", "list", "--check", "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("state_id"))
                .containsExactly("b");
        assertThat(on(tables, "state", "get", "b").exits(0).json()).isEqualTo(Samples.json(bookmark(2)));

        on(tables, "undo", "--yes").exits(0);
        on(tables, "undo", "--yes").exits(0);
        assertThat(on(tables, "state", "get", "a").exits(0).json()).isEqualTo(Samples.json(bookmark(1)));
    }

    @Test
    void onlyAStaleLockIsCleared() {
        StateTables tables = scratch.meltano();
        scratch.lock(tables, "stale", "one", 3600);
        scratch.lock(tables, "active", "two", 0);
        run("SYSTEM FLUSH LOGS");
        assertThat(on(tables, "locks", "list", "--clients", "--json").exits(0).json())
                .hasSize(2);

        on(tables, "locks", "clear", "active", "--yes").exits(3);
        on(tables, "locks", "clear", "--stale", "--yes").exits(0);

        assertThat(scratch.column("SELECT state_id AS v FROM ?", tables.locks()))
                .containsExactly("active");
    }

    @Test
    void aCdcTableIsCheckedAndMended() {
        String table = database + ".cdc";
        run(
                "CREATE TABLE $db.cdc (id UInt8, month UInt8, v UInt8, gone UInt8) ENGINE = ReplacingMergeTree(v, gone) PARTITION BY month ORDER BY id",
                "INSERT INTO $db.cdc SETTINGS optimize_on_insert = 0 VALUES (1, 1, 1, 0), (1, 2, 2, 0), (2, 1, 1, 0), (2, 1, 2, 1), (3, 1, 1, 0)");

        assertThat(fields(
                        ok("ingest", "check", table).json().get(0),
                        "rows",
                        "keys",
                        "cross_partition_keys",
                        "tombstones",
                        "duplicates_within_partitions"))
                .containsExactly("5", "3", "1", "1", "1");
        assertThat(ok("ingest", "duplicates", table).json()).hasSize(2);
        assertThat(ok("ingest", "versions", table, "2").json().findValuesAsText("fate"))
                .containsExactly("winner", "waiting");
        ok("ingest", "view", table, "--as", database + ".now");
        assertThat(value("SELECT arraySort(groupArray((id, v))) FROM $db.now")).isEqualTo("[(1,2),(3,1)]");
        assertThat(value("SELECT groupArray(id) FROM $db.now WHERE month = 1")).isEqualTo("[3]");
        ok("ingest", "merge", table);
        assertThat(value("SELECT count() FROM $db.cdc")).isEqualTo("4");
    }

    private void createTheRest() {
        run(
                """
                CREATE TABLE $db.kinds (
                    id UInt32, name LowCardinality(String), maybe Nullable(Float64), tags Array(Nullable(String)),
                    pairs Map(String, UInt8), price Decimal(18, 4), at DateTime64(3, 'Asia/Tokyo') CODEC(Delta, ZSTD),
                    kind Enum8('a' = 1, 'b' = 2), point Tuple(x Int8, y String), address IPv6, token UUID, flag Bool,
                    rare UInt8, lines Nested(n UInt8), twice UInt64 MATERIALIZED id * 2, INDEX by_name name TYPE set(0) GRANULARITY 1,
                    PROJECTION by_kind (SELECT kind, count() GROUP BY kind))
                ENGINE = MergeTree ORDER BY id TTL toDateTime(at) + INTERVAL 50 YEAR SETTINGS min_bytes_for_wide_part = 0""",
                """
                INSERT INTO $db.kinds SELECT number, toString(number % 3), if(number % 2, NULL, number / 8), ['x', NULL], map('k', 1),
                    toDecimal64(number, 4) / 8, toDateTime64(1700000000 + number, 3), 'b', (1, 'y'), toIPv6('::1'),
                    generateUUIDv4(), number % 2, number = 7, [1, 2] FROM numbers(500)""",
                "CREATE TABLE $db.notes ENGINE = Log AS SELECT number AS n FROM numbers(5)",
                "CREATE VIEW $db.large AS SELECT id FROM $db.orders WHERE total > 100",
                "CREATE TABLE $db.daily (day Date, total AggregateFunction(sum, Int64)) ENGINE = AggregatingMergeTree ORDER BY day",
                "CREATE MATERIALIZED VIEW $db.to_daily TO $db.daily AS SELECT day, sumState(total) AS total FROM $db.orders GROUP BY day",
                "CREATE MATERIALIZED VIEW $db.counted ENGINE = SummingMergeTree ORDER BY day AS SELECT day, count() AS orders FROM $db.orders GROUP BY day",
                "INSERT INTO $db.orders VALUES (900, '2026-01-05', 7, 'seen by the views')");
    }

    /** Inserts a row just before Steward sends that statement. Returns the digest of all other rows. */
    private String withLateInsert(String statement, String... arguments) {
        try (var proxy = new FaultyProxy(TestServers.main())) {
            var inserted = new AtomicBoolean();
            proxy.before(statement, () -> {
                if (!inserted.getAndSet(true)) {
                    run("INSERT INTO $db.orders (id) VALUES (1000)");
                }
            });
            through(proxy.settings(), arguments);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        assertThat(value("SELECT count() FROM $db.orders WHERE id = 1000")).isEqualTo("1");
        return digest("$db.orders WHERE id < 1000");
    }

    /** Returns the new database. */
    private String restoreIntoEmbedded(String repository, String backup) {
        String copy = embedded.database();
        through(
                TestServers.embedded(),
                "restore",
                repository,
                backup,
                "--database",
                database,
                "--map-database",
                database + ":" + copy);
        return copy;
    }

    private JsonNode backUp(String name, String rows) {
        ok("backup", "create", repository(), "--name", name, "--database", database, rows);
        return ok("backup", "show", repository(), name).json();
    }

    private Result ok(String... arguments) {
        return through(TestServers.main(), arguments);
    }

    private Result through(ConnectionSettings server, String... arguments) {
        environment.put("STEWARD_PASSWORD", server.password().reveal());
        return steward(Stream.concat(
                                Stream.of("--uri", TestServers.uriOf(server), "--json", "--yes"), Stream.of(arguments))
                        .toArray(String[]::new))
                .exits(0);
    }

    private static List<String> contents(Scratch server, String database) {
        return READS.stream()
                .map(from -> digest(server, from.replace("$db", database)))
                .toList();
    }

    private String digest(String from) {
        return digest(scratch, from.replace("$db", database));
    }

    /** It hashes the text of the values, which is the same in every version. */
    private static String digest(Scratch server, String from) {
        return server.column("SELECT (count(), sum(cityHash64(toString(tuple(*))))) AS v FROM ?", Sql.foreign(from))
                .get(0);
    }

    private String value(String query) {
        return scratch.column("SELECT (?) AS v", Sql.foreign(query.replace("$db", database)))
                .get(0);
    }

    private static List<String> fields(JsonNode json, String... names) {
        return Stream.of(names).map(name -> json.path(name).asText()).toList();
    }

    private static String bookmark(int value) {
        return "{\"singer_state\": {\"bookmarks\": {\"s\": {\"replication_key_value\": " + value + "}}}}";
    }

    private void run(String... statements) {
        scratch.runIn(database, statements);
    }

    private String place(String suffix) {
        return "Disk('backups', '" + database + suffix + "')";
    }

    private String repository() {
        return home.resolve("backups").toString();
    }
}
