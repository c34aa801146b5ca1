package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeywordColumnsTest extends NativeCase {
    @ParameterizedTest
    @ValueSource(strings = {"SOURCE", "COMMENT", "TTL"})
    void aTtlThatWouldRemoveLiveRowsIsRefusedWhateverItsColumnIsCalled(String column) {
        String table = database + ".k";
        String ttl = " TTL TS + INTERVAL 1 DAY WHERE " + column;
        Path repository = home.resolve("backups");
        run("CREATE TABLE $db.k (ID UInt8, TS DateTime, `" + column + "` String) ENGINE = MergeTree ORDER BY ID" + ttl
                + " != 'keep'");
        onEngine("backup", "create", repository.toString(), "--name", "b", "--table", table)
                .exits(0);
        run("ALTER TABLE $db.k MODIFY" + ttl + " = 'test'", "INSERT INTO $db.k VALUES (1, '2020-01-01', 'prod')");

        assertThat(restore(repository, "b", "--table", table, "--replace", "--keep-rows", "--schema-only")
                        .exits(3)
                        .err())
                .contains("The restored TTL");
        assertThat(value("SELECT count() FROM $db.k")).isEqualTo("(1)");
    }
}
