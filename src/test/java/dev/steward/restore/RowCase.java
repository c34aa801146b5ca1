package dev.steward.restore;

import dev.steward.archive.Repository;
import dev.steward.archive.SavedRows;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Action;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One database, backed up with its rows. By default on the embedded engine, whose declared users some of these tests need. */
abstract class RowCase extends DatabaseCase {
    static final Action REPLACE = Action.REPLACE;
    static final Action APPEND = Action.APPEND;
    static final Action ACCEPT_LOSS = Action.ACCEPT_LOSS;

    RowCase() {
        this(Scratch.onEmbeddedEngine());
    }

    RowCase(Scratch scratch) {
        super(scratch);
    }

    Repository repository() {
        return Repository.inFolder(folder.resolve("backups"));
    }

    BackupResult backUpRows() {
        return backUpRows(server, repository(), Job.unwatched());
    }

    BackupResult backUpRows(Server from, Repository into, Job job) {
        BackupResult result = new BackupMaker(Clock.systemUTC())
                .make(
                        from,
                        new BackupRequest(
                                into,
                                "b",
                                new Selection(List.of(database), List.of(), false),
                                Selection.EVERYTHING,
                                Set.of()),
                        job);
        backup = into.open("b");
        return result;
    }

    Plan restoring(String table, Action... consent) {
        return plan(server, new RestoreRequest(backup, ids(database, table), consent));
    }

    Plan restoringAll(Action... consent) {
        return plan(
                server,
                new RestoreRequest(backup, RestoreRequest.select(backup, List.of(database), List.of()), consent));
    }

    Plan restoringPartitions(Set<String> partitions, Action... consent) {
        return plan(
                server,
                new RestoreRequest(
                        backup,
                        ids(database, "t"),
                        Renaming.NONE,
                        RestoreOptions.of(consent),
                        null,
                        OnCluster.NONE,
                        Map.of(),
                        partitions,
                        Set.of(),
                        ""));
    }

    SavedRows saved(String table) {
        return backup.savedRowsOf(new TableName(database, table)).orElseThrow();
    }

    String value(String query) {
        return String.join(" ", values(query));
    }

    BackupResult backUpIncrementally(Server from, String name) {
        return backUpIncrementally(from, repository(), name);
    }

    BackupResult backUpIncrementally(Server from, Repository into, String name) {
        var request = new BackupRequest(
                into, name, new Selection(List.of(database), List.of(), false), Selection.EVERYTHING, Set.of(), true);
        BackupResult result = new BackupMaker(Clock.systemUTC())
                .make(from, request, Job.unwatched())
                .requireComplete();
        backup = into.open(name);
        return result;
    }
}
