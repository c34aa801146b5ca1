package dev.steward.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.meltano.StateTables;
import dev.steward.meltano.state.State;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The table {@code t} is loaded by the stream {@code public-t}. */
class StateRestoreTest extends RepairCase {
    private static final String PIPELINE = "prod:tap-a-to-target-b";
    private StateTables tables;
    private String repository;

    @BeforeEach
    void createThePipeline() {
        tables = embedded.meltano();
        repository = home.resolve("backups").toString();
        run(ORDERS, FILL);
        write(PIPELINE, "\"public-t\": {\"id\": 2999}, \"users\": {\"id\": 1.10}");
    }

    @Test
    void aRestorePrintsTheCommandThatRewindsOnlyItsStreamAndUndoTakesThatBack() {
        create("--rows");
        write(PIPELINE, "\"public-t\": {\"id\": 5000, \"version\": 2}, \"users\": {\"id\": 9.90}");
        List<State> ahead = embedded.states(tables);
        run("DROP TABLE $db.t SYNC");

        assertThat(restore("--as", database + ".copy").err()).doesNotContain("bookmark");
        Result restored = restore("--json");
        assertThat(restored.json().isObject()).isTrue();
        assertThat(restored.err())
                .contains("steward state restore " + repository + " b " + PIPELINE + " --stream public-t\n");
        assertThat(embedded.states(tables)).isEqualTo(ahead);

        rewind(PIPELINE, "--stream", "public-t").exits(0);
        assertThat(embedded.states(tables))
                .containsExactly(state(PIPELINE, "\"public-t\": {\"id\": 2999}, \"users\": {\"id\": 9.90}"));
        int entries = journalSize();
        assertThat(rewind("--stream", "public-t").exits(0).out()).contains("nothing to change");
        assertThat(journalSize()).isEqualTo(entries);

        on(tables, "undo", "--yes").exits(0);
        assertThat(embedded.states(tables)).isEqualTo(ahead);
    }

    @Test
    void anAppendOffersARewindOnlyIfTheNewerRowsAreGone() {
        create("--rows");
        write(PIPELINE, "\"public-t\": {\"id\": 5000}");
        run("INSERT INTO $db.t (id) VALUES (5000)", "ALTER TABLE $db.t DROP PARTITION 202601");

        assertThat(restore("--append", "--partition", "202601").err())
                .contains("would load the newer rows twice")
                .doesNotContain("steward state restore");

        run("ALTER TABLE $db.t DROP PARTITION 202603");
        assertThat(restore("--append", "--partition", "202603").err())
                .contains("steward state restore", "--stream public-t");
    }

    @Test
    void aRepairOffersARewindOnlyIfTheNewerRowsAreGone() {
        create("--rows");
        write(PIPELINE, "\"public-t\": {\"id\": 5000}");
        run("INSERT INTO $db.t (id) VALUES (5000)", "ALTER TABLE $db.t DROP PARTITION 202601");
        String[] repair = {"rows", "repair", repository, "b", table, "--yes"};

        assertThat(on(tables, repair).exits(0).err())
                .contains("would load the newer rows twice")
                .doesNotContain("steward state restore");

        run("TRUNCATE TABLE $db.t");
        assertThat(on(tables, repair).exits(0).err()).contains("steward state restore", "--stream public-t");
    }

    @Test
    void aRepairOfAnEmptiedTableOffersARewindAlthoughSomeRowsHaveExpired() {
        create("--rows");
        write(PIPELINE, "\"public-t\": {\"id\": 5000}");
        run("TRUNCATE TABLE $db.t", "ALTER TABLE $db.t MODIFY TTL toDate(100) + id WHERE id < 5");

        assertThat(on(tables, "rows", "repair", repository, "b", table, "--yes")
                        .exits(0)
                        .err())
                .contains("steward state restore");
    }

