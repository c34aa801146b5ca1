package dev.steward.extract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.archive.TableData;
import dev.steward.engine.EngineLibrary;
import dev.steward.sql.TableName;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RelayedPartsTest {
    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    /** Each shard of a cluster's backup gives such a table one part. */
    @Test
    void thePartsOfALogTableAreInsertedOneAfterTheOther(@TempDir Path folder) {
        String database = embedded.database();
        var table = new TableName(database, "t");
        embedded.runIn(
                database,
                "CREATE TABLE $db.t ENGINE = Log AS SELECT 1 AS shard, randomPrintableASCII(20) AS text FROM numbers(300000)",
                "BACKUP TABLE $db.t TO Disk('backups', '$db/large')",
                "TRUNCATE TABLE $db.t",
                "INSERT INTO $db.t VALUES (2, '')",
                "BACKUP TABLE $db.t TO Disk('backups', '$db/small')",
                "TRUNCATE TABLE $db.t");
        Repository repository =
                Repository.inFolder(NativeFiles.diskOf(embedded.server()).resolve(database));
        List<DataPart> parts = Stream.of("large", "small")
                .flatMap(name -> repository.open(name).dataOf(table).parts().stream())
                .toList();
        Backup backup = repository.open("large");
        var space =
                new ScratchSpace(folder.resolve("scratch"), new EngineLibrary(folder, TestServers.environment(folder)));

        try (ScratchEngine scratch = space.engine()) {
            var source = new RelayedParts(
                    backup, backup.table(table).orElseThrow(), new TableData.DataParts(parts), scratch);
            source.load(source.slices().get(0), table, database, LoadOptions.PLAIN, embedded.session());
        }

        assertThat(embedded.column(
                        "SELECT toString((count(), any(shard), anyLast(shard))) AS v FROM ? SETTINGS max_threads = 1",
                        table))
                .containsExactly("(300001,1,2)");
    }
}
