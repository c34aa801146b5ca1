package dev.steward.restore;

import dev.steward.failure.Action;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.restore.recovery.UnfinishedWork;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.Scratch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A live table that differs from the backup. */
abstract class ReplaceCase extends DatabaseCase {
    static final Action KEEP = Action.KEEP_ROWS;
    static final Action EMPTY = Action.EMPTY;

    ReplaceCase() {
        super(Scratch.onMainServer());
    }

    @BeforeEach
    void backUpThenAlter() {

        run(
                "CREATE TABLE $db.t (id UInt64, n UInt8) ENGINE = MergeTree ORDER BY id",
                "CREATE TABLE $db.total (id UInt64) ENGINE = MergeTree ORDER BY id",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.total AS SELECT id FROM $db.t",
                "CREATE MATERIALIZED VIEW $db.own ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.t");
        backup = backUp(server, database);
        run("ALTER TABLE $db.t ADD COLUMN day Date DEFAULT today()", "INSERT INTO $db.t (id, n) VALUES (1, 5)");
    }

    Plan replacing(String table, Action... more) {
        return plan(
                server,
                new RestoreRequest(
                        backup,
                        ids(database, table),
                        Stream.concat(Stream.of(Action.REPLACE), Stream.of(more))
                                .toArray(Action[]::new)));
    }

    void backUpAgainWith(String statement) {
        run(statement);
        LocalFiles.deleteTree(folder.resolve("backups"));
        backup = backUp(server, database);
    }

    Plan finishing() {
        return UnfinishedWork.finish(unfinished().get(0), journal(), server, Job.unwatched());
    }
}