    @Test
    void wholeStatesComeBackExactlyAndNewerStatesStay() {
        embedded.run(
                "INSERT INTO ? (state_id, completed_state, partial_state) SELECT 'broken', unhex('7BFF'), ''",
                tables.states());
        List<State> saved = embedded.states(tables);
        create("--rows");
        embedded.run("TRUNCATE TABLE ?", tables.states());
        write("z-newer", "\"a\": 1");

        assertThat(rewind("absent").exits(1).err()).contains("no state absent in backup b");
        assertThat(rewind("--stream", "typo").exits(1).err()).contains("typo");
        rewind().exits(0);

        assertThat(embedded.states(tables)).containsExactly(saved.get(0), saved.get(1), state("z-newer", "\"a\": 1"));
    }

    @Test
    void aStreamThatBeganAfterTheBackupLosesItsBookmarkInBothHalves() {
        create("--rows");
        embedded.state(
                tables,
                PIPELINE,
                state(PIPELINE, "\"users\": 3, \"late\": 1").completed(),
                state(PIPELINE, "\"late\": 2").completed());

        assertThat(rewind("--stream", "late").exits(0).err()).contains("loads them from the start");

        assertThat(embedded.states(tables)).containsExactly(state(PIPELINE, "\"users\": 3"));
    }

    @Test
    void theSavedBookmarkIsNeverAheadOfTheSavedRowsWhileAWriterRuns() throws Exception {
        var next = new AtomicLong(3000);
        Runnable load = () -> {
            run("INSERT INTO $db.t (id) VALUES (" + next.get() + ")");
            write(PIPELINE, "\"public-t\": {\"id\": " + next.getAndIncrement() + "}");
        };
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            // The pipeline commits a batch just before Steward reads the states.
            proxy.before("AS completed", load);
            through(
                            proxy.settings(),
                            "--state-schema",
                            tables.schema(),
                            "backup",
                            "create",
                            repository,
                            "--name",
                            "b",
                            "--database",
                            database,
                            "--rows")
                    .exits(0);
        }
        load.run();
        run("DROP TABLE $db.t SYNC");

        restore();
        rewind().exits(0);

