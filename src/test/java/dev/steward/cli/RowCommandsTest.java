package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.sql.TableName;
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
}
