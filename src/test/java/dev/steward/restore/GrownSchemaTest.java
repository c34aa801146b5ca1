package dev.steward.restore;

import static dev.steward.testing.Remedies.offering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.undrop.Undrop;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.References;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server has come to hold over the years, a restore can create. What it cannot create stops nothing else. */
class GrownSchemaTest extends RowCase {
    private static final String TABLE = "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n, 2 AS m";

    @Test
    void viewsWhoseTargetLostAColumnOrWhoseSourceIsGoneComeBackAsTheyWere() {
        run(
                TABLE,
                "CREATE TABLE $db.target AS $db.t",
                "CREATE TABLE $db.gone AS $db.t",
                "CREATE MATERIALIZED VIEW $db.wide TO $db.target AS SELECT n, m FROM $db.t",
                "CREATE MATERIALIZED VIEW $db.orphan TO $db.target AS SELECT n FROM $db.gone",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY n AS SELECT n FROM $db.gone",
                "CREATE VIEW $db.plain AS SELECT * FROM $db.gone",
                "INSERT INTO $db.gone VALUES (5, 5)",
                "ALTER TABLE $db.target DROP COLUMN m",
                "DROP TABLE $db.gone SYNC");

        Plan plan = roundTrip();

        assertThat(notesOf(plan)).contains(database + ".orphan needs " + database + ".gone", "is restored as it was");
        run("INSERT INTO $db.t VALUES (7, 7)");
        assertThat(value("SELECT (SELECT sum(n) FROM $db.target), (SELECT sum(n) FROM $db.own)"))
                .isEqualTo("(12,5)");
    }

    @Test
    void anOlderAggregatingTableAnAliasAndATimeSeriesComeBackWithTheirRows() {
        scratch.session()
                .preferring(Map.of("allow_experimental_time_series_table", "1"))
                .execute(Sql.of("CREATE TABLE ? ENGINE = TimeSeries", new TableName(database, "series")));
        run(
                TABLE,
                "CREATE TABLE $db.sums (k UInt8, label String, s SimpleAggregateFunction(sum, UInt64)) ENGINE = AggregatingMergeTree ORDER BY k SETTINGS allow_dimensions_outside_sorting_key = 1",
                "ALTER TABLE $db.sums RESET SETTING allow_dimensions_outside_sorting_key",
                "INSERT INTO $db.sums VALUES (1, 'a', 3)",
                "CREATE TABLE $db.alias ENGINE = Alias('$db', 't') SETTINGS allow_experimental_alias_table_engine = 1",
                "INSERT INTO $db.series (metric_name, tags, time_series) VALUES ('m', {'a': 'b'}, [(now(), 1), (now() + 1, 2)])");
        String content =
                "SELECT (SELECT sum(s) FROM $db.sums), (SELECT n FROM $db.alias), (SELECT sum(value) FROM timeSeriesSamples($db.series)), (SELECT count() FROM timeSeriesTags($db.series))";

        roundTrip();
        assertThat(value(content)).isEqualTo("(3,1,3,1)");
        Rehearsal rehearsal =
                Rehearsal.of(backup, ids(database, "sums", "alias", "series", "t"), scratchSpace(), Job.unwatched());
        assertThat(rehearsal.tally())
                .as(rehearsal.outcomes().toString())
                .startsWith("4 objects and 1 database came back, with 5 rows.");

        run(
                "INSERT INTO $db.series (metric_name, tags, time_series) VALUES ('n', {'a': 'b'}, [(now(), 9)])",
                "INSERT INTO $db.sums VALUES (1, 'a', 3)");
        apply(restoringAll(REPLACE), server);
        assertThat(value(content)).isEqualTo("(3,1,3,1)");
    }

    @Test
    void aMemoryDatabaseComesBackWithItsRows() {
        run(
                "DROP DATABASE $db SYNC",
                "CREATE DATABASE $db ENGINE = Memory",
                "CREATE TABLE $db.t (n UInt8) ENGINE = MergeTree ORDER BY n",
                "CREATE TABLE $db.m (n UInt8) ENGINE = Memory",
                "INSERT INTO $db.t VALUES (1)",
                "INSERT INTO $db.m VALUES (4)");

        roundTrip();

        assertThat(value("SELECT (SELECT n FROM $db.t), (SELECT n FROM $db.m)")).isEqualTo("(1,4)");
        assertThatThrownBy(() -> undo(server, true)).isInstanceOf(Refusal.class);
    }

