package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NamesThatAreNotUtf8Test extends CliCase {
    private String database;

    @BeforeEach
    void createTable() {
        database = scratch.database();
        scratch.runIn(database, "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n");
    }

    @Test
    void suchATableIsNamedAndStopsNoOther() {
        String table = database + ".`a\\xFFb`";
        scratch.runIn(database, "CREATE TABLE " + table + " ENGINE = Log AS SELECT 1 AS n");

        assertThat(backUp("failed").exits(1).err()).contains(table, "not valid UTF-8", "--exclude");
        backUp("without", "--exclude", table).exits(0);
        backUp("accepted", "--allow-incomplete").exits(0);

        assertThat(steward("backup", "sql", repository(), "accepted").exits(0).out())
                .contains("MergeTree");
    }

    @Test
    void suchADatabaseIsNamedAndStopsNoOther() {
        String other = "`" + database + "\\xFF`";
        scratch.runIn(database, "CREATE DATABASE " + other);
        try {
            assertThat(connected("backup", "create", repository(), "--name", "b", "--no-globals")
                            .exits(1)
                            .err())
                    .contains(other, "not valid UTF-8");
        } finally {
            scratch.runIn(database, "DROP DATABASE " + other + " SYNC");
        }
    }

    @Test
    void theRowsOfSuchAColumnComeBack() {
        scratch.runIn(database, "ALTER TABLE $db.t ADD COLUMN `c\\xFE` UInt8", "INSERT INTO $db.t VALUES (2, 7)");
        backUp("b").exits(0);
        scratch.runIn(database, "DROP TABLE $db.t SYNC");

        connected("restore", repository(), "b", "--table", database + ".t", "--yes")
                .exits(0);

        scratch.runIn(database, "SELECT throwIf(sum(`c\\xFE`) != 7 OR count() != 2) FROM $db.t");
    }

    private Result backUp(String name, String... options) {
        return connected(Stream.concat(
                        Stream.of(
                                "backup",
                                "create",
                                repository(),
                                "--name",
                                name,
                                "--database",
                                database,
                                "--rows",
                                "--no-globals"),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    private String repository() {
        return home.resolve("backups").toString();
    }
}
