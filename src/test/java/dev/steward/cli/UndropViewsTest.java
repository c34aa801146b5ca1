package dev.steward.cli;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.archive.NamedRepository;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.restore.undrop.Undrop;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.Writer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server keeps a dropped table, but not the materialized views that it fed. */
class UndropViewsTest extends CliCase {
    private static final String DELAYED = " SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0";

    private String database;
    private String repository;

    /** The names sort so that the source would come back first. */
    @BeforeEach
    void backUpAChainOfViews() {
        database = scratch.database();
        repository = home.resolve("backups").toString();
        run(
                "CREATE TABLE $db.events (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE TABLE $db.names ENGINE = MergeTree ORDER BY n AS SELECT toUInt64(1) AS n, 'one' AS name",
                "CREATE DICTIONARY $db.named (n UInt64, name String) PRIMARY KEY n SOURCE(CLICKHOUSE(DB '$db' TABLE 'names')) LAYOUT(FLAT()) LIFETIME(0)",
                "CREATE TABLE $db.passing (n UInt64, name String) ENGINE = Null",
                "CREATE TABLE $db.seen (n UInt64, name String) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.`my view` TO $db.passing AS SELECT n, dictGet('$db.named', 'name', 1) AS name FROM $db.events",
                "CREATE MATERIALIZED VIEW $db.onward TO $db.seen AS SELECT n, name FROM $db.passing",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY n AS SELECT n FROM $db.events",
                "CREATE VIEW $db.report AS SELECT count() FROM $db.seen");
        backUp("b", "--database", database);
        run("INSERT INTO $db.events VALUES (1)");
    }

    @Test
    void eachViewProcessesEveryInsertOfAClientThatKeepsTrying() {
        steward("repository", "save", "nightly", repository).exits(0);
        dropDatabase();

        var acknowledged = new ArrayList<>(List.of(1L));
        var writer = new Writer(scratch.server(), "INSERT INTO " + database + ".events VALUES (?)", n -> n + 2);
        try (writer) {
            assertThat(undrop("--database", database).exits(0).err()).contains("also has " + database + ".report,");
            int before = writer.acknowledged().size();
            eventually().until(() -> writer.acknowledged().size() > before);
        }
        acknowledged.addAll(writer.acknowledged());

        assertThat(List.of("events", "seen", "own"))
                .allSatisfy(table -> assertThat(numbersIn(table)).isEqualTo(acknowledged));
        assertThat(scratch.column("SELECT DISTINCT name AS v FROM ?", new TableName(database, "seen")))
                .containsExactly("one");
        assertThat(scratch.tablesIn(database)).doesNotContain("report");
    }

    @Test
    void eachViewComesAfterWhatItNeedsAndBeforeItsSource() {
        dropDatabase();

        String plan = undrop("--database", database, "--views-from", repository, "--dry-run")
                .exits(0)
                .out();

        assertThat(plan.lines()
                        .filter(line -> line.matches("-- (Undrop|Create) .*"))
                        .map(line -> line.replaceFirst(".*" + database + "\\.", "")))
                .containsSubsequence("seen", "onward", "passing", "`my view`", "events")
                .containsSubsequence("names", "named", "`my view`")
                .containsSubsequence("own", "events");
        assertThat(scratch.tablesIn(database)).isEmpty();
    }

    @Test
    void oneTableBringsItsViewsAndTheirTargets() {
        dropDatabase();

        undrop(database + ".events", "--views-from", repository).exits(0);
        run("INSERT INTO $db.events VALUES (2)");

        assertThat(numbersIn("seen")).containsExactly(1L, 2L);
        assertThat(numbersIn("own")).containsExactly(1L, 2L);
    }

    @Test
    void aTableWithoutFilesComesBackIfClientsInsertIntoIt() {
        run("DROP VIEW $db.`my view`", "INSERT INTO $db.events VALUES (2)", "INSERT INTO $db.passing VALUES (3, '')");
        backUp("c", "--database", database);
        dropDatabase();

        undrop("--database", database, "--views-from", repository).exits(0);
        run("INSERT INTO $db.passing VALUES (4, '')");

        assertThat(numbersIn("seen")).containsExactly(1L, 3L, 4L);
    }

    @Test
    void anUndoSetsAViewAsideWithItsRows() {
        dropDatabase();
        undrop("--database", database, "--views-from", repository).exits(0);

        connected("undo", "--force", "--yes").exits(0);
        assertThat(scratch.tablesIn(database)).doesNotContain("events", "seen", "own", "my view");
        connected(
                        "undo",
                        connected("journal", "--json").json().get(0).path("id").asText(),
                        "--force",
                        "--yes")
                .exits(0);
        run("INSERT INTO $db.events VALUES (2)");

        assertThat(numbersIn("own")).containsExactly(1L, 2L);
        assertThat(numbersIn("seen")).containsExactly(1L, 2L);
    }

