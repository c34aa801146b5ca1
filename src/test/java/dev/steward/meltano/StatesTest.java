package dev.steward.meltano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.json.JsonWriter;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatesTest {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @Test
    void readsEveryRowThatMeltanoWrote() {
        StateTables tables = scratch.meltano();
        List<JsonNode> rows = Samples.text("meltano/state-rows.jsonl")
                .lines()
                .map(Samples::json)
                .toList();
        rows.forEach(row -> scratch.state(
                tables,
                row.path("state_id").asText(),
                row.path("completed_state").textValue(),
                row.path("partial_state").textValue()));
        var states = new States(scratch.session(), tables);

        assertThat(states.list())
                .extracting(StateSummary::stateId)
                .isEqualTo(
                        rows.stream().map(row -> row.path("state_id").asText()).toList());
        assertThat(states.list())
                .allMatch(state -> states.get(state.stateId()).effective().has("singer_state"));
        assertThat(JsonWriter.compact(states.get("nightly_ledger_sync").effective()))
                .contains("9007199254740993");
    }

    @Test
    void showsTheNewestVersionAndLetsNoBadRowHideIt() {
        StateTables tables = scratch.meltano();
        String id = "it's\t\\%_😀";
        scratch.state(tables, id, "{\"v\": 1}", null);
        scratch.state(tables, id, "{\"v\": 2}", null);
        scratch.state(tables, "broken", "{\"v\": ", null);
        var states = new States(scratch.session(), tables);

        assertThat(states.list())
                .extracting(StateSummary::stateId, StateSummary::bytes)
                .containsExactly(tuple("broken", 6L), tuple(id, 8L));
        assertThat(states.get(id).completed()).isEqualTo("{\"v\": 2}");
        assertThatThrownBy(() -> states.get("broken").effective()).hasMessageContaining("completed half is not JSON");
        assertThatThrownBy(() -> states.get("absent")).hasMessageContaining("There is no state absent");
    }

    @Test
    void aServerWithoutTheTablesIsExplainedAndLeftAlone() {
        var tables = new StateTables(scratch.database(), "state");

        assertThatThrownBy(() -> new States(scratch.session(), tables).list())
                .isInstanceOf(MissingTables.class)
                .hasMessageContaining("--state-schema");
        assertThatThrownBy(() -> new Locks(scratch.session(), new StateTables("steward_nowhere", "state")).list())
                .hasMessageContaining("no Meltano table steward_nowhere.state_lock");
        assertThat(scratch.tablesIn(tables.schema())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "a_b, a_b, true",
        "a_b, aXb, false",
        "a%, ab, false",
        "prod:*-to-?h, prod:tap-to-x-to-ch, true",
        "?, 😀, true",
        "Prod*, prod, false",
        "[a], [a], true",
        "a*b, a, false"
    })
    void globsHaveTwoWildcards(String glob, String id, boolean matches) {
        assertThat(IdFilter.glob(glob).test(id)).isEqualTo(matches);
    }
}
