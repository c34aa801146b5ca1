package dev.steward.ingest.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.schema.TableEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CdcEngineTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ReplicatedReplacingMergeTree('/tables/{shard}/a, b', '{replica}', ver, `is gone`) ORDER BY id | REPLICATED | UPSERT | ver | is gone
            SharedReplacingMergeTree('/tables/{uuid}', '{replica}', ver) ORDER BY id                     | SHARED     | UPSERT | ver | ""
            SharedReplacingMergeTree('/tables/{uuid}', '{replica}') ORDER BY id                          | SHARED     | UPSERT | ""  | ""
            ReplicatedReplacingMergeTree(ver) ORDER BY id                                                | REPLICATED | UPSERT | ver | ""
            ReplicatedMergeTree('/tables/a', '{replica}') ORDER BY id                                    | REPLICATED | APPEND | ""  | ""
            """)
    void theKeeperPathIsNoVersion(
            String text, TableEngine.Family family, CdcTable.Mode mode, String version, String deleted) {
        assertThat(CdcTables.engineOf(text)).isEqualTo(new CdcTable.Engine(family, mode, version, deleted, false));
    }
}
