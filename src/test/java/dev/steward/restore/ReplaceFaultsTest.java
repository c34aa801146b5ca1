package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.journal.Undo;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.restore.recovery.RestoreUndo;
import dev.steward.restore.step.aside.DropAside;
import dev.steward.restore.step.replace.CarryRows;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers and crashes during a replacement. */
class ReplaceFaultsTest extends ReplaceCase {

    @ParameterizedTest
    @CsvSource({
        "INSERT INTO `, finish",
        "EXCHANGE TABLES, repeat",
        "EXCHANGE TABLES, undo",
        "REMOVE TTL, finish",
        "REMOVE TTL, repeat",
        "REMOVE TTL, undo",
        "DETACH TABLE, finish",
        "DETACH TABLE, undo"
    })
    void aKillAtAnyStepIsFinishedOrRolledBack(String statement, String remedy) throws IOException {
        run("ALTER TABLE $db.t MODIFY TTL day + INTERVAL 7 DAY");
        List<String> altered = statements(server, database);
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.hold(statement);
            proxy.swallowOnce(statement);
            kill(
                    proxy,
                    () -> proxy.count(statement) > 0,
                    "restore",
                    folder.resolve("backups").toString(),
                    "b",
                    "--table",
                    database + ".t",
                    "--replace",
                    "--keep-rows");
        }

        apply(
                remedy.equals("undo")
                        ? undo(server, true)
                        : remedy.equals("repeat") ? replacing("t", KEEP) : finishing(),
                server);

        assertThat(values("SELECT id, n FROM $db.t")).containsExactly("(1,5)");
        assertThat(statements(server, database).containsAll(altered)).isEqualTo(remedy.equals("undo"));
        assertThat(
                        values(
                                "SELECT name FROM system.tables WHERE database = '$db' AND name != 't' AND engine_full LIKE '%TTL%'"))
                .isEmpty();
        assertThat(unfinished()).isEmpty();
    }

    @Test
    void aPlainUndoPassesOverAnAttemptOfWhichNothingIsLeft() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.swallowOnce("INSERT INTO `");
            assertThatThrownBy(() -> apply(replacing("t", KEEP), scratch.connect(proxy.settings())))
                    .isInstanceOf(Failure.class);
        }
        apply(replacing("t", KEEP), server);
        apply(undo(server, false), server);

        assertThatThrownBy(() -> undo(server, false)).hasMessageContaining("No change on this server is left to undo");
        assertThat(aside()).extracting(AsideTable::content).containsOnly(AsideTable.Content.REPLACED);
    }

    @Test
    void nothingIsTakenForNeverLiveWhileAnEntryCannotBeRead() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.swallowOnce("INSERT INTO `");
            assertThatThrownBy(() -> apply(replacing("t", KEEP), scratch.connect(proxy.settings())))
                    .isInstanceOf(Failure.class);
        }
        String id = unfinished().get(0).id();
        var undo = new Undo(journal(), List.of(RestoreUndo.reversal(journal())), session -> {});
        assertThat(undo.plan(id, false, server, Job.unwatched()).steps()).anyMatch(DropAside.class::isInstance);

        Files.writeString(journal().folder().resolve("later.json"), "{\"format\": 99}");

        assertThat(undo.plan(id, false, server, Job.unwatched()).steps()).noneMatch(DropAside.class::isInstance);
        assertThat(replacing("t", KEEP).steps()).noneMatch(DropAside.class::isInstance);
        assertThatThrownBy(() -> undo.plan("later", false, server, Job.unwatched()))
                .hasMessageContaining("a newer Steward wrote it");
    }

    @Test
    void finishingDoesNotDoubleTheRowsOfAnInsertThatIsStillRunning() throws IOException {
        Plan interrupted = replacing("t", KEEP);
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.swallowOnce("INSERT INTO `");
            assertThatThrownBy(() -> apply(interrupted, scratch.connect(proxy.settings())))
                    .isInstanceOf(Failure.class);
        }
        Plan finish = finishing();
        scratch.session()
                .execute(interrupted.steps().stream()
                        .filter(CarryRows.class::isInstance)
                        .findFirst()
                        .orElseThrow()
                        .sql());

        apply(finish, server);

        assertThat(values("SELECT * FROM $db.t")).containsExactly("(1,5)");
        assertThat(aside()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM $db.t WHERE id = 1",
                "ALTER TABLE $db.t UPDATE n = 7 WHERE 1 SETTINGS mutations_sync = 1",
                "TRUNCATE TABLE $db.t"
            })
    void aChangeThatIsNoInsertIsNoticedToo(String change) throws IOException {
        run("INSERT INTO $db.t (id) VALUES (2)");
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.before("EXCHANGE TABLES", () -> run(change));
            assertThatThrownBy(() -> apply(replacing("t", KEEP), scratch.connect(proxy.settings())))
                    .hasMessageContaining("changed or deleted during the work");
        }
        List<String> changed = values("SELECT id, n FROM " + aside().get(0).name() + " ORDER BY id");
        assertThatThrownBy(() -> asidePlans().purge(aside())).hasMessageContaining("left halfway");
        apply(undo(server, false), server);
        assertThat(values("SELECT id, n FROM $db.t ORDER BY id")).isEqualTo(changed);
    }
}
