package dev.steward.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    @Test
    void writesBackNumbersAndKeyOrderUntouched() throws InvalidJson {
        String text =
                "{\"z\":1.10,\"a\":[1e3,-0,18446744073709551617,NaN,-Infinity],\"s\":\"\\ud800\",\"n\":null,\"t\":true}";
        assertThat(JsonWriter.compact(JsonReader.read(text))).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                   | it is empty
            {"a": 1,}            | line 1, column 9
            {"a": [1, 2          | ends too early
            {} {}                | more text follows
            {"token": hunter2}   | syntax error
            """)
    void namesTheFaultWithoutQuotingTheText(String text, String reason) {
        assertThatThrownBy(() -> JsonReader.read(text))
                .hasMessageContaining(reason)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void spacesALineAsPythonDoes() throws InvalidJson {
        String text = "{\"a\": [1, {}, []], \"b\": {\"c\": null}}";

        assertThat(JsonWriter.spaced(JsonReader.read(text))).isEqualTo(text);
    }

    @Test
    void refusesEndlessNesting() {
        assertThatThrownBy(() -> JsonReader.read("[".repeat(100_000)))
                .isInstanceOf(InvalidJson.class)
                .hasMessageContaining("nested more than 900 deep");
    }

    @Test
    void anArrayThatIsWrittenItemByItemLooksLikeAnyOther() {
        List<String> items = List.of("é", "b");
        Function<String, JsonNode> toJson = item -> JsonWriter.object().set("all", JsonWriter.strings(List.of(item)));
        var text = new StringWriter();
        JsonWriter.indented(items, toJson, text);
        assertThat(text).hasToString(JsonWriter.indented(JsonWriter.array(items, toJson)));
    }
}
