package dev.steward.meltano;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.steward.failure.BadInput;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.project.MeltanoProject;
import dev.steward.meltano.project.MeltanoSettings;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.UnreadableState;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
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

    static Stream<Named<JsonNode>> settings() {
        return cases("settings.json");
    }

    @ParameterizedTest
    @MethodSource("merges")
    void mergesAsMeltanoDoes(JsonNode sample) throws IOException {
        var state = new State(
                "id",
                sample.path("completed_state").textValue(),
                sample.path("partial_state").textValue());
        if (sample.has("error")) {
            assertThatThrownBy(state::effective).isInstanceOf(UnreadableState.class);
        } else {
            assertThat(BY_VALUE.readTree(JsonWriter.compact(state.effective())))
                    .hasToString(
                            BY_VALUE.readTree(sample.path("effective").asText()).toString());
        }
    }

    @ParameterizedTest
    @MethodSource("settings")
    void resolvesSettingsAsMeltanoDoes(JsonNode sample, @TempDir Path folder) throws IOException {
        Map<String, String> process = sample.path("env")
                .propertyStream()
                .collect(
                        toMap(Map.Entry::getKey, variable -> variable.getValue().asText()));
        MeltanoProject project = projectOf(sample, folder);
        JsonNode wanted = sample.at("/expect/resolved");

        if (wanted.isMissingNode()) {
            assertThatThrownBy(() -> project.resolve(process)).isInstanceOf(BadInput.class);
            return;
        }
        MeltanoSettings resolved = project.resolve(process);
        assertThat(resolved.connection())
                .isEqualTo(new ConnectionSettings(
                        wanted.path("host").asText(),
                        wanted.path("driver_port").asInt(),
                        wanted.path("driver_protocol").asText().equals("https"),
                        wanted.path("user").asText(),
                        new Secret(wanted.path("password").asText()),
                        wanted.path("database").asText()));
        assertThat(resolved.tables())
                .isEqualTo(new StateTables(
                        wanted.path("schema").asText(), wanted.path("table").asText()));
        assertThat(resolved.tables().locks().table())
                .isEqualTo(wanted.path("lock_table").asText());
    }

    private static MeltanoProject projectOf(JsonNode sample, Path folder) throws IOException {
        Files.writeString(
                folder.resolve("meltano.yml"), sample.path("meltano_yml").asText() + "project_id: sample\n");
        if (sample.hasNonNull("dotenv")) {
            Files.writeString(folder.resolve(".env"), sample.path("dotenv").asText());
        }
        for (Map.Entry<String, JsonNode> file : sample.path("files").properties()) {
            Files.createDirectories(folder.resolve(file.getKey()).getParent());
            Files.writeString(folder.resolve(file.getKey()), file.getValue().asText());
        }
        return new MeltanoProject(
                folder,
                sample.path("environment").asText(""),
                sample.hasNonNull("env_file") ? Path.of(sample.path("env_file").asText()) : null);
    }

    private static Stream<Named<JsonNode>> cases(String file) {
        return Samples.json(Samples.text("meltano/" + file))
                .path("cases")
                .valueStream()
                .map(sample -> Named.of(sample.path("name").asText(), sample));
    }
}
