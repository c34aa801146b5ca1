package dev.steward.restore;

import static dev.steward.testing.Waiting.eventually;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.journal.JournalEntry;
import dev.steward.sql.Sql;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Scratch;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Restores into one database of a test's own. */
abstract class DatabaseCase extends RestoreCase {
    @RegisterExtension
    final Scratch scratch;

    Server server;
    String database;
    Backup backup;

    DatabaseCase(Scratch scratch) {
        this.scratch = scratch;
    }

    @BeforeEach
    void createDatabase() {
        server = scratch.server();
        database = scratch.database();
    }

    List<AsideTable> aside() {
        return AsideTable.all(journal().read(), scratch.session());
    }

    List<JournalEntry> unfinished() {
        return Unfinished.entries(journal().read(), server.id());
    }

    void run(String... statements) {
        scratch.runIn(database, statements);
    }

    List<String> values(String query) {
        return scratch.column("SELECT tuple(*) AS v FROM (?)", Sql.foreign(query.replace("$db", database)));
    }

    /** Starts the command through a proxy, and kills it once the condition holds. */
    void kill(FaultyProxy proxy, Callable<Boolean> when, String... arguments) throws IOException {
        try (var steward = new StewardProcess(
                folder,
                Map.of(
                        "STEWARD_HOME",
                        folder.toString(),
                        "STEWARD_PASSWORD",
                        proxy.settings().password().reveal()),
                Stream.concat(Stream.of("--uri", TestServers.uriOf(proxy.settings()), "--yes"), Stream.of(arguments))
                        .toArray(String[]::new))) {
            eventually().until(when);
            steward.handle().destroyForcibly();
            steward.exitCode();
        }
    }
}
