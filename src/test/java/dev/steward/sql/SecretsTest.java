package dev.steward.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (a UInt8 COMMENT 'kept') ENGINE = MySQL('kept:3306', 'd', 't', 'u', 'hunter2') COMMENT 'kept'",
                "CREATE TABLE t (a UInt8) ENGINE = Kafka SETTINGS kafka_topic_list = 'kept', kafka_sasl_password = 'hunter2'",
                "CREATE DICTIONARY d (k UInt8) SOURCE(CLICKHOUSE(HOST 'kept' PASSWORD 'hunter2'))",
                "CREATE VIEW v AS SELECT 'kept' FROM s3(concat('a', 'b'), 'id', 'hunter2') JOIN url('https://u:hunter2@h/x')",
                "CREATE TABLE t (a UInt8) ENGINE = MergeTree SETTINGS disk = disk(type = 'kept', secret_access_key = 'hunter2')",
                "CREATE NAMED COLLECTION c AS anything = 'hunter2'; SELECT 'kept'",
                "CREATE USER u IDENTIFIED WITH sha256_hash BY 'hunter2' SALT 'hunter2' HOST NAME 'kept'"
            })
    void hidesCredentialsAndLittleElse(String statement) {
        String masked = Secrets.masked(statement);

        assertThat(masked).doesNotContain("hunter2");
        assertThat(masked.split("kept", -1)).hasSameSizeAs(statement.split("kept", -1));
    }
}
