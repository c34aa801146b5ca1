package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.workbench.Destination;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CliCase {
    @Test
    void helpAndVersionSucceed() {
        assertThat(steward("--help").exits(0).out()).contains("restore", "--sandbox");
        assertThat(steward("locks", "clear", "--help").exits(0).out()).contains("--stale");
        assertThat(steward("--version").exits(0).out()).startsWith("Steward ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nonsense",
                "state",
                "state list",
                "state get",
                "--sandbox --uri http://h state list",
                "--sandbox locks clear",
                "--sandbox locks clear a --stale",
                "--sandbox restore r n --table orders",
                "backup list ftp://host",
                "--dry-run",
                "state get a http://u:hunter2@h"
            })
    void wrongUsageExitsWithTwo(String line) {
        Result result = steward(line.split(" ")).exits(2);

        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("Error: ").doesNotContain("hunter2");
    }

    @Test
    void noCommandOpensTheWindow() {
        steward("--sandbox").exits(0);
        environment.put("MELTANO_STATE_BACKEND_URI", "systemdb");
        steward().exits(0);

        assertThat(windows).containsExactly(Destination.SANDBOX, null);
    }

    @Test
    void showResolvesWithoutConnectingAndHidesThePassword() {
        environment.put("MELTANO_STATE_BACKEND_URI", "clickhouse://etl:hunter2@127.0.0.1:8443/db");
        environment.put("MELTANO_STATE_BACKEND_CLICKHOUSE_SCHEMA", "pipelines");

        JsonNode shown = steward("connection", "show", "--json").exits(0).json();
        assertThat(shown.at("/sources/schema").asText()).isEqualTo("variable MELTANO_STATE_BACKEND_CLICKHOUSE_SCHEMA");
        assertThat(JsonWriter.compact(shown))
                .doesNotContain("hunter2")
                .startsWith(
                        "{\"host\":\"127.0.0.1\",\"port\":8443,\"user\":\"etl\",\"database\":\"db\",\"secure\":true,\"schema\":\"pipelines\",\"table\":\"state\",");
        assertThat(steward("connection", "show", "--reveal").exits(0).out()).contains("hunter2");
    }

    @Test
    void aPasswordInTheUriDrawsAWarning() {
        assertThat(steward("connection", "show", "--uri", "clickhouse://u:hunter2@127.0.0.1")
                        .exits(0)
                        .err())
                .contains("Others on this machine can see")
                .doesNotContain("hunter2");
    }

    @Test
    void testReportsTheServerOrWhyNot() {
        assertThat(on(scratch.meltano(), "connection", "test", "--json")
                        .exits(0)
                        .json()
                        .path("meltano_tables")
                        .asBoolean())
                .isTrue();
        assertThat(on(new StateTables(scratch.database(), "state"), "connection", "test")
                        .exits(0)
                        .err())
                .contains("no Meltano table");

        environment.put("STEWARD_PASSWORD", "wrong");
        assertThat(connected("connection", "test").exits(1).err()).contains("refused the login");
    }
}
