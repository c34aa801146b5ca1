package dev.steward.meltano;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.steward.failure.BadInput;
import dev.steward.json.JsonWriter;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Cases observed from the real Meltano. */
class MeltanoSamplesTest {
    /** Meltano passes fractions through a double and Steward does not, so results are compared by value. */
    private static final JsonMapper BY_VALUE = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    static Stream<Named<JsonNode>> merges() {
        return cases("merge.json");
    }

    static Stream<Named<JsonNode>> environments() {
        return cases("settings.json")
                .filter(sample -> sample.getPayload().path("dotenv").isNull()
                        && sample.getPayload().path("meltano_yml").asText().isEmpty());
    }

    @ParameterizedTest
    @MethodSource("merges")
    void mergesAsMeltanoDoes(JsonNode sample) throws IOException {
        var state = new StoredState(
                "id",
                sample.path("completed_state").textValue(),
                sample.path("partial_state").textValue(),
                Instant.EPOCH);
        if (sample.has("error")) {
            assertThatThrownBy(state::effective).isInstanceOf(UnreadableState.class);
        } else {
            assertThat(BY_VALUE.readTree(JsonWriter.compact(state.effective())))
                    .hasToString(
                            BY_VALUE.readTree(sample.path("effective").asText()).toString());
        }
    }

    @ParameterizedTest
    @MethodSource("environments")
    void resolvesVariablesAsMeltanoDoes(JsonNode sample) {
        Map<String, String> environment = sample.path("env")
                .propertyStream()
                .collect(
                        toMap(Map.Entry::getKey, variable -> variable.getValue().asText()));
        JsonNode wanted = sample.at("/expect/resolved");
        if (environment.isEmpty()) {
            assertThat(MeltanoSettings.fromEnvironment(environment)).isEmpty();
        } else if (wanted.isMissingNode()) {
            assertThatThrownBy(() -> MeltanoSettings.fromEnvironment(environment))
                    .isInstanceOf(BadInput.class);
        } else {
            var connection = new ConnectionSettings(
                    wanted.path("host").asText(),
                    wanted.path("driver_port").asInt(),
                    wanted.path("driver_protocol").asText().equals("https"),
                    wanted.path("user").asText(),
                    new Secret(wanted.path("password").asText()),
                    wanted.path("database").asText());
            assertThat(MeltanoSettings.fromEnvironment(environment))
                    .contains(new MeltanoSettings(
                            connection,
                            new StateTables(
                                    wanted.path("schema").asText(),
                                    wanted.path("table").asText())));
        }
    }

    private static Stream<Named<JsonNode>> cases(String file) {
        return Samples.json(Samples.text("meltano/" + file))
                .path("cases")
                .valueStream()
                .map(sample -> Named.of(sample.path("name").asText(), sample));
    }
}
