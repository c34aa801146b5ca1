package dev.steward.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DependentsTest {

    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    private String database;

    @BeforeEach
    void createDatabase() {
        database = scratch.database();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id IN (SELECT id FROM $db.vip) AS id FROM $db.src",
                "WITH (SELECT max(id) FROM $db.vip) AS top SELECT ifNull(top, 0) + id AS id FROM $db.src",
                "WITH a AS (SELECT id FROM $db.vip), b AS (SELECT id FROM $db.src) SELECT id FROM b WHERE id NOT IN (SELECT id FROM a)",
                "SELECT id FROM (SELECT id IN (SELECT id FROM $db.vip) AS id FROM $db.src)",
                "SELECT s.id IS NOT DISTINCT FROM s.id AS id FROM $db.src AS s",
                "SELECT extract(DAY FROM toDate(s.id)) + length(trim(BOTH 'x' FROM toString(s.id))) AS id FROM $db.src AS s",
                "(SELECT id FROM $db.src)"
            })
    void aViewFiresOnTheTableOfItsMainQuery(String query) {
        run(
                "CREATE TABLE $db.src (id UInt64) ENGINE = Memory",
                "CREATE TABLE $db.vip AS $db.src",
                "CREATE TABLE $db.dst AS $db.src",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.dst AS " + query,
                "INSERT INTO $db.src VALUES (1)");
        var dependents = new Dependents(scratch.session(), Set.of());

        assertThat(scratch.column("SELECT id AS v FROM ?", table("dst"))).hasSize(1);
        assertThat(dependents.firingOn(ObjectId.of(table("src")))).hasSize(1);
        assertThat(dependents.firingOn(ObjectId.of(table("vip")))).isEmpty();
    }

    @Test
    void insertsReachATableThroughTheTablesThatPointAtIt() {
        run(
                "CREATE TABLE $db.t (id UInt64) ENGINE = Memory",
                "CREATE TABLE $db.other AS $db.t",
                "CREATE TABLE $db.near AS $db.t ENGINE = Buffer($db, t, 1, 0, 0, 0, 0, 0, 0)",
                "CREATE TABLE $db.far AS $db.t ENGINE = Buffer($db, near, 1, 0, 0, 0, 0, 0, 0)",
                "CREATE TABLE $db.apart AS $db.t ENGINE = Buffer($db, other, 1, 0, 0, 0, 0, 0, 0)");

        assertThat(new Dependents(scratch.session(), Set.of()).leadingTo(table("t")))
                .containsExactlyInAnyOrder(table("t"), table("near"), table("far"));
    }

    private TableName table(String name) {
        return new TableName(database, name);
    }

    private void run(String... statements) {
        for (String statement : statements) {
            scratch.run(statement.replace("$db", database));
        }
    }
}
