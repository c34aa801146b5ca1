package dev.steward.restore;

import static dev.steward.testing.Remedies.offering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The backup's rows meet those of a live table. */
class RestoreRowsTest extends RowCase {
    private static final String BY_PARTITION = "SELECT p, count() FROM $db.t GROUP BY p ORDER BY p";

    @BeforeEach
    void backUpThreePartitions() {
        run(
                "CREATE TABLE $db.t (p String, n UInt64) ENGINE = MergeTree PARTITION BY p ORDER BY n",
                "CREATE TABLE $db.total (n UInt64) ENGINE = SummingMergeTree ORDER BY tuple()",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.total AS SELECT n FROM $db.t",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY n AS SELECT n FROM $db.t",
                "CREATE TABLE $db.log ENGINE = Log AS SELECT 1 AS n",
                "CREATE TABLE $db.unused (n UInt8) ENGINE = Log",
                "INSERT INTO $db.t SELECT ['a', 'b', 'c'][1 + number % 3], 1 FROM numbers(6)");
        backUpRows();
    }

    @Test
    void aReplaceFiresNoViewAndUndoSwapsBack() {
        run("TRUNCATE TABLE $db.t", "INSERT INTO $db.t VALUES ('z', 1)");

        assertThatThrownBy(() -> restoring("t"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("are not known to be");
        assertThatThrownBy(() -> restoring("t", REPLACE, Action.KEEP_ROWS))
                .isInstanceOf(Refusal.class)
                .is(offering(Action.APPEND));
        assertThat(Presence.of(backup, scratch.session(), Job.unwatched()))
                .containsEntry(ObjectId.of(new TableName(database, "t")), Presence.OTHER_ROWS);
        apply(restoring("t", REPLACE), server);

        assertThat(value(BY_PARTITION)).isEqualTo("('a',2) ('b',2) ('c',2)");
        assertThat(value("SELECT sum(n) FROM $db.total")).isEqualTo("(7)");
        assertThat(restoring("t", REPLACE).isEmpty()).isTrue();
        apply(undo(server, false), server);
        assertThat(value(BY_PARTITION)).isEqualTo("('z',1)");
    }

    @Test
    void theSameNumberOfOtherRowsDiffersAndSoDoesATableThatWasEmpty() {
        run(
                "ALTER TABLE $db.t DELETE WHERE 0 SETTINGS mutations_sync = 1",
                "INSERT INTO $db.unused VALUES (1)",
                "TRUNCATE TABLE $db.log",
                "INSERT INTO $db.log VALUES (2)");

        assertThat(restoring("t").isEmpty()).isTrue();
        assertThatThrownBy(() -> restoring("log")).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> restoring("unused", REPLACE)).is(offering(Action.EMPTY));
        assertThat(restoring("log", Action.SCHEMA_ONLY).isEmpty()).isTrue();
    }

    @Test
    void aViewGetsItsOwnRowsBack() {
        run("INSERT INTO $db.t VALUES ('z', 5)");

        apply(restoring("own", REPLACE), server);

        assertThat(value("SELECT sum(n) FROM $db.own")).isEqualTo("(6)");
        apply(undo(server, false), server);
        assertThat(value("SELECT sum(n) FROM $db.own")).isEqualTo("(11)");
    }

    @Test
    void chosenPartitionsAreReplacedAndTheOthersStay() {
        run("INSERT INTO $db.t VALUES ('a', 1), ('b', 1), ('z', 1)");
        Plan plan = restoringPartitions(Set.of("a"), REPLACE);
        run("INSERT INTO $db.t VALUES ('y', 1)");

        apply(plan, server);

        assertThat(value(BY_PARTITION)).isEqualTo("('a',2) ('b',3) ('c',2) ('y',1) ('z',1)");
        assertThat(restoringPartitions(Set.of("a", "c"), REPLACE).isEmpty()).isTrue();
        assertThatThrownBy(() -> restoringPartitions(Set.of("z"), REPLACE)).hasMessageContaining("has no partition z");
        apply(undo(server, false), server);
        assertThat(value(BY_PARTITION)).startsWith("('a',3)");
    }

    @Test
    void aRowThatIsNewerThanThePlanStaysInAChosenPartition() {
        run("SYSTEM STOP MERGES $db.t", "INSERT INTO $db.t VALUES ('a', 1)");
        Plan plan = restoringPartitions(Set.of("a"), REPLACE);
        run("INSERT INTO $db.t VALUES ('a', 1)");

        apply(plan, server);

        assertThat(plan.changes().get(0).diff().get()).contains("3 live rows → 2 rows");
        assertThat(value(BY_PARTITION)).isEqualTo("('a',3) ('b',2) ('c',2)");
    }

    @Test
    void appendingHappensOnceAndFiresNoView() {
        run("ALTER TABLE $db.t DROP PARTITION 'b'", "ALTER TABLE $db.t DROP PARTITION 'c'");
        Plan plan = restoringPartitions(Set.of("b", "c"), APPEND);

        apply(plan, server);

        assertThat(value(BY_PARTITION)).isEqualTo("('a',2) ('b',2) ('c',2)");
        assertThat(value("SELECT sum(n) FROM $db.total")).isEqualTo("(6)");
        assertThat(aside()).extracting(AsideTable::content).containsExactly(AsideTable.Content.APPENDED);
        assertThat(restoringPartitions(Set.of("b", "c"), APPEND).isEmpty()).isTrue();

        run("INSERT INTO $db.t VALUES ('z', 1)");
        assertThatThrownBy(() -> restoringPartitions(Set.of("b", "c"), APPEND))
                .hasMessageContaining("again may duplicate them");
    }

    @Test
    void aLogKeepsItsUuidWhenRowsAreAppended() {
        String identity = "SELECT uuid FROM system.tables WHERE database = '$db' AND name = 'log'";
        String before = value(identity);
        run("INSERT INTO $db.log VALUES (2)");

        assertThatThrownBy(() -> apply(restoring("log", APPEND), server))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("1 of the backup's rows is already in");
        apply(restoring("log", APPEND, ACCEPT_LOSS), server);
        assertThat(values("SELECT n FROM $db.log")).containsExactlyInAnyOrder("(1)", "(1)", "(2)");
        assertThat(value(identity)).isEqualTo(before);

        run("INSERT INTO $db.log VALUES (3)");
        apply(undo(server, false), server);
        assertThat(values("SELECT n FROM $db.log")).containsExactlyInAnyOrder("(1)", "(2)", "(3)");
    }

    @Test
    void rowsAreNotMixedIntoAnotherDefinition() {
        run("DROP TABLE $db.t SYNC", "CREATE TABLE $db.t (other UInt8) ENGINE = MergeTree ORDER BY other");

        assertThatThrownBy(() -> restoring("t", APPEND))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("do not fit the live");
        assertThatThrownBy(() -> restoringPartitions(Set.of("a"), REPLACE)).hasMessageContaining("do not fit the live");
    }
}
