package dev.steward.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.steward.failure.BadInput;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecordsTest {
    record Sample(
            @JsonSetter(nulls = Nulls.FAIL) int port,
            String userName,
            boolean readOnly,
            Boolean verify,
            @JsonSetter(nulls = Nulls.SET) Map<String, String> ids) {}

    @Test
    void bindsSnakeCaseInBothDirections() throws InvalidJson {
        var sample = new Sample(1, "dba", true, false, Map.of("a", "b"));
        String text = "{\"port\":1,\"user_name\":\"dba\",\"read_only\":true,\"verify\":false,\"ids\":{\"a\":\"b\"}}";

        assertThat(JsonWriter.compact(JsonRecords.toJson(sample))).isEqualTo(text);
        assertThat(JsonRecords.read(JsonReader.read(text), Sample.class)).isEqualTo(sample);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"port\": 1, \"later\": [2]}",
                "{\"port\": 1, \"user_name\": null, \"read_only\": null, \"verify\": null, \"ids\": null}"
            })
    void optionalFieldsMayBeMissingOrNull(String text) throws InvalidJson {
        assertThat(JsonRecords.read(JsonReader.read(text), Sample.class))
                .isEqualTo(new Sample(1, "", false, null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                | "port" is missing.
            {"port": null}                    | "port" is missing.
            {"port": "1"}                     | "port" is not a whole number.
            {"port": NaN}                     | "port" is not a whole number.
            {"port": 1.5}                     | "port" is not a whole number.
            {"port": 99999999999}             | "port" has a value that is not allowed.
            {"port": 1, "user_name": 1.5}     | "user_name" is not text.
            {"port": 1, "user_name": true}    | "user_name" is not text.
            {"port": 1, "read_only": "true"}  | "read_only" is not true or false.
            {"port": 1, "read_only": ""}      | "read_only" is not true or false.
            {"port": 1, "verify": 0}          | "verify" is not true or false.
            {"port": 1, "ids": "hunter2"}     | "ids" has the wrong type.
            {"port": 1, "ids": {"a": 1}}      | "ids.a" is not text.
            {"port": 1, "ids": {"a": null}}   | "ids.a" is missing.
            []                                | It is not a JSON object.
            """)
    void aWrongValueIsRefusedByTheNameOfItsField(String text, String message) {
        assertThatThrownBy(() -> JsonRecords.read(JsonReader.read(text), Sample.class))
                .isInstanceOf(BadInput.class)
                .hasMessage(message);
    }
}
