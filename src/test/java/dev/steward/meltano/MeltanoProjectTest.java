package dev.steward.meltano;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.steward.failure.BadInput;
import dev.steward.meltano.project.MeltanoProject;
import dev.steward.meltano.project.MeltanoSettings;
import dev.steward.meltano.project.Setting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeltanoProjectTest {
    private static final String URI = "state_backend:\n  uri: clickhouse://etl:pw@127.0.0.1/default\n";

    @TempDir
    Path folder;

    @Test
    void saysWhereEachValueCameFrom() throws IOException {
        Files.writeString(
                folder.resolve(".env"),
                "\uFEFF# Saved by Notepad\r\nexport MELTANO_STATE_BACKEND_CLICKHOUSE_USER='dba'\r\n",
                UTF_16LE);

        MeltanoSettings settings =
                resolve(URI + "  clickhouse:\n    table: t\n", Map.of("MELTANO_STATE_BACKEND_CLICKHOUSE_PORT", "9123"));

        assertThat(settings.connection().user()).isEqualTo("dba");
        assertThat(settings.origins())
                .contains(
                        entry(Setting.USER, ".env, line 2"),
                        entry(Setting.TABLE, "meltano.yml, line 4"),
                        entry(Setting.HOST, "the URI, from meltano.yml, line 2"),
                        entry(Setting.PORT, "variable MELTANO_STATE_BACKEND_CLICKHOUSE_PORT"),
                        entry(Setting.SCHEMA, "the default"));
        assertThat(settings.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "database: analytics, not in the database analytics",
        "secure: true, the port is 8123",
        "password: pa$SECRET, If the $ belongs to the password"
    })
    void warnsOfEachTrap(String override, String warning) throws IOException {
        assertThat(resolve(URI + "  clickhouse:\n    " + override + "\n", Map.of())
                        .warnings())
                .singleElement()
                .asString()
                .contains(warning)
                .doesNotContain("SECRET");
    }

    @Test
    void brokenYamlIsLocatedWithoutQuotingIt() {
        assertThatThrownBy(() -> resolve(URI + "  password: hunter2: x\n", Map.of()))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll("meltano.yml", "line 3", "column 20")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anchorsAndMergeKeysAreFollowed() throws IOException {
        assertThat(resolve(
                                "shared: &shared\n  schema: s\n  table: t\n" + URI
                                        + "  clickhouse:\n    table: own\n    <<: *shared\n",
                                Map.of())
                        .tables())
                .isEqualTo(new StateTables("s", "own"));
    }

    private MeltanoSettings resolve(String yaml, Map<String, String> process) throws IOException {
        Files.writeString(folder.resolve("meltano.yml"), yaml);
        return new MeltanoProject(folder, "", null).resolve(process);
    }
}
