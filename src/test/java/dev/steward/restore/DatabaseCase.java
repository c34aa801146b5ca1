package dev.steward.restore;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.journal.JournalEntry;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import java.util.List;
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
}
