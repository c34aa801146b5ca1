package dev.steward.cli;

import dev.steward.sql.Sql;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A table in the embedded engine, and the disk to which that engine writes its backups. */
abstract class NativeCase extends CliCase {
    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    String database;
    Path disk;

    @BeforeEach
    void createTable() {
        environment.put("STEWARD_PASSWORD", TestServers.embedded().password().reveal());
        database = embedded.database();
        disk = NativeFiles.diskOf(embedded.server());
        run(
                "CREATE TABLE $db.t (n UInt64, h UInt64) ENGINE = MergeTree PARTITION BY n % 2 ORDER BY n",
                "INSERT INTO $db.t SELECT number, cityHash64(number) FROM numbers(100000)");
    }

    void run(String... statements) {
        embedded.runIn(database, statements);
    }

    String value(String query) {
        return embedded.column("SELECT tuple(*) AS v FROM (?)", Sql.foreign(query.replace("$db", database)))
                .get(0);
    }

    Result restore(Path repository, String name, String... options) {
        return onEngine(Stream.concat(Stream.of("restore", repository.toString(), name, "--yes"), Stream.of(options))
                .toArray(String[]::new));
    }

    Result onEngine(String... arguments) {
        return steward(
                Stream.concat(Stream.of("--uri", TestServers.uriOf(TestServers.embedded())), Stream.of(arguments))
                        .toArray(String[]::new));
    }
}
