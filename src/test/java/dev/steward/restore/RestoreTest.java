package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RestoreTest extends RestoreCase {
    private static final String TABLE = "CREATE TABLE $db.t (a UInt8) ENGINE = MergeTree ORDER BY a";

    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    private Server server;
    private String database;

    @BeforeEach
    void createDatabase() {
        server = scratch.server();
        database = scratch.database();
    }

    @Test
    void bringsBackAWholeDatabaseInDependencyOrder() {
        scratch.runIn(
                database,
                "CREATE DICTIONARY $db.z_names (id UInt64, name String) PRIMARY KEY id SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0)",
                "CREATE TABLE $db.y_orders (id UInt64, city String DEFAULT dictGet('$db.z_names', 'name', id)) ENGINE = MergeTree ORDER BY id",
                "CREATE MATERIALIZED VIEW $db.c_inner ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.y_orders",
                "CREATE VIEW $db.b_view AS SELECT id FROM $db.c_inner WHERE id = {id:UInt64}",
                "CREATE VIEW $db.a_view AS SELECT id, id > 1 ? 'a' : '?' AS label FROM $db.c_inner");
        List<String> original = statements(server, database);
        Backup backup = backUp(server, database);
        scratch.runIn(database, "DROP DATABASE $db SYNC");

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
        Backup backup = backUp(server, odd);
        scratch.run("DROP TABLE ? SYNC", name);

        apply(plan(server, backup, odd, name.table()), server);

        assertThat(statements(server, odd)).isEqualTo(original);
    }

    @Test
    void aRenamedOriginalKeepsItsUuidAndRows() {
        scratch.runIn(database, TABLE, "INSERT INTO $db.t VALUES (7)");
        Backup backup = backUp(server, database);
        scratch.runIn(database, "RENAME TABLE $db.t TO $db.kept");

        JournalEntry entry = apply(plan(server, backup, database, "t"), server);

        assertThat(scratch.column("SELECT a AS v FROM ?", new TableName(database, "kept")))
                .containsExactly("7");
        assertThat(scratch.column("SELECT uuid AS v FROM system.tables WHERE database = ? AND name = 't'", database))
                .containsExactly(entry.steps().get(0).undoFacts().path("uuid").asText());
    }

    @Test
    void aTableThatDiffersIsRefused() {
        scratch.runIn(database, TABLE);
        Backup backup = backUp(server, database);
        scratch.runIn(database, "ALTER TABLE $db.t ADD COLUMN b UInt8");

        assertThatThrownBy(() -> plan(server, backup, database, "t"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("already exists")
                .hasMessageContaining("RENAME TABLE");
    }

    @Test
    void anIdenticalTableLeavesNothingToDo() {
        scratch.runIn(database, TABLE);

        Plan plan = plan(server, backUp(server, database), database, "t");

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.notes())
                .singleElement()
                .extracting(Note::text)
                .asString()
                .contains("already exists");
    }

    @Test
    void tellsMissingFromIdenticalAndDifferent() {
        scratch.runIn(database, TABLE, "CREATE TABLE $db.gone AS $db.t", "CREATE TABLE $db.altered AS $db.t");
        Backup backup = backUp(server, database);
        scratch.runIn(database, "DROP TABLE $db.gone SYNC", "ALTER TABLE $db.altered MODIFY COMMENT 'x'");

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
        scratch.runIn(database, TABLE, "CREATE VIEW $db.v AS SELECT a FROM $db.t");
        Backup backup = backUp(server, database);
        scratch.runIn(database, "DROP VIEW $db.v", "DROP TABLE $db.t SYNC");

        assertThatThrownBy(() -> plan(server, backup, database, "v"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("needs " + database + ".t");
    }

    @Test
    void aCycleIsNamed() {
        var a = new TableName("d", "a");
        var b = new TableName("d", "b");

        assertThatThrownBy(() -> CreationOrder.of(Map.of(a, Set.of(b), b, Set.of(a))))
                .hasMessageContaining("d.a, d.b");
    }

    @Test
    void aTableJustDroppedIsOfferedBackWithItsRows() {
        scratch.runIn(database, TABLE);
        Backup backup = backUp(server, database);
        scratch.runIn(database, "DROP TABLE $db.t SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0");

        assertThat(plan(server, backup, database, "t").notes())
                .anyMatch(note -> note.text().contains("UNDROP TABLE " + database + ".t"));
    }

    @Test
    void aHiddenCredentialIsNeverReplayed() {
        scratch.runIn(database, "CREATE VIEW $db.v AS SELECT encrypt('aes-128-ecb', 'x', '0123456789abcdef') AS c");
        Backup backup = backUp(server, database);
        scratch.runIn(database, "DROP VIEW $db.v");

        assertThatThrownBy(() -> plan(server, backup, database, "v"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("[HIDDEN]");
    }

    @Test
    void aTableThatTheBackupLacksIsAnError() {
        assertThatThrownBy(() -> plan(server, backUp(server, database), database, "t"))
                .hasMessageContaining("does not hold " + database + ".t");
    }

    @Test
    void anUnfinishedBackupNeedsAnOverride() throws IOException {
        scratch.runIn(database, TABLE);
        backUp(server, database);
        Path light = folder.resolve("backups/b/backup_light_struct.json");
        Files.writeString(light, Files.readString(light).replace("created", "creating"));
        Backup backup = Repository.inFolder(folder.resolve("backups")).open("b");
        scratch.runIn(database, "DROP TABLE $db.t SYNC");

        assertThatThrownBy(() -> plan(server, backup, database, "t"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("not complete");
        assertThat(RestorePlanner.plan(
                                new RestoreRequest(backup, List.of(new TableName(database, "t")), false, true),
                                server,
                                Job.unwatched())
                        .steps())
                .hasSize(1);
    }
}
