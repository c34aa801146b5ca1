package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables of a large restore are put in place side by side, and read back together. */
class ManyTablesTest extends RowCase {
    private static final int TABLES = 12;
    private static final String ROWS = "SELECT count() FROM merge('$db', '')";

    @BeforeEach
    void backUpThenDrop() {
        IntStream.range(0, TABLES)
                .forEach(n -> run("CREATE TABLE $db.t" + n + " ENGINE = " + (n == 5 ? "Log" : "MergeTree ORDER BY n")
                        + " AS SELECT 1 AS n"));
        backUpRows().requireComplete();
        IntStream.range(0, TABLES).forEach(n -> run("DROP TABLE $db.t" + n + " SYNC"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t3", "t5"})
    void undoKnowsOfARowThatWasInsertedBeforeTheReadBack(String table) throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.after(renameTo(table), () -> run("INSERT INTO $db." + table + " VALUES (2)"));
            apply(restoringAll(), scratch.connect(proxy.settings()));
        }

        assertThatThrownBy(() -> undo(server, false))
                .hasMessageContaining(database + "." + table + " has been written to");
    }

    @Test
    void aNameThatIsTakenMeanwhileStopsOnlyItsTable() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before(renameTo("t3"), () -> run("CREATE TABLE $db.t3 (n UInt8) ENGINE = Memory"));
            assertThatThrownBy(() -> apply(restoringAll(), scratch.connect(proxy.settings())))
                    .hasMessageContaining(".t3 was created while");
        }

        assertThat(value(ROWS)).isEqualTo("(11)");
    }

    @Test
    void aRestoreThatIsKilledAmongItsRenamesIsFinishedByRepeatingIt() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.from(5, "RENAME TABLE", proxy::block);
            kill(
                    proxy,
                    () -> proxy.count("RENAME TABLE") == TABLES,
                    "restore",
                    folder.resolve("backups").toString(),
                    "b",
                    "--database",
                    database);
        }
        assertThat(value(ROWS)).isEqualTo("(4)");

        apply(restoringAll(), server);

        assertThat(value(ROWS)).isEqualTo("(12)");
        assertThat(exposed()).isEmpty();
        assertThat(unfinished()).isEmpty();
    }

    private String renameTo(String table) {
        return "TO `" + database + "`.`" + table + "`";
    }
}
