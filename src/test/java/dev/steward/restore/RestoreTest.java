package dev.steward.restore;

import static dev.steward.testing.Remedies.offering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Repository;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.profile.Secret;
import dev.steward.restore.compare.Comparison;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.undrop.Undrop;
import dev.steward.schema.ObjectId;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestoreTest extends DatabaseCase {
    private static final String TABLE = "CREATE TABLE $db.t (a UInt8) ENGINE = MergeTree ORDER BY a";

    RestoreTest() {
        super(Scratch.onMainServer());
    }

    @Test
    void bringsBackAWholeDatabaseInDependencyOrder() {
        run(
                "CREATE DICTIONARY $db.z_names (id UInt64, name String) PRIMARY KEY id SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0)",
                "CREATE TABLE $db.y_orders (id UInt64, city String DEFAULT dictGet('$db.z_names', 'name', id)) ENGINE = MergeTree ORDER BY id",
                "CREATE MATERIALIZED VIEW $db.c_inner ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.y_orders",
                "CREATE VIEW $db.b_view AS SELECT id FROM $db.c_inner WHERE id = {id:UInt64}",
                "CREATE VIEW $db.a_view AS SELECT id, id > 1 ? 'a' : '?' AS label FROM $db.c_inner");
        List<String> original = statements(server, database);
        backup = backUp(server, database);
        run("DROP DATABASE $db SYNC");

        Plan plan = plan(server, backup, database, "a_view", "b_view", "c_inner", "y_orders", "z_names");
        assertThat(scratch.tablesIn(database)).isEmpty();
        apply(plan, server);

        assertThat(statements(server, database)).isEqualTo(original);
        assertThat(scratch.tablesIn(database)).hasSize(6);
    }

    @Test
    void keepsAwkwardNamesAndBytes() {
        String odd = scratch.database("-é.`'");
        var name = new TableName(odd, "/a?b'\\\n日本/");
        scratch.run(
                "CREATE TABLE ? (a String DEFAULT '\\xFF\\xC3' COMMENT 'CREATE TABLE _ ') ENGINE = MergeTree ORDER BY a",
                name);
        List<String> original = statements(server, odd);
        backup = backUp(server, odd);
        scratch.run("DROP TABLE ? SYNC", name);

        apply(plan(server, backup, odd, name.table()), server);

        assertThat(statements(server, odd)).isEqualTo(original);
    }

    @Test
    void aRenamedOriginalKeepsItsUuidAndRows() {
        run(TABLE, "INSERT INTO $db.t VALUES (7)");
        backup = backUp(server, database);
        run("RENAME TABLE $db.t TO $db.kept");

        JournalEntry entry = apply(plan(server, backup, database, "t"), server);

        assertThat(scratch.column("SELECT a AS v FROM ?", new TableName(database, "kept")))
                .containsExactly("7");
        assertThat(scratch.column("SELECT uuid AS v FROM system.tables WHERE database = ? AND name = 't'", database))
                .containsExactly(
                        ((ObjectFacts.CreateObject) entry.steps().get(0).facts())
                                .uuid()
                                .toString());
    }

    @Test
    void aTableThatDiffersIsRefused() {
        run(TABLE);
        backup = backUp(server, database);
        run("ALTER TABLE $db.t ADD COLUMN b UInt8");

        assertThatThrownBy(() -> plan(server, backup, database, "t"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("already exists")
                .is(offering(Action.REPLACE));
    }

    @Test
    void anIdenticalTableLeavesNothingToDo() {
        run(TABLE);

        Plan plan = plan(server, backUp(server, database), database, "t");

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.notes())
                .singleElement()
                .extracting(Note::text)
                .asString()
                .contains("already match the backup");
    }

    @Test
    void tellsMissingFromIdenticalAndDifferent() {
        run(TABLE, "CREATE TABLE $db.gone AS $db.t", "CREATE TABLE $db.altered AS $db.t");
        backup = backUp(server, database);
        run("DROP TABLE $db.gone SYNC", "ALTER TABLE $db.altered MODIFY COMMENT 'x'");

        assertThat(Presence.of(backup, scratch.session(), Job.unwatched()))
                .containsAllEntriesOf(Map.of(
                        ObjectId.of(new TableName(database, "t")),
                        Presence.IDENTICAL,
                        ObjectId.of(new TableName(database, "gone")),
                        Presence.MISSING,
                        ObjectId.of(new TableName(database, "altered")),
                        Presence.DIFFERENT));
    }

    @Test
    void aMissingDependencyIsNamedBeforeAnythingRuns() {
        run(TABLE, "CREATE VIEW $db.v AS SELECT a FROM $db.t");
        backup = backUp(server, database);
        run("DROP VIEW $db.v", "DROP TABLE $db.t SYNC");

        assertThatThrownBy(() -> plan(server, backup, database, "v"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("need " + database + ".t");
    }

    @Test
    void aCycleIsNamed() {
        ObjectId a = ObjectId.of(new TableName("d", "a"));
        ObjectId b = ObjectId.of(new TableName("d", "b"));
        assertThatThrownBy(() -> DependencyGraph.levels(Map.of(a, Set.of(b), b, Set.of(a))))
                .hasMessageContaining("d.a, d.b");
    }

    @Test
    void aTableJustDroppedIsOfferedBackWithItsRows() {
        run(TABLE, "INSERT INTO $db.t VALUES (7)");
        backup = backUp(server, database);
        run("DROP TABLE $db.t SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0");

        assertThat(notesOf(plan(server, backup, database, "t"))).contains("can still bring " + database + ".t back");

        apply(
                new Undrop(journal(), List.of(), false)
                        .table(new TableName(database, "t"), server, Job.unwatched())
                        .plan(),
                server);
        assertThat(scratch.column("SELECT a AS v FROM ?", new TableName(database, "t")))
                .containsExactly("7");
    }

    @Test
    void aHiddenCredentialIsNeverReplayed() {
        run("CREATE VIEW $db.v AS SELECT encrypt('aes-128-ecb', 'x', '0123456789abcdef') AS c");
        backup = backUp(server, database);
        run("DROP VIEW $db.v");

        assertThatThrownBy(() -> plan(server, backup, database, "v"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("[HIDDEN]");

        Set<ObjectId> view = ids(database, "v");
        apply(
                plan(
                        server,
                        new RestoreRequest(
                                backup,
                                view,
                                Renaming.NONE,
                                RestoreOptions.of(),
                                null,
                                OnCluster.NONE,
                                Map.of(view.iterator().next(), List.of(new Secret("'x', '0123456789abcdef'"))))),
                server);
        assertThat(scratch.column(
                        "SELECT c = encrypt('aes-128-ecb', 'x', '0123456789abcdef') AS v FROM ?",
                        new TableName(database, "v")))
                .containsExactly("1");
    }

    @Test
    void aTableThatTheBackupLacksIsAnError() {
        assertThatThrownBy(() -> plan(server, backUp(server, database), database, "t"))
                .hasMessageContaining("does not hold " + database + ".t");
    }

    @Test
    void anUnfinishedBackupNeedsAnOverride() throws IOException {
        run(TABLE);
        backUp(server, database);
        Path light = folder.resolve("backups/b/backup_light_struct.json");
        Files.writeString(light, Files.readString(light).replace("created", "creating"));
        backup = Repository.inFolder(folder.resolve("backups")).open("b");
        run("DROP TABLE $db.t SYNC");

        assertThatThrownBy(() -> plan(server, backup, database, "t"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("not complete");
        assertThat(plan(server, new RestoreRequest(backup, ids(database, "t"), Action.ALLOW_INCOMPLETE))
                        .steps())
                .hasSize(1);
    }

    @Test
    void manyObjectsAreCreatedSideBySideAndUndoneTogether() {
        IntStream.range(0, 20).forEach(n -> run(TABLE.replace(".t ", ".t" + n + " ")));
        run(
                "CREATE DICTIONARY $db.d (a UInt64) PRIMARY KEY a SOURCE(CLICKHOUSE(DB '$db' TABLE 't0')) LAYOUT(FLAT()) LIFETIME(0)");
        List<String> original = statements(server, database);
        backup = backUp(server, database);
        run("DROP DATABASE $db SYNC");
        var request = new RestoreRequest(backup, RestoreRequest.select(backup, List.of(database), List.of()));

        apply(plan(server, request), server);
        assertThat(statements(server, database)).isEqualTo(original);
        assertThat(plan(server, request).isEmpty()).isTrue();

        apply(undo(server, false), server);
        assertThat(scratch.tablesIn(database)).isEmpty();
        assertThat(aside()).hasSize(21).noneMatch(AsideTable::open);
    }

    @Test
    void aDatabaseIsCopiedUnderAnAwkwardNameAndReadsItsOwnTables() {
        run(
                "CREATE TABLE $db.$db ($db String DEFAULT '$db.$db' COMMENT 'copy of $db.$db') ENGINE = MergeTree ORDER BY $db",
                "CREATE VIEW $db.v AS SELECT count() AS n FROM $db.$db",
                "INSERT INTO $db.$db VALUES ('x')");
        backup = backUp(server, database);
        String copy = scratch.database("-new");
        var request = new RestoreRequest(
                backup,
                ids(database, "v"),
                new Renaming(Map.of(database, copy), Map.of()),
                RestoreOptions.of(Action.WITH_DEPENDENCIES),
                null,
                OnCluster.NONE,
                Map.of());

        apply(plan(server, request), server);

        assertThat(scratch.column(
                        "SELECT n AS v FROM ? UNION ALL SELECT n FROM ?",
                        new TableName(copy, "v"),
                        new TableName(database, "v")))
                .containsExactlyInAnyOrder("0", "1");
        assertThat(scratch.column(
                        "SELECT comment AS v FROM system.columns WHERE database = ? AND table = ?", copy, database))
                .containsExactly("copy of " + database + "." + database);
        assertThat(plan(server, request).isEmpty()).isTrue();
    }

    @Test
    void whatWouldStartConsumingOrRefreshingIsHeldBack() {
        run(
                TABLE,
                "CREATE MATERIALIZED VIEW $db.fresh REFRESH EVERY 1 YEAR ENGINE = Memory EMPTY AS SELECT 1 AS a",
                "CREATE VIEW $db.v AS SELECT a FROM $db.fresh");
        backup = backUp(server, database);
        run("DROP DATABASE $db SYNC");
        Set<ObjectId> all = ids(database, "t", "fresh", "v");

        Plan partial = plan(server, new RestoreRequest(backup, all));
        apply(partial, server);
        assertThat(scratch.tablesIn(database)).containsExactly("t");
        assertThat(partial.remainder()).hasMessageContaining(database + ".fresh, " + database + ".v");

        apply(plan(server, new RestoreRequest(backup, all, Action.START_STREAMS)), server);
        assertThat(scratch.tablesIn(database)).contains("fresh", "v");
    }

    @Test
    void theScriptReplaysAndTheDiffNamesEachChange() {
        run(
                "CREATE TABLE $db.z (a UInt8, b Date) ENGINE = MergeTree ORDER BY a TTL b + INTERVAL 1 DAY",
                "CREATE MATERIALIZED VIEW $db.a ENGINE = Log AS SELECT a FROM $db.z");
        List<String> original = statements(server, database);
        backup = backUp(server, database);
        run("DROP DATABASE $db SYNC");
        String script = SchemaScript.of(backup, ids(database, "a", "z"), Renaming.NONE, Job.unwatched());

        Session session = server.pinnedSession(Job.unwatched());
        Stream.of(script.split(";\n\n")).map(Sql::foreign).forEach(session::execute);
        assertThat(statements(server, database)).isEqualTo(original);

        run("ALTER TABLE $db.z ADD COLUMN c String", "ALTER TABLE $db.z REMOVE TTL");
        assertThat(Comparison.withServer(backup, scratch.session(), Job.unwatched()))
                .filteredOn(change -> change.subject().startsWith(database))
                .singleElement()
                .satisfies(change -> assertThat(change.sides().get().changes())
                        .containsExactly("- column c String", "+ TTL b + toIntervalDay(1)"));
    }
}
