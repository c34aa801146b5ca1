package dev.steward.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TtlsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            at + toIntervalDay(1)                                                      | at + toIntervalDay(1)//false
            at TO VOLUME 'cold', at RECOMPRESS CODEC(ZSTD(9)), until                   | until//false
            at WHERE kind IN (1, 2), until                                             | at/kind IN (1, 2)/false until//false
            at GROUP BY a, b SET x = max(x), y = min(y), until                         | at//true until//false
            """)
    void onlyTheRulesThatTakeRowsAwayCount(String clause, String rules) {
        assertThat(Ttls.removing(clause).stream()
                        .map(rule -> rule.time() + "/" + rule.condition() + "/" + rule.rollsUp())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(rules);
    }
}
