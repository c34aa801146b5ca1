package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive has the journal of five restores by 0.1.0, and the statements that make the server as they left it. */
class ReleasedRestoresTest extends CliCase {
    private static final String SWAP = "20261230-020200-9bf9235c";
    private static final String PARTITION = "20261230-020201-4fa8b2bd";
    private static final String NEW_TABLE = "20261230-020203-d6863847";
    private static final String APPEND = "20261230-020204-5bfe4bfb";
    private static final String VIEW = "20261230-020205-772c9099";

    private Engine engine;
    private Server server;

    @BeforeEach
    void startTheServerOfThatJournal(@TempDir Path files) throws IOException {
        Samples.unpack("releases/restores/0.1.0.zip", files);
        Files.copy(
                files.resolve("identity"),
                Files.createDirectories(files.resolve("engine")).resolve("identity"));
        engine = TestServers.startOwn(files.resolve("engine"));
        server = TestServers.connect(engine.settings());
        Files.readAllLines(files.resolve("server.sql")).forEach(this::run);
        environment.put("STEWARD_HOME", files.resolve("home").toString());
        environment.put("STEWARD_PASSWORD", engine.settings().password().reveal());
        environment.put(
                "MELTANO_STATE_BACKEND_URI",
                TestServers.uriOf(engine.settings()).replace("http:", "clickhouse:"));
    }

    @AfterEach
    void stopTheServer() {
        server.close();
        engine.discard();
    }

    @Test
    void theyAreUndone() {
        Stream.of(SWAP, PARTITION, NEW_TABLE)
                .forEach(entry -> steward("undo", entry, "--yes").exits(0));
        assertThat(steward("undo", VIEW, "--yes").exits(3).err()).contains("miss the inserts of that moment");
        steward("undo", VIEW, "--force", "--yes").exits(0);
        assertThat(steward("undo", APPEND, "--force", "--yes").exits(3).err()).contains("0.1.0");
        run("INSERT INTO shop.source VALUES (3)");

        assertThat(rowsOf("swapped")).containsExactly("7", "8");
        assertThat(rowsOf("parted")).containsExactly("7", "8");
        assertThat(rowsOf("target")).containsExactly("30");
        assertThat(
                        Scratch.columnOn(
                                server,
                                "SELECT (name, create_table_query LIKE '%TTL%') AS v FROM system.tables WHERE database = 'shop' ORDER BY name"))
                .containsExactly(
                        "('appended',0)", "('mv',0)", "('parted',0)", "('source',0)", "('swapped',1)", "('target',0)");
    }

    @Test
    void whatTheySetAsideIsListedClosedAndPurged() {
        String aside = "shop._aside_swapped_20261230T020200_f8b4";
        assertThat(steward("aside", "list", "--json").exits(0).json().findValuesAsText("former_name"))
                .containsExactly("mv", "parted", "swapped");

        steward("aside", "close", aside, "--yes").exits(0);
        assertThat(Scratch.columnOn(server, "SELECT count() AS v FROM merge('shop', 'swapped')"))
                .containsExactly("2");
        steward("aside", "purge", aside, "--yes").exits(0);

        assertThat(steward("aside", "list", "--json").json().findValuesAsText("former_name"))
                .containsExactly("mv", "parted");
    }

    private void run(String statement) {
        server.session(Job.unwatched()).execute(Sql.foreign(statement));
    }

    private List<String> rowsOf(String table) {
        return Scratch.columnOn(server, "SELECT n AS v FROM ? ORDER BY n", new TableName("shop", table));
    }
}
