package dev.steward.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedLayoutTest {
    @TempDir
    Path home;

    @Test
    void aReleasedFileIsReadAndWrittenBackWithTheSameFields() throws IOException, InvalidJson {
        String text = """
                {"x": -5, "y": 20, "width": 1300, "height": 700, "maximized": true, "dark": true,
                 "last": {"name": "prod"}, "sizes": {"Locks.split": [640]}, "format": 1}""";
        SavedLayout saved = saved(text);

        WindowLayout layout = saved.read();
        saved.write(layout);

        assertThat(layout.bounds()).isEqualTo(new WindowLayout.Bounds(-5L, 20L, 1300L, 700L, true));
        assertThat(JsonReader.read(Files.readString(saved.file()))).isEqualTo(JsonReader.read(text));
    }

    @Test
    void anyFieldMayBeMissing() throws IOException {
        assertThat(saved("{\"format\": 1, \"dark\": true}").read())
                .isEqualTo(new WindowLayout(WindowLayout.NONE.bounds(), true, null, Map.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "null", "[]", "{\"format\": 1, \"dark\": tr", "{\"format\": 1, \"sizes\": {\"a\": [null]}}"})
    void aDamagedFileCountsAsEmpty(String text) throws IOException {
        assertThat(saved(text).read()).isEqualTo(WindowLayout.NONE);
    }

    @Test
    void aNewerFileIsNeitherReadNorOverwritten() throws IOException {
        String text = "{\"format\": 2, \"dark\": \"auto\"}";
        SavedLayout saved = saved(text);

        assertThat(saved.read()).isEqualTo(WindowLayout.NONE);
        saved.write(WindowLayout.NONE);

        assertThat(saved.file()).hasContent(text);
    }

    private SavedLayout saved(String text) throws IOException {
        return new SavedLayout(Files.writeString(home.resolve("window.json"), text));
    }
}
