package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MeltanoCommandsTest extends CliCase {
    private StateTables tables;

    @BeforeEach
    void createTables() {
        tables = scratch.meltano();
    }

    @Test
    void listsAndGetsStates() {
        scratch.state(tables, "prod:a", "{\"singer_state\": {\"v\": 1.10}}", "{\"singer_state\": {\"w\": 2}}");
        scratch.state(tables, "@dev\033[2J", "{", null);

        assertThat(on(tables, "state", "list", "prod:*", "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("state_id"))
                .containsExactly("prod:a");
        assertThat(on(tables, "state", "list").exits(0).out()).contains("@dev\\x1b[2J", "prod:a");
        assertThat(JsonWriter.compact(
                        on(tables, "state", "get", "prod:a").exits(0).json()))
                .isEqualTo("{\"singer_state\":{\"v\":1.10,\"w\":2}}");
        assertThat(on(tables, "state", "get", "@dev\033[2J").exits(1).err())
                .contains("cannot be read")
                .doesNotContain("\033");
        assertThat(on(tables, "state", "get", "absent").exits(1).out()).isEmpty();
    }

    @Test
    void clearsOnlyWithConsent() {
        scratch.lock(tables, "old", "l", 600);
        scratch.lock(tables, "orphan", "l", 100);

        assertThat(on(tables, "locks", "clear", "--stale", "--dry-run").exits(0).out())
                .contains("DELETE FROM", "'old'")
                .doesNotContain("orphan");
        assertThat(on(tables, "locks", "clear", "--stale").exits(3).err()).contains("--yes");
        on(tables, "locks", "clear", "--stale", "--yes", "--read-only").exits(3);
        typed = "n\n";
        on(tables, "locks", "clear", "--stale").exits(3);
        assertThat(statuses()).containsExactly("stale", "blocking");

        typed = "y\n";
        on(tables, "locks", "clear", "--stale").exits(0);
        assertThat(statuses()).containsExactly("blocking");
        on(tables, "locks", "clear", "--stale").exits(0);
        assertThat(steward("journal", "--json").exits(0).json()).hasSize(1);
    }

    @Test
    void anActiveLockNeedsForceAndAnAbsentOneIsAnError() {
        scratch.lock(tables, "live", "l", 0);

        on(tables, "locks", "clear", "live", "--yes").exits(3);
        assertThat(on(tables, "locks", "clear", "live", "--yes", "--force", "--json")
                        .exits(0)
                        .json()
                        .path("applied")
                        .asBoolean())
                .isTrue();
        on(tables, "locks", "clear", "live", "--yes").exits(1);
    }

    private List<String> statuses() {
        return on(tables, "locks", "list", "--json").exits(0).json().findValuesAsText("status");
    }
}
