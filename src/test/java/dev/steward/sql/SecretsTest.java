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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE VIEW v AS SELECT 'https://kept/?a=kept' FROM url('https://kept/x?t=hunter2&other=hunter2', CSV) WHERE u = 'https://kept@h/?a=kept'",
                "CREATE VIEW v AS SELECT 1 FROM (SELECT 1 FROM t, cluster(c, url('https://hunter2:hunter2@kept/x'))) LEFT JOIN s3('https://kept/f?.csv?Sig=hunter2') USING a",
                "CREATE VIEW v AS SELECT 1 FROM url(concat('https://kept/?t=', 'hunter2'), 'kept', headers('kept' = 'hunter2'))",
                "CREATE VIEW v AS SELECT 1 FROM view(SELECT 'http://h/?a=kept' FROM url('http://kept/?a=hunter2 hunter2'))",
                "CREATE TABLE t (u String DEFAULT 'http://h/?a=kept') ENGINE = URL('https://kept/?client_secret=hunter2', 'CSV') COMMENT 'MergeTree http://h/?a=kept'",
                "CREATE TABLE t (a UInt8) AS url('https://kept/?x=hunter2')",
                "CREATE TABLE t (a UInt8) ENGINE = URL('http://kept/x?hunter2')",
                "CREATE VIEW v AS SELECT 1 FROM url('kept:80/x?t=hunter2')",
                "CREATE VIEW v AS WITH 'http://kept/x?t=hunter2' AS u, concat('http://kept/?t=', 'hunter2') AS w, 'http://h/?a=kept' AS plain SELECT plain FROM url(u), url(w)",
                "DELETE WHERE a IN (SELECT a FROM url('http://kept/x?t=hunter2'))",
                "CREATE TABLE t (a UInt8) ENGINE = Kafka SETTINGS format_avro_schema_registry_url = 'http://hunter2@kept'",
                "CREATE TABLE t (a UInt8) ENGINE = JDBC('jdbc:sqlserver://kept;who=hunter2', 'kept')",
                "CREATE DICTIONARY d (k UInt8) SOURCE(CLICKHOUSE(QUERY 'SELECT k FROM url(\\'http://kept/?q=hunter2\\', kept)'))",
                "CREATE DICTIONARY d (k UInt8) SOURCE(HTTP(URL 'http://kept/?q=hunter2' HEADERS(HEADER(NAME 'kept' VALUE 'hunter2'))))"
            })
    void theCredentialsOfAnAddressAreFoundByTheirPlace(String statement) {
        String safe = Addresses.withoutCredentials(statement);

        assertThat(safe).doesNotContain("hunter2");
        assertThat(safe.split("kept", -1)).hasSameSizeAs(statement.split("kept", -1));
        assertThat(Secrets.masked(statement)).doesNotContain("hunter2");
    }
}
