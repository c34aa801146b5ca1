package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.Undo;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.restore.recovery.RestoreUndo;
import dev.steward.restore.recovery.UnfinishedWork;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partitions are restored, and rows appended, in the live table. */
class InPlaceUnderWritersTest extends WriterCase {
    private static final String IDENTITY = "SELECT uuid FROM system.tables WHERE database = '$db' AND name = 't'";

    private String uuid;

    @BeforeEach
    void backUp() {
        backUpTable("MergeTree PARTITION BY n % 3 ORDER BY n");
        uuid = value(IDENTITY);
    }

    @Test
    void aDroppedPartitionComesBackWhileAnotherIsWrittenTo() {
        run("ALTER TABLE $db.t DROP PARTITION 1");
        Plan plan = restoringPartitions(Set.of("1"), REPLACE);

        List<Long> written = applyWhileWriting(plan, n -> 3 * n);

        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, written));
        assertThat(numbers(SEEN)).isEqualTo(written);
        assertThat(value(IDENTITY)).isEqualTo(uuid);
        assertThat(proxy.count("EXCHANGE")).isZero();
        assertAtRest();
    }

    @Test
    void equalRowsThatArriveInThePartitionItselfStayThroughTheRestoreItsUndoAndItsRedo() {
        run("INSERT INTO $db.t VALUES (1000)");
        proxy.before("FORMAT Native", () -> run("OPTIMIZE TABLE $db.t FINAL"));

        List<Long> written = applyWhileWriting(restoringPartitions(Set.of("1"), REPLACE), n -> n % 2 == 0 ? 1 : 1000);
        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, written));

        run("OPTIMIZE TABLE $db.t FINAL");
        written = together(written, applyWhileWriting(undo(server, false), n -> 1));
        assertThat(numbers(ROWS)).isEqualTo(together(together(SAVED, List.of(1000L)), written));

        apply(
                new Undo(journal(), List.of(RestoreUndo.reversal(journal())), session -> {})
                        .plan(journal().read().entries().get(0).id(), false, server, Job.unwatched()),
                server);
        assertThat(numbers(ROWS)).isEqualTo(together(SAVED, written));
        assertThat(value(IDENTITY)).isEqualTo(uuid);
        assertAtRest();
    }

    @Test
    void aMutationFromBeforeTheRestoreDoesNotHinderItsUndo() {
        run("ALTER TABLE $db.t DELETE WHERE n = 1");
        apply(restoringPartitions(Set.of("1"), REPLACE), server);
        run("INSERT INTO $db.t VALUES (1000)", "OPTIMIZE TABLE $db.t PARTITION 1 FINAL");

        apply(undo(server, false), server);

        assertThat(numbers(ROWS))
                .isEqualTo(together(SAVED.stream().filter(n -> n != 1).toList(), List.of(1000L)));
    }

    @ParameterizedTest
    @CsvSource({"1, recover", "2, recover", "2, undo", "3, repeat", "4, undo", "5, recover", "5, undo"})
    void aCrashBetweenTwoMovesIsFinishedOrTakenBack(int move, String remedy) throws IOException {
        run("INSERT INTO $db.t VALUES (1000), (1001)");
        List<Long> before = numbers(ROWS);
        proxy.before("FORMAT Native", () -> run("INSERT INTO $db.t VALUES (4)"));
        proxy.from(move, "MOVE PARTITION ID", proxy::block);

        kill(
                proxy,
                () -> proxy.count("MOVE PARTITION ID") >= move,
                "restore",
                folder.resolve("backups").toString(),
                "b",
                "--table",
                database + ".t",
                "--replace",
                "--partition",
                "1",
                "--partition",
                "2");
        run("INSERT INTO $db.t VALUES (4), (5)");
        apply(
                switch (remedy) {
                    case "undo" -> undo(server, false);
                    case "repeat" -> restoringPartitions(Set.of("1", "2"), REPLACE);
                    default -> UnfinishedWork.finish(unfinished().get(0), journal(), server, Job.unwatched());
                },
                server);

        assertThat(numbers(ROWS)).isEqualTo(together(remedy.equals("undo") ? before : SAVED, List.of(4L, 4L, 4L, 5L)));
        assertAtRest();
    }

    @Test
    void undoTakesOneRowOutForEachThatWasAppended() {
        run("TRUNCATE TABLE $db.t", "INSERT INTO $db.t VALUES (5), (5), (1000)");
        assertThatThrownBy(() -> apply(restoring("t", APPEND), server))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("1 of the backup's rows is already in");
        assertAtRest();
        apply(restoring("t", APPEND, ACCEPT_LOSS), server);
        run("INSERT INTO $db.t VALUES (5), (6)", "OPTIMIZE TABLE $db.t FINAL");

        List<Long> written = applyWhileWriting(undo(server, false), n -> n % 7);

        assertThat(numbers(ROWS)).isEqualTo(together(List.of(5L, 5L, 5L, 6L, 1000L), written));
        assertThat(numbers(SEEN)).isEqualTo(numbers(ROWS));
        assertThat(value(IDENTITY)).isEqualTo(uuid);
        assertThat(aside()).extracting(AsideTable::content).containsExactly(AsideTable.Content.REPLACED);
        assertAtRest();
    }

    @Test
    void anAppendToAnEngineThatMergesRowsIsNotUndone() {
        run("CREATE TABLE $db.sums (n UInt64, hits UInt64) ENGINE = SummingMergeTree ORDER BY n AS SELECT 1, 1");
        LocalFiles.deleteTree(folder.resolve("backups"));
        backUpRows();
        apply(restoring("sums", APPEND, ACCEPT_LOSS), server);

        assertThatThrownBy(() -> undo(server, true))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cannot be taken out");
    }

    @Test
    void ofTwoEqualAppendsOneIsRefusedEvenWithAJournalOfItsOwn(@TempDir Path elsewhere) {
        run("TRUNCATE TABLE $db.t");
        Plan first = restoring("t", APPEND);
        Plan second = restoring("t", APPEND);
        var other = new PlanRunner(new Journal(elsewhere, Clock.systemUTC()));
        var meanwhile = new CompletableFuture<Throwable>();
        proxy.before(
                "MOVE PARTITION ID",
                () -> meanwhile.complete(catchThrowable(() -> other.apply(second, server, Job.unwatched()))));

        apply(first, watched);

        assertThat(meanwhile.join())
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("Another restore or undo is changing");
        assertThatThrownBy(() -> other.apply(second, server, Job.unwatched()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("600 of the backup's rows are already in");
        assertThat(numbers(ROWS)).isEqualTo(SAVED);
    }

    @Test
    void aRowThatIsInsertedBetweenTheTwoMovesWinsOverTheRestoredOne() {
        run(
                "DROP VIEW $db.mv",
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t (n UInt64, v String) ENGINE = ReplacingMergeTree ORDER BY n",
                "INSERT INTO $db.t VALUES (1, 'saved'), (2, 'saved'), (3, 'saved')");
        LocalFiles.deleteTree(folder.resolve("backups"));
        backUpRows();
        run("INSERT INTO $db.t VALUES (1, 'bad')");
        var moves = new AtomicInteger();
        proxy.after("MOVE PARTITION ID", () -> {
            switch (moves.incrementAndGet()) {
                case 1 -> run("INSERT INTO $db.t VALUES (2, 'between'), (3, 'between')");
                case 2 -> run("INSERT INTO $db.t VALUES (3, 'latest')");
                default -> {}
            }
        });

        apply(restoringPartitions(Set.of("all"), REPLACE), watched);

        assertThat(value("SELECT v FROM $db.t FINAL ORDER BY n")).isEqualTo("('saved') ('between') ('latest')");
    }

    @Test
    void aTableThatHasGrownSinceTheBackupStillTakesItsPartition() {
        run(
                "ALTER TABLE $db.t ADD COLUMN more UInt8 DEFAULT 3, ADD INDEX i n TYPE minmax, COMMENT COLUMN n 'a number'",
                "ALTER TABLE $db.t DROP PARTITION 1");
        List<String> definitions = statements(server, database);

        List<Long> written = applyWhileWriting(restoringPartitions(Set.of("1"), REPLACE), n -> n);

        assertThat(numbers(ROWS + " WHERE more = 3")).isEqualTo(together(SAVED, written));
        assertThat(statements(server, database)).isEqualTo(definitions);
        run(
                "DROP VIEW $db.mv",
                "DROP TABLE $db.t SYNC",
                "CREATE TABLE $db.t (n UInt32) ENGINE = MergeTree PARTITION BY n % 3 ORDER BY n");
        assertThatThrownBy(() -> restoringPartitions(Set.of("1"), REPLACE))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("UInt64 → UInt32");
    }
}
