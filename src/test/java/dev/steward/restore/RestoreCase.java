package dev.steward.restore;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.clickhouse.Server;
import dev.steward.engine.EngineLibrary;
import dev.steward.extract.ScratchSpace;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.Undo;
import dev.steward.restore.recovery.RestoreUndo;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Backs up, plans and applies for the restore tests. */
abstract class RestoreCase {
    @TempDir
    Path folder;

    Backup backUp(Server server, String... databases) {
        Repository repository = Repository.inFolder(folder.resolve("backups"));
        new BackupMaker(Clock.systemUTC())
                .make(server, new BackupRequest(repository, "b", List.of(databases)), Job.unwatched());
        return repository.open("b");
    }

    Plan plan(Server server, Backup backup, String database, String... tables) {
        return plan(server, new RestoreRequest(backup, ids(database, tables)));
    }

    Plan plan(Server server, RestoreRequest request) {
        return Restorer.plan(request, journal(), scratchSpace(), server, Job.unwatched());
    }

    Plan undo(Server server, boolean force) {
        return new Undo(journal(), List.of(RestoreUndo.reversal(journal())), session -> {})
                .plan(null, force, server, Job.unwatched());
    }

    static Set<ObjectId> ids(String database, String... tables) {
        return Stream.of(tables)
                .map(table -> ObjectId.of(new TableName(database, table)))
                .collect(toSet());
    }

    static String notesOf(Plan plan) {
        return plan.notes().stream().map(Note::text).collect(joining("\n"));
    }

    JournalEntry apply(Plan plan, Server server) {
        return new PlanRunner(journal()).apply(plan, server, Job.unwatched());
    }

    ScratchSpace scratchSpace() {
        return new ScratchSpace(folder.resolve("scratch"), new EngineLibrary(folder, TestServers.environment(folder)));
    }

    Journal journal() {
        return new Journal(folder.resolve("journal"), Clock.systemUTC());
    }

    static List<String> statements(Server server, String database) {
        return Scratch.columnOn(
                server,
                "SELECT hex(create_table_query) AS v FROM system.tables WHERE database = ? AND name NOT LIKE '.inner%' ORDER BY name",
                database);
    }
}
