package dev.steward.activity;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTargetsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alter table d.t delete where n in (select n from d.u) | ALTER [d.t] []
            /* why */ DELETE FROM t WHERE 1                       | DELETE [here.t] []
            UPDATE d.`a b` SET n = 1, m = 2 WHERE 1               | UPDATE [d.`a b`] []
            TRUNCATE d.t                                          | TRUNCATE [d.t] []
            TRUNCATE TABLE IF EXISTS t ON CLUSTER c               | TRUNCATE [here.t] []
            TRUNCATE ALL TABLES FROM IF EXISTS d                  | TRUNCATE [] [d]
            DROP TABLE IF EXISTS d.t, u SYNC                      | DROP [d.t, here.u] []
            DROP DATABASE d                                       | DROP [] [d]
            RENAME TABLE d.t TO d.u, a TO b                       | RENAME [d.t, d.u, here.a, here.b] []
            EXCHANGE TABLES d.t AND d.u                           | EXCHANGE [d.t, d.u] []
            CREATE OR REPLACE TABLE d.t AS d.u                    | REPLACE [d.t] []
            ALTER TABLE d.t MOVE PARTITION 1 TO TABLE d.u         | ALTER [d.t, d.u] []
            ALTER TABLE d.t ATTACH PARTITION 1 FROM d.u           | ALTER [d.t] []
            ALTER USER t IDENTIFIED BY x                          | nothing
            DROP FUNCTION t                                       | nothing
            CREATE TABLE d.t AS d.u                               | nothing
            DROP TABLE                                            | nothing
            """)
    void namesOnlyWhatIsChanged(String statement, String expected) {
        assertThat(StatementTargets.of(statement, "here")
                        .map(found -> found.verb() + " " + found.tables() + " " + found.databases())
                        .orElse("nothing"))
                .isEqualTo(expected);
    }

    @Test
    void aDiskIsNearlyFullFromNinetyPercent() {
        assertThat(new Disk("d", 101, 1000).isNearlyFull()).isFalse();
        assertThat(new Disk("d", 100, 1000).isNearlyFull()).isTrue();
    }
}
