package dev.steward.cli;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.FaultyProxy;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BackupCommandsTest extends CliCase {
    private String database;
    private String repository;

    @BeforeEach
    void createTable() {
        database = scratch.database();
        repository = home.resolve("backups").toString();
        scratch.runIn(database, "CREATE TABLE $db.`my table` (a UInt8) ENGINE = MergeTree ORDER BY a");
    }

    @Test
    void backsUpAndRestoresATable() {
        String table = database + ".`my table`";
        connected("backup", "create", repository, "--database", database, "--dry-run")
                .exits(0);
        assertThat(Path.of(repository)).doesNotExist();
        connected("backup", "create", repository, "--name", "b", "--database", database)
                .exits(0);
        assertThat(steward("backup", "list", repository, "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("state"))
                .containsExactly("created");
        scratch.runIn(database, "DROP TABLE " + table + " SYNC");

        assertThat(connected("restore", repository, "b", "--table", table, "--dry-run")
                        .exits(0)
                        .out())
                .contains("CREATE TABLE `" + database + "`.`my table`");
        connected("restore", repository, "b", "--table", table).exits(3);
        assertThat(scratch.tablesIn(database)).isEmpty();
        connected("restore", repository, "b", "--table", table, "--yes").exits(0);
        assertThat(scratch.tablesIn(database)).containsExactly("my table");

        assertThat(connected("restore", repository, "b", "--table", table, "--yes")
                        .exits(0)
                        .out())
                .contains("already match the backup");
        scratch.runIn(database, "ALTER TABLE " + table + " ADD COLUMN b UInt8");
        assertThat(connected("restore", repository, "b", "--table", table, "--yes")
                        .exits(3)
                        .err())
                .contains("already exists", "--replace");
        assertThat(connected("backup", "diff", repository, "b").exits(0).out()).contains("- column b UInt8");
        connected("connection", "save", "prod", "--production").exits(0);
        typed = "y\n";
        steward("--profile", "prod", "restore", repository, "b", "--table", table, "--replace")
                .exits(3);
        typed = "my table\n";
        steward("--profile", "prod", "restore", repository, "b", "--table", table, "--replace")
                .exits(0);
        String aside = "_steward."
                + connected("aside", "list", "--json")
                        .exits(0)
                        .json()
                        .at("/0/table")
                        .asText();
        connected("aside", "purge", table, "--yes").exits(3);
        connected("aside", "purge", aside, "--yes").exits(0);
        connected("restore", repository, "b", "--table", table, "--as", database + ".copy", "--yes")
                .exits(0);
        assertThat(scratch.tablesIn(database)).containsExactly("copy", "my table");
    }

    @Test
    void aWarningPrintsItsChoicesAsFlags() {
        scratch.runIn(database, "CREATE TABLE $db.u (a UInt8) ENGINE = URL('http://127.0.0.1/?token=hunter2', CSV)");

        assertThat(connected("backup", "create", repository, "--database", database, "--no-globals")
                        .exits(0)
                        .err())
                .contains("Warning: The backup is not encrypted", "Save the credentials unencrypted: --plain-secrets");
    }

    @Test
    void badPlacesAndNamesAreExplained() throws IOException {
        Path file = Files.createFile(home.resolve("file"));

        assertThat(connected("backup", "create", file + "/below", "--database", database)
                        .exits(1)
                        .err())
                .contains("Cannot write to", "Choose another folder");
        assertThat(connected("backup", "create", repository, "--name", "../up", "--database", database)
                        .exits(2)
                        .err())
                .contains("letters, digits");
        assertThat(steward("backup", "list", repository).exits(1).err()).contains("no such file or folder");
        assertThat(connected("restore", home.toString(), "absent", "--table", "a.b")
                        .exits(1)
                        .err())
                .contains("no backup named absent");
    }

    @Test
    void aSignalCancelsAndCleansUp() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.hold("create_table_query");
            try (var process = new StewardProcess(
                    home,
                    environment,
                    "--uri",
                    TestServers.uriOf(proxy.settings()),
                    "backup",
                    "create",
                    repository,
                    "--database",
                    database)) {
                eventually().until(() -> proxy.count("create_table_query") > 0);

                process.handle().destroy();

                assertThat(process.exitCode()).isOne();
                assertThat(process.err()).contains("Cancelled.");
            }
        }
        assertThat(Path.of(repository)).isEmptyDirectory();
    }

    @Test
    void aScriptKeepsTheControlCharactersInItsStrings() {
        String db = scratch.database();
        String backups = home.resolve("controls").toString();
        scratch.runIn(db, "CREATE VIEW $db.v AS SELECT '\\x01\\x1b\\xc2\\x85' AS separator");
        connected("backup", "create", backups, "--name", "b", "--database", db).exits(0);

        assertThat(steward("backup", "sql", backups, "b").exits(0).out()).contains("'\\x01\\x1b\\xc2\\x85'");
    }
}
