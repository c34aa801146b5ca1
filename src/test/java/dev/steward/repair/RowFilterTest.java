package dev.steward.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowFilterTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"1) OR (1", "1; DROP TABLE t", "a, b", "(a", "a IN (SELECT 1)", "a = 'x", "a /* x", "[a)", "`a"})
    void moreThanOneExpressionIsRefused(String text) {
        assertThatThrownBy(() -> RowFilter.parse(text))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("not one expression");
    }

    @Test
    void stringsAndCommentsMayHoldAnything() {
        assertThat(RowFilter.parse(" a IN ('); SELECT ?', 'b') -- why)").sql().text())
                .isEqualTo("ifNull(toBool((a IN ('); SELECT ?', 'b'))), false)");
        assertThat(RowFilter.parse("  ").isAll()).isTrue();
    }
}
