package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.restore.recovery.UnfinishedWork;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import dev.steward.testing.Bystander;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores and undos that meet a table which has been renamed, altered or given new views. */
class ChangedSinceTheBackupTest extends WriterCase {
    private static final String PLAIN = "MergeTree PARTITION BY n % 3 ORDER BY n";

    @Test
    void anAppendKnowsItsRowsAlthoughANewerColumnHasBeenFilled() {
        backUpTable(PLAIN);
        run(
                "ALTER TABLE $db.t ADD COLUMN filled UInt8",
                "ALTER TABLE $db.t UPDATE filled = 1 WHERE 1 SETTINGS mutations_sync = 2");

        assertThatThrownBy(() -> apply(restoring("t", APPEND), server)).hasMessageContaining("would duplicate");
        assertThat(numbers(ROWS)).isEqualTo(SAVED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "database", "finished later"})
    void aTableFeedsItsViewsAlthoughTheOldOneWasRenamed(String way) throws IOException {
        backUpTable(PLAIN);
        run("RENAME TABLE $db.t TO $db.broken");

        if (way.equals("finished later")) {
            proxy.before("DETACH TABLE", proxy::block);
            kill(
                    proxy,
                    () -> proxy.count("DETACH TABLE") > 0,
                    "restore",
                    folder.resolve("backups").toString(),
                    "b");
            apply(UnfinishedWork.finish(unfinished().get(0), journal(), server, Job.unwatched()), server);
        } else {
            apply(way.equals("table") ? restoring("t") : restoringAll(), server);
        }
        run("INSERT INTO $db.t VALUES (1000)");

        assertThat(numbers(SEEN)).containsExactly(1000L);
    }

    @Test
    void aViewThatSelectsAColumnNamedFromIsKnownToFire() throws NotADefinition {
        run(
                "CREATE TABLE $db.t (`from` UInt8) ENGINE = Memory",
                "CREATE MATERIALIZED VIEW $db.mv ENGINE = Memory AS SELECT 1 + `from` AS a, `from` FROM $db.t");
        Definition asOlderServersWriteIt =
                Definition.parse("CREATE MATERIALIZED VIEW d.v TO d.u AS SELECT from, 1 + from AS a FROM d.t");

        assertThat(new Dependents(scratch.session(), Set.of()).anyFiresOn(ObjectId.of(new TableName(database, "t"))))
                .isTrue();
        assertThat(Dependents.sourceOf(asOlderServersWriteIt)).contains(new TableName("d", "t"));
    }

    @Test
    void undoAsksBeforeItBreaksANewerView() {
        run("CREATE TABLE $db.t (n UInt64, v UInt8) ENGINE = " + PLAIN, "INSERT INTO $db.t VALUES (1, 1)");
        backUpRows();
        run("ALTER TABLE $db.t DROP COLUMN v");
        apply(restoring("t", REPLACE), server);
        run("CREATE MATERIALIZED VIEW $db.newer ENGINE = Memory AS SELECT v FROM $db.t");

        assertThatThrownBy(() -> undo(server, false))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("newer uses v");
    }

    @Test
    void undoAsksBeforeItNarrowsTheValuesOfNewerUpserts() {
        run(
                "CREATE TABLE $db.t (n UInt64, v UInt32) ENGINE = ReplacingMergeTree ORDER BY n",
                "INSERT INTO $db.t VALUES (1, 1)");
        backUpRows();
        run("ALTER TABLE $db.t MODIFY COLUMN v UInt8");
        apply(restoring("t", REPLACE), server);
        run("INSERT INTO $db.t VALUES (2, 1000)");

        assertThatThrownBy(() -> undo(server, false))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("may change their values");
    }

    @Test
    void aRestoreThatExcludesAHalfwayTableLeavesItsEntryOpen() {
        backUpTable(PLAIN);
        run("INSERT INTO $db.t VALUES (1000)");
        proxy.rewrite("DETACH TABLE", "DETACH DETACH");
        assertThatThrownBy(() -> apply(restoring("t", REPLACE), watched)).isInstanceOf(Failure.class);
        run("DROP TABLE $db.mv SYNC", "DROP TABLE $db.seen SYNC");

        apply(plan(server, request(ids(database, "seen"), Renaming.NONE, ids(database, "t"), REPLACE)), server);

        assertThat(unfinished()).hasSize(1);
    }

    @Test
    void aPartitionThatWasDroppedAfterAnUnfinishedRestoreIsNoticed() {
        run("CREATE TABLE $db.u (n UInt64) ENGINE = " + PLAIN, "INSERT INTO $db.u VALUES (1)");
        backUpTable(PLAIN);
        run("DROP TABLE $db.t SYNC", "DROP TABLE $db.u SYNC");
        proxy.rewrite("TO `" + database + "`.`u`", "TO TO");
        assertThatThrownBy(() -> apply(restoringAll(), watched)).isInstanceOf(Failure.class);
        assertThat(numbers(ROWS)).isEqualTo(SAVED);
        run("ALTER TABLE $db.t DROP PARTITION 1", "INSERT INTO $db.t SELECT 3000 + 3 * number FROM numbers(500)");

        apply(restoring("t", REPLACE), server);

        assertThat(numbers(ROWS)).isEqualTo(SAVED);
    }

    @Test
    void aCopyOfAConsumerDoesNotTakeTheMessagesOfTheOriginal() throws IOException {
        try (var broker = new Bystander()) {
            run(
                    "CREATE TABLE $db.queue (n UInt64) ENGINE = Kafka('" + broker.address()
                            + "', 'topic', 'group', 'CSV')",
                    "CREATE MATERIALIZED VIEW $db.mv ENGINE = Memory AS SELECT n FROM $db.queue");
            backup = backUp(server, database);
            run("DROP TABLE $db.mv SYNC");
            var copy = new Renaming(Map.of(database, scratch.database()), Map.of());
            apply(
                    plan(server, request(ids(database, "queue", "mv"), copy, Set.of(), Action.WITH_DEPENDENCIES)),
                    server);

            assertThatThrownBy(() ->
                            plan(server, request(ids(database, "queue", "mv"), copy, Set.of(), Action.START_STREAMS)))
                    .hasMessageContaining("would consume from the same queue");
        }
    }

    private RestoreRequest request(Set<ObjectId> objects, Renaming renaming, Set<ObjectId> excluded, Action consent) {
        return new RestoreRequest(
                backup,
                objects,
                renaming,
                RestoreOptions.of(consent),
                null,
                OnCluster.NONE,
                Map.of(),
                Set.of(),
                excluded,
                "");
    }
}
