package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.NativeFiles;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.util.HashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Steward runs in another time zone than the server, or the user's profile has one. */
class OtherZoneTest extends RepairCase {
    private static final String DAYS =
            "CREATE TABLE $db.t (id UInt64, at DateTime) ENGINE = MergeTree PARTITION BY toDate(at) ORDER BY (toHour(at), id)";
    private static final String MINUTES =
            "INSERT INTO $db.t SELECT number, toDateTime('2026-01-01 00:00:00') + 60 * number FROM numbers(4320)";

    private String repository;
    private String backup;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        DateTime | 2026-01-02 23:00:00 | Date     | 2026-01-02
        DateTime | 2026-01-02 23:00:00 | String   | 2026-01-02 23:00:00
        String   | 2026-01-02 23:00:00 | DateTime | 2026-01-02 23:00:00
        Date     | 2026-01-02          | DateTime | 2026-01-02 00:00:00
        """)
    void aPendingChangeOfTypeGivesTheServersValue(String type, String value, String newType, String expected)
            throws IOException {
        run(
                "CREATE TABLE $db.t (id UInt8, v " + type + ") ENGINE = MergeTree ORDER BY id",
                "INSERT INTO $db.t VALUES (1, '" + value + "')",
                "SYSTEM STOP MERGES $db.t",
                "ALTER TABLE $db.t MODIFY COLUMN v " + newType + " SETTINGS alter_sync = 0, mutations_sync = 0");
        backUpAs("parts");

        farAway("restore", repository, backup, "--table", table, "--as", database + ".copy");

        run("KILL MUTATION WHERE database = '$db'", "SYSTEM START MERGES $db.t", "TRUNCATE TABLE $db.t");
        farAway("rows", "repair", repository, backup, table);

        assertThat(value("SELECT v FROM $db.copy")).isEqualTo(expected);
        assertThat(value("SELECT v FROM $db.t")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parts", "pieces"})
    void aRepairTakesTheRowsOfTheServersDay(String kind) throws IOException {
        run(DAYS, MINUTES);
        backUpAs(kind);
        run("ALTER TABLE $db.t DELETE WHERE id % 10 = 0");

        try (var writer = new Writer(
                embedded.server(), "INSERT INTO " + table + " VALUES (?, '2026-01-02 23:00:00')", n -> 10_000 + n)) {
            writer.await(2);
            farAway(
                    "rows",
                    "repair",
                    repository,
                    backup,
                    table,
                    "--where",
                    "at >= '2026-01-02 00:00:00' AND toDayOfMonth(at) = 2");
        }

        assertThat(value("SELECT (count(), min(id), max(id)) FROM $db.t WHERE id % 10 = 0 AND id < 10000"))
                .isEqualTo("(144,1440,2870)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        parts  | at < '2026-01-02 00:00:00'
        pieces | at < toDateTime('2026-01-02 00:00:00')
        pieces | toDayOfMonth(at) = 1
        """)
    void aRepairAppliesAPendingMutationAsTheServerWould(String kind, String condition) throws IOException {
        run(DAYS, MINUTES, "SYSTEM STOP MERGES $db.t");
        embedded.runIn(database, "ALTER TABLE $db.t DELETE WHERE " + condition + " SETTINGS mutations_sync = 0");
        backUpAs(kind);
        run("KILL MUTATION WHERE database = '$db'", "SYSTEM START MERGES $db.t", "TRUNCATE TABLE $db.t");

        farAway("rows", "repair", repository, backup, table, "--pending", "apply");

        assertThat(value("SELECT (count(), min(id)) FROM $db.t")).isEqualTo("(2880,1440)");
    }

    @Test
    void stewardsOwnBackupIsPreviewedAndRehearsedInTheZoneOfItsServer() throws IOException {
        run(
                "CREATE TABLE $db.t (at DateTime) ENGINE = ReplacingMergeTree ORDER BY toDate(at)",
                "INSERT INTO $db.t VALUES ('2026-01-01 23:00:00'), ('2026-01-02 01:00:00')");
        backUpAs("pieces");

        assertThat(farAway("backup", "preview", repository, backup, table)).contains("2026-01-01 23:00:00");
        assertThat(farAway("backup", "rehearse", repository, backup)).contains("2 rows");
    }

    @Test
    void theZoneOfTheUsersProfileChangesNoValueAndNoPartition() {
        run(
                DAYS,
                MINUTES,
                "ALTER TABLE $db.t ADD COLUMN seen DateTime DEFAULT at, ADD COLUMN day Date MATERIALIZED toDate(seen)");
        backUp();
        run(
                "ALTER TABLE $db.t ADD COLUMN hour UInt8 DEFAULT toHour(at)",
                "ALTER TABLE $db.t DELETE WHERE id % 10 = 0",
                "ALTER TABLE $db.t UPDATE seen = 0 WHERE id % 10 = 1");

        assertThat(through(TestServers.embeddedAs("exiled"), argumentsOf("repair"))
                        .exits(3)
                        .err())
                .contains("fixes session_timezone");
        try (var writer = new Writer(
                embedded.server(),
                "INSERT INTO " + table + " (id, at) VALUES (?, '2026-01-02 23:00:00')",
                n -> 10_000 + n)) {
            writer.await(2);
            through(TestServers.embeddedAs("abroad"), argumentsOf("repair")).exits(0);
            through(TestServers.embeddedAs("abroad"), argumentsOf("repair", "--column", "seen"))
                    .exits(0);
        }

        assertThat(value("SELECT count() FROM $db.t WHERE id < 10000 AND day = toDate(at) AND hour = toHour(at)"))
                .isEqualTo("4320");
    }

    private void backUpAs(String kind) {
        boolean inParts = kind.equals("parts");
        repository = (inParts ? NativeFiles.diskOf(embedded.server()) : home.resolve("backups")).toString();
        backup = inParts ? database : "b";
        if (inParts) {
            run("BACKUP TABLE $db.t TO Disk('backups', '$db')");
        } else {
            backUp();
        }
    }

    /** Returns what the command printed. */
    private String farAway(String... arguments) throws IOException {
        var variables = new HashMap<>(environment);
        variables.put("TZ", "Pacific/Kiritimati");
        variables.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
        Stream<String> connection = Stream.of("--yes", "--uri", TestServers.uriOf(TestServers.embedded()));
        try (var steward = new StewardProcess(
                home, variables, Stream.concat(connection, Stream.of(arguments)).toArray(String[]::new))) {
            assertThat(steward.exitCode()).as(steward.err()).isZero();
            return steward.out();
        }
    }
}
