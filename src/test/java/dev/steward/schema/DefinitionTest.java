package dev.steward.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionTest {
    private static final String ID = "11111111-2222-4333-8444-555555555555";

    @Test
    void rewritesOnlyTheHead() throws NotADefinition {
        Definition stored = Definition.parse("ATTACH TABLE _ UUID '" + ID
                + "'\n(`_` String COMMENT 'CREATE TABLE _ TO INNER UUID ''x''')\nENGINE = Log\n");

        assertThat(stored.create(Sql.of("?", new TableName("d-1", "t")), null).text())
                .isEqualTo(
                        "CREATE TABLE `d-1`.`t`\n(`_` String COMMENT 'CREATE TABLE _ TO INNER UUID ''x''')\nENGINE = Log");
    }

    @Test
    void aViewGivesUpItsInnerUuid() throws NotADefinition {
        Definition view = Definition.parse("ATTACH MATERIALIZED VIEW _ UUID '" + ID + "' TO INNER UUID '" + ID
                + "'\n(a UInt8) ENGINE = Log AS SELECT 1");

        assertThat(view.create(Sql.name("v"), null).text())
                .isEqualTo("CREATE MATERIALIZED VIEW `v`\n(a UInt8) ENGINE = Log AS SELECT 1");
    }

    @Test
    void equivalenceIgnoresLayoutAndMasksButNotValues() throws NotADefinition {
        Definition one = Definition.parse("CREATE TABLE d.t (`a` UInt8) ENGINE = MySQL('h', '[HIDDEN]')");

        assertThat(one.isEquivalentTo(Definition.parse(
                        "ATTACH TABLE _ UUID '" + ID + "'\n(\n a UInt8\n)\nENGINE = MySQL('h', 'pw')")))
                .isTrue();
        assertThat(one.isEquivalentTo(Definition.parse("ATTACH TABLE _ (a UInt8) ENGINE = MySQL('H', 'pw')")))
                .isFalse();
        assertThat(one.isEquivalentTo(Definition.parse("ATTACH TABLE _ (A UInt8) ENGINE = MySQL('h', 'pw')")))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "DROP TABLE t",
                "CREATE USER u",
                "CREATE OR REPLACE TABLE t (a UInt8)",
                "CREATE TABLE IF NOT EXISTS t (a UInt8)",
                "CREATE TABLE t ON CLUSTER c (a UInt8)",
                "ATTACH TABLE t FROM '/x' (a UInt8)",
                "CREATE TABLE t (a UInt8); DROP TABLE u",
                "CREATE TABLE t (a UInt8) PARALLEL WITH DROP TABLE u",
                "CREATE TABLE t (a String DEFAULT 'cut",
                "CREATE TABLE t UUID 'x' (a UInt8)"
            })
    void refusesAllButOneDefinition(String statement) {
        assertThatThrownBy(() -> Definition.parse(statement)).isInstanceOf(NotADefinition.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CREATE VIEW v AS SELECT o.id FROM a.b AS o JOIN c.`d e` USING id ARRAY JOIN o.tags WHERE x IN f.g   | [a.b, c.`d e`, f.g]
            CREATE MATERIALIZED VIEW v TO a.target AS SELECT 'FROM x.y' FROM a.source                          | [a.source, a.target]
            CREATE TABLE t (c String DEFAULT dictGet('a.names', 'n', 1), j UInt8 DEFAULT joinGet('j', 'n', 1))  | [a.names, own.j]
            CREATE DICTIONARY k (id UInt64) SOURCE(CLICKHOUSE(DB 'a' TABLE 'b')) LAYOUT(FLAT())                 | [a.b]
            CREATE DICTIONARY k (id UInt64) SOURCE(CLICKHOUSE(HOST 'far' DB 'a' TABLE 'b'))                     | []
            """)
    void findsWhatAnObjectNeeds(String statement, String needs) throws NotADefinition {
        assertThat(new References(
                                ObjectId.of(new TableName("own", "self")),
                                Definition.parse(statement),
                                ObjectId::isTable)
                        .needed())
                .hasToString(needs);
    }

    @Test
    void givesAReplicatedDatabasesEngine() throws NotADefinition {
        assertThat(TableEngine.of(Definition.parse(
                                "CREATE DATABASE d\nENGINE = Replicated('/p', '{shard}', '{replica}')\nCOMMENT 'x'"))
                        .text())
                .isEqualTo("Replicated('/p', '{shard}', '{replica}')");
    }
}
