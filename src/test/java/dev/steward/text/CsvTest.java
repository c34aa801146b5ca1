package dev.steward.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1"})
    void aFormulaStaysText(String value) {
        assertThat(Csv.line(List.of(value), ',')).isEqualTo("'" + value + "\r\n");
    }

    @Test
    void numbersStayNumbersAndSeparatorsAreQuoted() {
        assertThat(Csv.line(List.of("-1.5", "a,b", "say \"hi\"", "two\nlines", "x;=1", ""), ','))
                .isEqualTo("-1.5,\"a,b\",\"say \"\"hi\"\"\",\"two\nlines\",\"x;=1\",\r\n");
    }

    @Test
    void emptyValuesKeepTheirColumns() {
        assertThat(Csv.line(List.of("", "", "a\tb", "c,d"), '\t')).isEqualTo("\"\"\t\t\"a\tb\"\tc,d\r\n");
    }
}
