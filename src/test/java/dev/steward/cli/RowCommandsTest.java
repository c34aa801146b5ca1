package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.sql.TableName;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RowCommandsTest extends CliCase {
    private String database;
    private String repository;
    private String table;

    @BeforeEach
    void backUpThreePartitions() {
        database = scratch.database();
        repository = home.resolve("backups").toString();
        table = database + ".t";
        scratch.runIn(
                database,
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n % 3 ORDER BY n AS SELECT number AS n FROM numbers(30)");

        Result created = connected(
                        "backup", "create", repository, "--name", "b", "--database", database, "--rows", "--json")
                .exits(0);

        assertThat(created.json().path("rows").asLong()).isEqualTo(30);
    }

    @Test
    void aBackupIsLookedIntoAndRehearsedWithNoServer() {
        assertThat(steward("backup", "partitions", repository, "b", table, "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("rows"))
                .containsExactly("10", "10", "10");
        assertThat(steward("backup", "preview", repository, "b", table, "--limit", "2", "--json")
                        .exits(0)
                        .json()
                        .path("rows"))
                .hasToString("[[\"0\"],[\"3\"]]");
        assertThat(steward("backup", "rehearse", repository, "b").exits(0).out())
                .contains("1 object and 1 database came back, with 30 rows");
        assertThat(steward("backup", "preview", repository, "b", database + ".other")
                        .exits(1)
                        .err())
                .contains("does not hold");
    }

    @Test
    void otherRowsAreReplacedOnlyOnRequestAndOnlyInTheChosenPartition() {
        scratch.runIn(database, "TRUNCATE TABLE $db.t", "INSERT INTO $db.t VALUES (300), (301)");

        connected("restore", repository, "b", "--table", table, "--yes").exits(3);
        connected("restore", repository, "b", "--table", table, "--replace", "--partition", "7", "--yes")
                .exits(1);
        connected("restore", repository, "b", "--table", table, "--replace", "--partition", "0", "--yes")
                .exits(0);

        assertThat(scratch.column("SELECT (count(), max(n)) AS v FROM ?", TableName.parse(table)))
                .containsExactly("(11,301)");
    }

    @Test
    void whatIsSetAsideIsReadOnlyWhileItIsOpen() {
        scratch.runIn(database, "INSERT INTO $db.t VALUES (300)");
        connected("restore", repository, "b", "--table", table, "--replace", "--yes")
                .exits(0);
        JsonNode listed = connected("aside", "list", "--json").exits(0).json().get(0);
        var aside = new TableName(
                listed.path("database").asText(), listed.path("table").asText());
        assertThat(List.of("former_database", "former_name", "content", "open", "rows"))
                .map(field -> listed.path(field).asText())
                .containsExactly(database, "t", "replaced", "false", "31");

        connected("aside", "open", aside.toString(), "--yes").exits(0);
        assertThat(scratch.column("SELECT max(n) AS v FROM ?", aside)).containsExactly("300");
        connected("aside", "close", aside.toString(), "--yes").exits(0);
        assertThat(scratch.tablesIn(aside.database())).doesNotContain(aside.table());

        connected("undo", "--yes").exits(0);
        assertThat(scratch.column("SELECT max(n) AS v FROM ?", TableName.parse(table)))
                .containsExactly("300");
    }

    @Test
    void anExcludedTableStaysOutAndADroppedDatabaseIsUndropped() {
        scratch.runIn(database, "CREATE TABLE $db.other ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n");
        connected("backup", "create", repository, "--name", "two", "--database", database, "--rows")
                .exits(0);
        scratch.runIn(database, "DROP DATABASE $db SYNC");

        connected("restore", repository, "two", "--database", database, "--exclude", database + ".typo", "--yes")
                .exits(1);
        connected("restore", repository, "two", "--database", database, "--exclude", table, "--yes")
                .exits(0);
        assertThat(scratch.tablesIn(database)).containsExactly("other");

        scratch.runIn(
                database, "DROP DATABASE $db SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0");
        connected("undrop", "--database", database, "--yes").exits(0);
        assertThat(scratch.tablesIn(database)).containsExactly("other");
    }
}