    @Test
    void aMissingDefinerIsNamedAndAnotherCanBeChosen() throws IOException {
        run(
                TABLE,
                "CREATE VIEW $db.v DEFINER = reader SQL SECURITY DEFINER AS SELECT n FROM $db.t",
                "CREATE VIEW $db.above AS SELECT n FROM $db.v");
        backUpRows();
        try (Engine engine = TestServers.startOwn(folder.resolve("engine"));
                Server other = TestServers.connect(engine.settings())) {
            Set<ObjectId> all = ids(database, "t", "v", "above");
            Plan partial = plan(other, new RestoreRequest(backup, all));
            apply(partial, other);

            assertThat(partial.remainder())
                    .hasMessageContainingAll("has the definer reader", database + ".above")
                    .is(offering(Action.OTHER_DEFINER));
            assertThat(statements(other, database)).hasSize(1);

            apply(
                    plan(
                            other,
                            new RestoreRequest(
                                    backup,
                                    all,
                                    Renaming.NONE,
                                    RestoreOptions.of(),
                                    null,
                                    OnCluster.NONE,
                                    Map.of(),
                                    Set.of(),
                                    Set.of(),
                                    "steward")),
                    other);
            assertThat(Scratch.columnOn(other, "SELECT n AS v FROM ?", new TableName(database, "above")))
                    .containsExactly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void anObjectThatTheServerRefusesStopsOnlyWhatNeedsIt(int others) throws IOException {
        run(
                TABLE,
                "CREATE TABLE $db.odd ENGINE = MergeTree ORDER BY odd_key AS SELECT 1 AS odd_key",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY n AS SELECT odd_key AS n FROM $db.odd",
                "INSERT INTO $db.odd VALUES (2)",
                "CREATE VIEW $db.v AS SELECT n FROM $db.t");
        IntStream.range(0, others).forEach(n -> run("CREATE TABLE $db.x" + n + " ENGINE = Log AS SELECT 1 AS n"));
        backUpRows();
        run("DROP DATABASE $db SYNC");

        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.rewrite("ORDER BY odd_key", "ORDER BY no_such_column");
            assertThatThrownBy(() -> apply(restoringAll(), scratch.connect(proxy.settings())))
                    .isNotInstanceOf(Refusal.class)
                    .hasMessageContainingAll(
                            database + ".odd failed", "need an object that failed: " + database + ".own");
        }

        assertThat(scratch.tablesIn(database)).hasSize(2 + others).contains("t", "v");
        assertThat(exposed()).isEmpty();
        apply(
                plan(
                        server,
                        new RestoreRequest(
                                backup,
                                ids(database, "t", "odd", "own"),
                                Renaming.NONE,
                                RestoreOptions.of(),
                                null,
                                OnCluster.NONE,
                                Map.of(),
                                Set.of(),
                                ids(database, "odd", "own"),
                                "")),
                server);
        assertThat(scratch.tablesIn(database)).hasSize(2 + others);
        assertThat(unfinished()).isEmpty();
    }

    @Test
    void aViewThatWouldMakeInsertsFailIsLeftOut() {
        run(
                TABLE,
                "CREATE TABLE $db.target AS $db.t",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.target AS SELECT n FROM $db.t",
                "DROP TABLE $db.target SYNC");
        backUpRows();
        run("DROP VIEW $db.mv");

        assertThatThrownBy(() -> restoring("mv"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("Every insert into " + database + ".t would fail");
    }

    @Test
    void theMembersOfAMergeTableAndTheLocalTableOfADistributedOneComeAlong() throws NotADefinition {
        run(
                "CREATE TABLE $db.events_1 ENGINE = Log AS SELECT 1 AS n",
                "CREATE TABLE $db.other ENGINE = Log AS SELECT 1 AS n",
                "CREATE TABLE $db.all AS $db.other ENGINE = Merge('$db', '^events_')");
        backUpRows();
        run("DROP DATABASE $db SYNC");

        assertThat(restoring("all").changes()).hasSize(2);
        apply(restoring("all", Action.WITH_DEPENDENCIES), server);

        assertThat(scratch.tablesIn(database)).containsExactly("all", "events_1");
        assertThat(new References(
                                ObjectId.of(new TableName("d", "all")),
                                Definition.parse(
                                        "CREATE TABLE _ (n UInt8) ENGINE = Distributed('c', 'd', 'local', rand())"),
                                id -> false)
                        .all())
                .isEqualTo(ids("d", "local"));
    }

    @Test
    void aDroppedDatabaseIsUndroppedInOnePlan() {
        IntStream.range(0, 6).forEach(n -> run(TABLE.replace(".t ", ".t" + n + " ")));
        run("DROP DATABASE $db");

        apply(
                new Undrop(journal(), List.of(), false)
                        .table(new TableName(database, "t0"), server, Job.unwatched())
                        .plan(),
                server);
        run("DROP DATABASE $db");
        apply(
                new Undrop(journal(), List.of(), false)
                        .database(database, server, Job.unwatched())
                        .plan(),
                server);

        assertThat(value("SELECT count() FROM merge('$db', '')")).isEqualTo("(6)");
        assertThat(scratch.tablesIn(database)).hasSize(6);
    }

    private Plan roundTrip() {
        List<String> original = statements(server, database);
        backUpRows().requireComplete();
        run("DROP DATABASE $db SYNC");
        Plan plan = restoringAll();

        apply(plan, server);

        assertThat(plan.remainder()).isNull();
        assertThat(statements(server, database)).isEqualTo(original);
        assertThat(exposed()).isEmpty();
        return plan;
    }

    @Test
    void aParameterizedViewIsRehearsed() {
        run("CREATE VIEW $db.v AS SELECT {n:UInt8} AS x");
        backUpRows();

        assertThat(Rehearsal.of(backup, ids(database, "v"), scratchSpace(), Job.unwatched())
                        .tally())
                .startsWith("1 object and 1 database came back");
    }
}
