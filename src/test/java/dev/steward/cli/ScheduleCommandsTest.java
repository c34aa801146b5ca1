package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.app.Wiring;
import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.archive.TableData;
import dev.steward.job.Job;
import dev.steward.protect.coverage.CheckLog;
import dev.steward.protect.schedule.Run;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.Storage;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ScheduleCommandsTest extends ScheduleCase {
    private static final String READING_ROWS = "FORMAT Native";

    @Test
    void aRunBacksUpRowsVerifiesAndPrunesOnlyItsOwnBackups() {
        add("nightly", "--keep", "1").exits(0);
        add("nightly-2", "--keep", "1").exits(0);
        connected(
                        "backup",
                        "create",
                        repository.toString(),
                        "--database",
                        database,
                        "--rows",
                        "--name",
                        "nightly-20200101T000000")
                .exits(0);
        String other = backUp("nightly-2");
        String first = backUp("nightly");

        String second = backUp("nightly");

        assertThat(backups()).containsExactlyInAnyOrder("nightly-20200101T000000", other, second);
        JsonNode runs = history("nightly");
        assertThat(runs.findValuesAsText("backup")).containsExactly(second, first);
        assertThat(runs.findValuesAsText("ok")).containsExactly("true", "true");
        assertThat(runs.path(0).path("message").asText())
                .contains("100 rows", "Verified it.", "Pruned 1 older backup.");
        assertThat(Instant.parse(runs.path(0).path("started_at").asText())).isBefore(Instant.now());
        scratch.runIn(database, "DROP TABLE $db.a SYNC");
        connected("restore", repository.toString(), second, "--yes").exits(0);
        assertThat(scratch.column("SELECT sum(n) AS v FROM ?.a", Sql.name(database)))
                .containsExactly("4950");
    }

    @Test
    void aScheduleThatIsReplacedKeepsItsBackupsAndOneThatIsRemovedLeavesThem() {
        add("nightly").exits(0);
        backUp("nightly");
        assertThat(add("nightly", "--keep", "1").exits(2).err()).contains("--replace");
        add("nightly", "--keep", "1", "--replace").exits(0);
        String kept = backUp("nightly");
        assertThat(history("nightly")).hasSize(2);

        steward("schedule", "remove", "nightly").exits(0);
        add("nightly", "--keep", "1").exits(0);

        assertThat(history("nightly")).isEmpty();
        String next = backUp("nightly");
        assertThat(backups()).containsExactlyInAnyOrder(kept, next);
    }

    @Test
    void missedRunsAreMadeUpOnce() {
        setClock("2026-05-01T12:00:00Z");
        add("nightly", "--schema-only").exits(0);
        add("paused").exits(0);
        steward("schedule", "pause", "paused").exits(0);
        assertThat(steward("schedule", "run", "--due").exits(0).out()).isEmpty();
        setClock("2026-05-09T08:00:00Z");
        assertThat(statusOfFirst()).isEqualTo("overdue");
        assertThat(steward("schedule", "run", "--due", "--dry-run").exits(0).out())
                .contains("Would run schedule nightly");
        steward("schedule", "run", "--due", "--read-only").exits(3);

        steward("schedule", "run", "--due").exits(0);
        steward("schedule", "run", "--due").exits(0);

        assertThat(backups()).singleElement().asString().startsWith("nightly-20260509T080000-");
        assertThat(statusOfFirst()).isEqualTo("ok");
        assertThat(programs.callsOf("notify-send")).isEmpty();
    }

    @Test
    void aRunThatCannotConnectIsRecordedNotifiesAndStopsNoOtherSchedule() throws IOException {
        setClock("2026-05-01T12:00:00Z");
        add("working").exits(0);
        try (var gone = new FaultyProxy(TestServers.main())) {
            steward("connection", "save", "gone", "--uri", TestServers.uriOf(gone.settings()))
                    .exits(0);
        }
        steward("schedule", "add", "broken", repository.toString(), "--cron", "@hourly", "--profile", "gone")
                .exits(0);
        setClock("2026-05-02T02:30:00Z");

        assertThat(steward("schedule", "run", "--due").exits(1).err()).contains("The run of schedule broken failed.");

        JsonNode failed = history("broken").path(0);
        assertThat(failed.path("ok").asBoolean(true)).isFalse();
        assertThat(failed.path("backup").isNull()).isTrue();
        assertThat(failed.path("message").asText()).contains("127.0.0.1");
        assertThat(statusOfFirst()).isEqualTo("failed");
        assertThat(history("working").findValuesAsText("ok")).containsExactly("true");
        assertThat(programs.callsOf("notify-send")).singleElement().asString().contains("schedule broken failed");
    }

    @Test
    void nothingIsPrunedAfterAnIncompleteBackup() {
        add("nightly").exits(0);
        List<String> good = List.of(backUp("nightly"), backUp("nightly"));
        add("nightly", "--keep", "1", "--replace").exits(0);
        scratch.runIn(
                database,
                "CREATE TABLE $db.unreadable (n UInt8) ENGINE = Set",
                "INSERT INTO $db.unreadable VALUES (1)");

        assertThat(run("nightly").exits(1).err()).contains("is not complete", "Nothing was pruned.");
        run("nightly").exits(1);

        assertThat(backups())
                .containsAll(good)
                .as("each failed backup holds the other tables of its day")
                .hasSize(4);
    }

    @Test
    void nothingIsPrunedIfTheNewBackupIsDamaged() {
        add("nightly", "--full").exits(0);
        List<String> good = List.of(backUp("nightly"), backUp("nightly"));
        add("nightly", "--keep", "1", "--replace").exits(0);
        var damaged = new AtomicBoolean();
        var job = new Job(progress -> {
            if (progress.activity().endsWith(" back") && !damaged.getAndSet(true)) {
                Storage files = new FolderStorage(repository);
                files.keys("steward.shared").stream()
                        .filter(key -> key.contains(".native"))
                        .forEach(key -> files.write(key, Content.of("damage")));
            }
        });

        Run run = Wiring.workbench(environment, clock)
                .scheduleRunner()
                .run("nightly", job)
                .run();

        assertThat(run.message()).contains("did not pass", "Nothing was pruned.");
        assertThat(backups()).containsAll(good);
        String next = backUp("nightly");
        assertThat(backups())
                .as("the next run does not share the damage")
                .contains(next)
                .doesNotContainAnyElementsOf(good);
    }

    @Test
    void aRunNeverPrunesItsOwnBackupAfterTheClockWasSetBack() {
        add("nightly", "--keep", "1", "--schema-only").exits(0);
        backUp("nightly");
        setClock("2020-01-01T00:00:00Z");

        String latest = backUp("nightly");

        assertThat(backups()).contains(latest);
    }

    @Test
    void runsNeverOverlapAndAKilledRunIsRecordedAndThenResumed() throws IOException {
        scratch.runIn(database, "CREATE TABLE $db.b AS $db.a", "INSERT INTO $db.b VALUES (1)");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            connectTo(proxy.settings());
            setClock("2020-01-01T00:00:00Z");
            add("nightly").exits(0);
            add("second").exits(0);
            clock = Clock.systemUTC();
            proxy.hold(READING_ROWS);
            try (var process = new StewardProcess(home, environment, "schedule", "run", "nightly")) {
                Waiting.eventually().until(() -> proxy.count(READING_ROWS) > 0);

                assertThat(statusOfFirst()).isEqualTo("running");
                run("second").exits(3);
                steward("schedule", "remove", "nightly").exits(3);
                assertThat(steward("schedule", "run", "--due", "--json")
                                .exits(0)
                                .json())
                        .isEmpty();

                process.handle().destroyForcibly();
                process.exitCode();
            }
            proxy.release();
            JsonNode killed = history("nightly").path(0);
            assertThat(killed.path("outcome").asText()).isEqualTo("killed");
            assertThat(killed.path("message").asText()).contains("while it was backing up");
            assertThat(statusOfFirst()).isEqualTo("failed");

            assertThat(backUp("nightly")).isEqualTo(killed.path("backup").asText());
        }
        assertThat(history("nightly").findValuesAsText("outcome")).containsExactly("succeeded", "killed");
        assertThat(backups()).hasSize(1);
        assertThat(programs.callsOf("notify-send")).hasSize(1);
    }

    @Test
    void aRehearsalIsRepeatedOnlyWhenItIsDue() {
        setClock("2026-05-01T02:34:00Z");
        add("nightly", "--rehearse-every", "2").exits(0);

        for (String time : List.of("2026-05-01T02:35:00Z", "2026-05-02T02:30:00Z", "2026-05-03T02:30:00Z")) {
            setClock(time);
            backUp("nightly");
        }

        assertThat(history("nightly").findValuesAsText("rehearsed")).containsExactly("true", "false", "true");
        Repository made = Repository.inFolder(repository);
        CheckLog.Checks checks = Wiring.workbench(environment, clock)
                .checks()
                .of(made, made.info(backups().get(0)));
        assertThat(checks.verified()).isPresent();
        assertThat(checks.rehearsalOf(new TableName(database, "a"))).isPresent();
    }

    @Test
    void aSavedRepositoryIsLookedUpAtEachRun() {
        steward("repository", "save", "offsite", home.resolve("old").toString()).exits(0);
        steward(
                        "schedule",
                        "add",
                        "nightly",
                        "saved:offsite",
                        "--cron",
                        "@daily",
                        "--profile",
                        "prod",
                        "--database",
                        database,
                        "--bandwidth",
                        "5000000")
                .exits(0);
        steward("repository", "save", "offsite", repository.toString()).exits(0);

        String made = backUp("nightly");

        assertThat(backups()).containsExactly(made);
    }

    @Test
    void aDamagedFileOfSchedulesFailsEveryLookUntilItIsMended() throws IOException {
        add("nightly").exits(0);
        Files.writeString(home.resolve("schedules.json"), "{");

        steward("schedule", "run", "--due").exits(1);

        assertThat(steward("schedule", "run", "--due").exits(1).err())
                .contains("do not run", "schedules.json.damaged-");
        assertThat(programs.callsOf("notify-send")).hasSize(1);
    }

    @Test
    void aLaterTableGetsItsRowsThoughThoseOfAnotherAreExcluded() {
        add("nightly", "--exclude-rows-of", database + ".a").exits(0);
        add("whole").exits(0);
        scratch.runIn(database, "CREATE TABLE $db.later ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n");

        Repository backups = Repository.inFolder(repository);
        Backup backup = backups.open(backUp("nightly"), Job.unwatched());

        assertThat(backup.dataOf(new TableName(database, "a"))).isInstanceOf(TableData.NoRows.class);
        assertThat(backup.dataOf(new TableName(database, "later"))).isInstanceOf(TableData.NativePieces.class);
        assertThat(backup.info().traits().selectionId())
                .as("it must not cause a backup with all rows to be pruned")
                .isNotEqualTo(backups.info(backUp("whole")).traits().selectionId());
        assertThat(backup.info().covers()).contains("no rows of 1 table");
    }

    @Test
    void mistakesAndDryRunsSaveNothing() {
        add("../up").exits(2);
        add("a", "--keep", "-1").exits(2);
        add("a", "--bandwidth", "10").exits(2);
        add("a", "--rows", "--schema-only").exits(2);
        add("a", "--rows-of", "other.table").exits(2);
        add("a", "--exclude-rows-of", database + ".a", "--schema-only").exits(2);
        add("a", "--exclude-rows-of", database + ".b", "--rows-of", database + ".a")
                .exits(2);
        add("a", "--tls-no-verify").exits(2);
        connected("schedule", "add", "a", repository.toString(), "--cron", "@daily")
                .exits(2);
        steward("schedule", "add", "a", "saved:absent", "--cron", "@daily", "--profile", "prod")
                .exits(2);
        steward("schedule", "run").exits(2);
        run("absent").exits(2);
        assertThat(add("a", "--dry-run", "--json").exits(0).json().path("next_runs"))
                .hasSize(3);

        assertThat(steward("schedule", "list").exits(0).out()).isEqualTo("No schedules.\n");
    }
}
