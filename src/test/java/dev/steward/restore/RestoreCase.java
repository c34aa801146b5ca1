package dev.steward.restore;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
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
        List<TableName> names =
                Stream.of(tables).map(table -> new TableName(database, table)).toList();
        return RestorePlanner.plan(new RestoreRequest(backup, names, false, false), server, Job.unwatched());
    }

    JournalEntry apply(Plan plan, Server server) {
        return new PlanRunner(journal()).apply(plan, server, Job.unwatched());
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