        assertThat(value("SELECT max(id) FROM $db.t")).isEqualTo("3000");
        assertThat(embedded.states(tables)).containsExactly(state(PIPELINE, "\"public-t\": {\"id\": 3000}"));
    }

    @Test
    void theStatesAreEncryptedAndChecked() throws IOException {
        String key = home.resolve("key").toString();
        steward("backup", "generate-key", key).exits(0);
        create("--rows", "--key-file", key);
        Path file = Path.of(repository, "b", "meltano_state.json");
        byte[] stored = Files.readAllBytes(file);
        assertThat(new String(stored, ISO_8859_1)).doesNotContain("public-t");
        write(PIPELINE, "");
        assertThat(rewind("--key-file", key, "--dry-run").exits(0).out()).contains("public-t");

        stored[stored.length - 1] ^= 1;
        Files.write(file, stored);

        assertThat(steward("backup", "verify", repository, "b", "--key-file", key)
                        .exits(1)
                        .err())
                .contains("meltano_state.json");
        assertThat(rewind("--key-file", key).exits(1).err()).contains("meltano_state.json has been altered");
        run("DROP TABLE $db.t SYNC");
        assertThat(restore("--key-file", key).err()).contains("could not check");
    }

    @Test
    void aBackupSucceedsWithoutReadableStatesAndARestoreSaysSo() {
        embedded.run("ALTER TABLE ? RENAME COLUMN partial_state TO other", tables.states());
        assertThat(create("--rows").err()).contains("states in " + tables.states() + " are not in the backup");
        embedded.run("ALTER TABLE ? RENAME COLUMN other TO partial_state", tables.states());
        run("DROP TABLE $db.t SYNC");

        assertThat(restore().err()).contains("does not hold their states: public-t in " + PIPELINE);
        assertThat(rewind().exits(1).err()).contains("holds no Meltano states");
    }

    @Test
    void aUserWhoMayNotReadTheStatesStillBacksUp() {
        Result created = through(
                TestServers.embeddedAs("onlooker"),
                "--state-schema",
                tables.schema(),
                "backup",
                "create",
                repository,
                "--name",
                "b",
                "--database",
                embedded.database(),
                "--no-globals",
                "--rows");

        assertThat(created.exits(0).err()).contains("are not in the backup", "lacks a grant");
        assertThat(Path.of(repository, "b", "meltano_state.json")).doesNotExist();
    }

    @Test
    void anExcludedStateTableIsNotSaved() {
        create(
                "--rows",
                "--database",
                tables.schema(),
                "--exclude",
                tables.states().toString());

        assertThat(rewind().exits(1).err()).contains("holds no Meltano states");
    }

    @Test
    void aNativeBackupOfTheStateTableServesToo() {
        write(PIPELINE, "\"public-t\": {\"id\": 3000}");
        embedded.run("BACKUP TABLE ? TO Disk('backups', ?)", tables.states(), database + "/b");
        repository = Path.of(value("SELECT path FROM system.disks WHERE name = 'backups'"), database)
                .toString();
        write(PIPELINE, "\"public-t\": {\"id\": 5000}");

        assertThat(rewind("--stream", "public-t").exits(0).err()).contains("may have been read after the other tables");

        assertThat(embedded.states(tables)).containsExactly(state(PIPELINE, "\"public-t\": {\"id\": 3000}"));
    }

    @Test
    void aRestoreOnTheServerPrintsTheWholeCommandOfTheRewind() {
        write(PIPELINE, "\"public-t\": {\"id\": 3000}");
        embedded.run(
                "BACKUP TABLE ?, TABLE ? TO Disk('backups', ?)",
                TableName.parse(table),
                tables.states(),
                database + "/b");
        write(PIPELINE, "\"public-t\": {\"id\": 5000}");
        run("DROP TABLE $db.t SYNC");

        Result restored = command(
                        List.of("server-side", "restore", "Disk('backups', '" + database + "/b')", "--table", table))
                .exits(0);

        assertThat(restored.err()).contains("/" + database + " b " + PIPELINE + " --stream public-t");
    }

    @Test
    void aCdcTableIsReplayedFromItsNewestChangeAtTheSource() {
        run(
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t (id UInt8, _streamkap_ts_ms Int64, _streamkap_source_ts_ms Int64) ENGINE = ReplacingMergeTree(_streamkap_ts_ms) ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1700000060000, 1700000000000), (2, 9700000000000, 9700000000000)");
        create("--rows");
        run("DROP TABLE $db.t SYNC");
        write(PIPELINE, "\"users\": 7");

        assertThat(restore().err())
                .contains("written by Streamkap", "Replay the source from 2023-11-14 22:13:20 UTC or earlier")
                .doesNotContain("Meltano");
    }

    @Test
    void aRepairedCdcTableThatHasKeptItsNewerRowsIsNotSentToAReplay() {
        run(
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t (id UInt8, _streamkap_ts_ms Int64, _streamkap_source_ts_ms Int64) ENGINE = ReplacingMergeTree(_streamkap_ts_ms) ORDER BY id",
                "INSERT INTO $db.t VALUES (1, 1700000060000, 1700000000000)");
        create("--rows");
        run("TRUNCATE TABLE $db.t", "INSERT INTO $db.t VALUES (2, 9700000000000, 9700000000000)");

        assertThat(command(List.of("rows", "repair", repository, "b", table))
                        .exits(0)
                        .err())
                .contains("has kept its newer rows", "only if changes that arrived after the backup were lost too");
    }

    private Result create(String... options) {
        return command(List.of("backup", "create", repository, "--name", "b", "--database", database), options)
                .exits(0);
    }

    private Result restore(String... options) {
        return command(List.of("restore", repository, "b", "--table", table), options)
                .exits(0);
    }

    private Result rewind(String... options) {
        return command(List.of("state", "restore", repository, "b"), options);
    }

    private Result command(List<String> start, String... options) {
        return on(
                tables,
                Stream.of(List.of("--yes"), start, List.of(options))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    private void write(String id, String bookmarks) {
        embedded.state(tables, id, state(id, bookmarks).completed(), null);
    }

    private static State state(String id, String bookmarks) {
        return new State(id, "{\"singer_state\": {\"bookmarks\": {" + bookmarks + "}}}", null);
    }
}