    @Test
    void withNoBackupOfTheViewsTheUserMustAcceptTheGap() {
        // This insert only reads the views' source.
        run("INSERT INTO $db.names SELECT n + 1, '' FROM $db.events");
        dropDatabase();

        assertThat(undrop("--database", database).exits(3).err())
                .contains(
                        database + ".`my view` does not come back",
                        "only for another",
                        "--views-from",
                        "--accept-loss");
        assertThat(scratch.tablesIn(database)).isEmpty();

        assertThat(undrop("--database", database, "--accept-loss").exits(1).err())
                .contains("are still missing: " + database + ".`my view`");
        assertThat(numbersIn("events")).containsExactly(1L);
    }

    @Test
    void theRowsOfAViewComeBackAlsoIfTheDatabaseWasCreatedAgain() {
        String inner = scratch.tablesIn(database).get(0);
        dropDatabase();
        run("CREATE DATABASE $db");

        assertThat(undrop("--database", database, "--accept-loss").exits(1).err())
                .contains(inner, "has the rows of a materialized view");
        assertThat(numbersIn(inner)).containsExactly(1L);
    }

    @Test
    void theViewsCanBeLeftOut() {
        steward("repository", "save", "nightly", repository).exits(0);
        dropDatabase();

        undrop("--database", database, "--without-views", "--views-from", repository)
                .exits(2);
        undrop("--database", database, "--without-views").exits(1);

        assertThat(scratch.tablesIn(database)).contains("events").doesNotContain("onward");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE $db.onward MODIFY QUERY SELECT n, 'other' AS name FROM $db.passing",
                "DROP VIEW $db.onward;CREATE MATERIALIZED VIEW $db.onward TO $db.seen AS SELECT n, 'other' AS name FROM $db.passing"
            })
    void aViewThatWasChangedAfterTheBackupDoesNotComeBackAsItWas(String change) {
        run(change.split(";"));
        run("INSERT INTO $db.events VALUES (2)");
        dropDatabase();

        assertThat(undrop("--database", database, "--views-from", repository)
                        .exits(3)
                        .err())
                .contains(database + ".onward does not come back", "It was changed after backup b,")
                .doesNotContain("my view");
        undrop("--database", database, "--views-from", repository, "--accept-loss")
                .exits(1);

        assertThat(scratch.tablesIn(database))
                .contains("events", "own", "my view")
                .doesNotContain("onward");
    }

    @Test
    void aViewThatHasMadeWayForAnotherStaysDropped() {
        run(
                "DROP VIEW $db.`my view`",
                "CREATE MATERIALIZED VIEW $db.successor TO $db.passing AS SELECT n, '' AS name FROM $db.events",
                "DROP TABLE $db.events" + DELAYED,
                "SYSTEM FLUSH LOGS");

        assertThat(undrop(database + ".events", "--views-from", repository)
                        .exits(0)
                        .err())
                .contains("and stays dropped");
        run("INSERT INTO $db.events VALUES (2)");

        assertThat(numbersIn("seen")).containsExactly(1L, 2L);
    }

    @Test
    void aViewThatWasDroppedLongAgoStaysDropped() {
        clock = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(-90));
        repository += "-earlier";
        backUp("earlier", "--database", database);
        run("SYSTEM FLUSH LOGS");
        moveLogBackByAnHour();
        run("DROP VIEW $db.`my view`", "INSERT INTO $db.events VALUES (2)", "SYSTEM FLUSH LOGS");
        moveLogBackByAnHour();
        dropDatabase();

        assertThat(undrop("--database", database, "--views-from", repository)
                        .exits(0)
                        .err())
                .contains("and stays dropped");

        assertThat(scratch.tablesIn(database)).contains("own").doesNotContain("my view");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE $db.passing MODIFY COLUMN name String DEFAULT 'none'",
                "CREATE OR REPLACE DICTIONARY $db.named (n UInt64, name String) PRIMARY KEY n SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0)",
                "DROP VIEW $db.onward;CREATE MATERIALIZED VIEW IF NOT EXISTS $db.onward TO $db.seen AS SELECT n, 'other' AS name FROM $db.passing",
                "CREATE MATERIALIZED VIEW $db.newer TO $db.seen AS SELECT n, 'other' AS name FROM $db.events"
            })
    void whatIsNewerThanTheBackupIsNoticedEvenIfNoInsertHasFollowed(String change) {
        run(change.split(";"));
        dropDatabase();

        assertThat(undrop("--database", database, "--views-from", repository)
                        .exits(3)
                        .err())
                .contains("does not come back");
    }

    @Test
    void aDatabaseIsUndroppedASecondTimeAfterADeploymentThatChangedNothing() {
        dropDatabase();
        undrop("--database", database, "--views-from", repository).exits(0);
        run("CREATE MATERIALIZED VIEW IF NOT EXISTS $db.onward TO $db.seen AS SELECT n, name FROM $db.passing");
        dropDatabase();

        undrop("--database", database, "--views-from", repository).exits(0);
        run("INSERT INTO $db.events VALUES (2)");

        assertThat(numbersIn("seen")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TO $db.seen", "ENGINE = MergeTree ORDER BY n"})
    void noFailedInsertIsStoredWhereTwoViewsJoinEachOthersSource(String target) {
        database = scratch.database();
        String view = "CREATE MATERIALIZED VIEW $db.%s_view " + target
                + " AS SELECT n FROM $db.%1$s LEFT JOIN $db.%s AS other USING n";
        Stream.of("a", "b", "seen")
                .forEach(name -> run("CREATE TABLE $db." + name + " (n UInt64) ENGINE = MergeTree ORDER BY n"));
        run(view.formatted("a", "b"), view.formatted("b", "a"));
        backUp("c", "--database", database);
        dropDatabase();
        Plan plan = planWith(new NamedRepository("folder", job -> Repository.inFolder(Path.of(repository))))
                .plan();

        var acknowledged = new ArrayList<String>();
        for (Step step : plan.steps()) {
            step.apply(scratch.session());
            Stream.of("a", "b")
                    .filter(table -> ServerFailure.rejectionOf(() -> run("INSERT INTO $db." + table + " VALUES (1)"))
                            .isEmpty())
                    .forEach(acknowledged::add);
        }

        assertThat(List.of("a", "b"))
                .allSatisfy(table -> assertThat(numbersIn(table))
                        .hasSize(Collections.frequency(acknowledged, table))
                        .isNotEmpty());
    }

    @Test
    void aTableWhoseNameIsTakenIsNamedAndGetsItsViewsOnceTheNewTableIsRenamed() {
        dropDatabase();
        run("CREATE DATABASE $db", "CREATE TABLE $db.events (n UInt64) ENGINE = MergeTree ORDER BY n");

        assertThat(undrop("--database", database, "--views-from", repository)
                        .exits(1)
                        .err())
                .contains("new tables have their names: " + database + ".events.");
        run("RENAME TABLE $db.events TO $db.newer");
        undrop("--database", database, "--views-from", repository).exits(0);
        run("INSERT INTO $db.events VALUES (2)");

        assertThat(numbersIn("seen")).containsExactly(1L, 2L);
        assertThat(numbersIn("own")).containsExactly(1L, 2L);
    }

    @Test
    void aViewWhoseSourceWasNeverGoneIsNamedAsHavingAGap() {
        String other = scratch.database();
        scratch.runIn(other, "CREATE TABLE $db.source (n UInt64) ENGINE = MergeTree ORDER BY n");
        run(
                "CREATE MATERIALIZED VIEW $db.across TO $db.seen AS SELECT n FROM " + other + ".source",
                "INSERT INTO " + other + ".source VALUES (5)");
        backUp("c", "--database", database);
        dropDatabase();

        assertThat(undrop("--database", database, "--views-from", repository)
                        .exits(0)
                        .err())
                .contains(database + ".across has missed any inserts into " + other + ".source since the drop.");
        run("INSERT INTO " + other + ".source VALUES (6)");

        assertThat(numbersIn("seen")).containsExactly(1L, 5L, 6L);
    }

    @Test
    void aViewThatWasDroppedWithItsTableComesBackWithIt() {
        run(
                "DROP VIEW $db.`my view`",
                "INSERT INTO $db.events VALUES (2)",
                "DROP TABLE $db.events" + DELAYED,
                "SYSTEM FLUSH LOGS");

        assertThat(undrop(database + ".events", "--views-from", repository)
                        .exits(0)
                        .err())
                .contains("`my view` has missed any inserts");
        run("INSERT INTO $db.events VALUES (3)");

        assertThat(numbersIn("seen")).containsExactly(1L, 3L);
        assertThat(numbersIn("own")).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aViewIsNotCreatedWithoutTheTableThatItFills() {
        run("DROP TABLE $db.seen SYNC");
        dropDatabase();

        assertThat(undrop("--database", database, "--views-from", repository)
                        .exits(3)
                        .err())
                .contains("It needs " + database + ".seen, which has to be restored.");
    }

    @Test
    void aNewerBackupWithoutTheViewsAndAMissingRepositoryArePassedOver() {
        backUp("c", "--table", database + ".events");
        dropDatabase();

        Result result = undrop("--database", database, "--views-from", repository + "-gone", "--views-from", repository)
                .exits(0);

        assertThat(result.out() + result.err()).contains("from backup b,", "-gone was not searched");
        assertThat(scratch.tablesIn(database)).contains("onward");
    }

    @Test
    void aDatabaseWhoseViewsAreUnknownIsRefusedIfARepositoryCannotBeRead() {
        database = scratch.database();
        run("CREATE TABLE $db.idle (n UInt8) ENGINE = MergeTree ORDER BY n");
        dropDatabase();

        assertThat(undrop("--database", database, "--views-from", repository + "-gone")
                        .exits(3)
                        .err())
                .contains("cannot tell whether these tables had materialized views", "-gone was not searched");
        undrop("--database", database, "--views-from", repository).exits(0);
    }

    @Test
    void aViewThatNoLongerFitsItsSourceIsReportedAndKeepsItsRows() {
        run(
                "ALTER TABLE $db.events ADD COLUMN more UInt8",
                "CREATE MATERIALIZED VIEW $db.stale ENGINE = MergeTree ORDER BY more AS SELECT more FROM $db.events",
                "INSERT INTO $db.events VALUES (2, 2)");
        backUp("c", "--database", database);
        // As on a server without a query log.
        scratch.session()
                .preferring(Map.of("log_queries", "0"))
                .execute(Sql.of(
                        "ALTER TABLE ? MODIFY QUERY SELECT toUInt8(n) AS more FROM ?",
                        new TableName(database, "stale"),
                        new TableName(database, "events")));
        run("ALTER TABLE $db.events DROP COLUMN more");
        dropDatabase();

        assertThat(undrop("--database", database, "--views-from", repository)
                        .exits(1)
                        .err())
                .contains(database + ".stale no longer fits its tables");

        assertThat(scratch.tablesIn(database)).contains("events", "stale");
        assertThat(scratch.column("SELECT more AS v FROM ?", new TableName(database, "stale")))
                .containsExactly("2");
    }

    @Test
    void aRepositoryThatDoesNotAnswerDoesNotUseUpTheTimeForTheUndrop() {
        dropDatabase();
        var never = new CompletableFuture<Repository>();
        var folder = new NamedRepository("folder", job -> Repository.inFolder(Path.of(repository)));

        Undrop.Planned planned = planWith(new NamedRepository("silent", job -> never.join()), folder);
        never.cancel(true);

        assertThat(planned.repository()).contains(folder);
        assertThat(planned.plan().notes()).anyMatch(note -> note.text().matches(".*silent.*took too long.*"));
    }

    private Result undrop(String... arguments) {
        return connected(Stream.concat(Stream.of("undrop", "--yes"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    private void backUp(String name, String option, String chosen) {
        connected("backup", "create", repository, "--name", name, option, chosen)
                .exits(0);
    }

    private void dropDatabase() {
        run("DROP DATABASE $db" + DELAYED, "SYSTEM FLUSH LOGS");
    }

    private List<Long> numbersIn(String table) {
        return scratch.column("SELECT n AS v FROM ?", new TableName(database, table)).stream()
                .map(Long::valueOf)
                .sorted()
                .toList();
    }

    private void run(String... statements) {
        scratch.runIn(database, statements);
    }

    private Undrop.Planned planWith(NamedRepository... repositories) {
        return new Undrop(new Journal(home.resolve("journal"), clock), List.of(repositories), false)
                .database(database, scratch.server(), Job.unwatched());
    }

    private void moveLogBackByAnHour() {
        scratch.run(
                "ALTER TABLE system.query_log UPDATE event_time_microseconds = event_time_microseconds - INTERVAL 1 HOUR WHERE has(databases, ?) SETTINGS mutations_sync = 1",
                database);
    }

    @Test
    void anEarlierTableOfTheSameNameIsNamed() {
        String create = "CREATE TABLE $db.twice (n UInt64) ENGINE = MergeTree ORDER BY n";
        String drop = "DROP TABLE $db.twice SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0";
        run(create, "INSERT INTO $db.twice VALUES (7)", drop, create, drop);

        assertThat(undrop(database + ".twice").exits(0).err()).contains("dropped more than once");
        run("RENAME TABLE $db.twice TO $db.empty");
        undrop(database + ".twice").exits(0);

        assertThat(numbersIn("twice")).containsExactly(7L);
    }
}
