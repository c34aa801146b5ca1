package dev.steward.restore;

import static dev.steward.testing.Waiting.eventually;
import static java.util.stream.Collectors.joining;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.journal.EntryJson;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.restore.recovery.AsidePlans;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.restore.step.load.LoadRows;
import dev.steward.schema.AsideNames;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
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

    AsidePlans asidePlans() {
        return new AsidePlans(journal().read(), false, server, Job.unwatched());
    }

    /** The tables in Steward's own database that can be read, and that this test's journal knows. */
    List<String> exposed() {
        String entries = journal().read().entries().stream()
                .map(entry -> EntryJson.write(entry).toString().replace("-", ""))
                .collect(joining());
        return scratch.tablesIn(AsideNames.DATABASE).stream()
                .filter(name -> Stream.of(name.split("_")).anyMatch(id -> id.length() == 32 && entries.contains(id)))
                .toList();
    }

    static TableName stagedBy(Plan plan) {
        return loadOf(plan).facts().swapNames().orElseThrow().aside();
    }

    static Step loadOf(Plan plan) {
        return plan.steps().stream()
                .filter(LoadRows.class::isInstance)
                .findFirst()
                .orElseThrow();
    }

    /** Opens the latest table that is set aside. */
    TableName opened() {
        AsideTable table = aside().get(0);
        apply(asidePlans().open(table), server);
        return table.name();
    }

    List<JournalEntry> unfinished() {
        return UnfinishedEntries.in(journal().read(), server.id());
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
