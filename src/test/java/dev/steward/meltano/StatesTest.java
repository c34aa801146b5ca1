package dev.steward.meltano;

import static dev.steward.testing.Remedies.offering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.failure.Action;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.lock.Locks;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateName;
import dev.steward.meltano.state.StateSummary;
import dev.steward.meltano.state.States;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import java.util.List;
import java.util.Map;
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
                .isNotEmpty()
                .allMatch(
                        state -> states.get(state.stateId()).state().effective().has("singer_state"));
        assertThat(JsonWriter.compact(states.get("nightly_ledger_sync").state().effective()))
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
        assertThat(states.get(id).state().completed()).isEqualTo("{\"v\": 2}");
        assertThatThrownBy(() -> states.get("broken").state().effective())
                .hasMessageContaining("completed half is not JSON");
        assertThatThrownBy(() -> states.get("absent")).hasMessageContaining("There is no state absent");
    }

    @Test
    void flagsEachKindOfTrouble() {
        StateTables tables = scratch.meltano();
        String sound = "{\"singer_state\": {\"bookmarks\": {\"s\": NaN}}}";
        scratch.state(tables, "sound", sound, null);
        scratch.state(tables, "clash", "{\"singer_state\": 5}", sound);
        scratch.state(tables, "cut", "{", null);
        scratch.state(tables, "bare", "{\"bookmarks\": {\"s\": 1}}", null);
        scratch.state(tables, "empty", null, null);
        scratch.state(tables, "2026-09-03T021500--tap-a--target-b", sound, null);
        scratch.run(
                "INSERT INTO ? VALUES ('ahead', NULL, ?, now() + 3600), ('quiet', NULL, ?, now() - 86400 * 8)",
                tables.states(),
                sound,
                sound);
        var states = new States(scratch.session(), tables);
        Map<String, StateFlag> faults = states.faults();

        assertThat(states.list())
                .extracting(state -> state.stateId() + " "
                        + StateFlag.of(
                                state,
                                faults.get(state.stateId()),
                                scratch.session().now(),
                                7))
                .containsExactly(
                        "2026-09-03T021500--tap-a--target-b [THROW_AWAY]",
                        "ahead [FUTURE]",
                        "bare [UNWRAPPED]",
                        "clash [UNREADABLE]",
                        "cut [UNREADABLE]",
                        "empty [EMPTY]",
                        "quiet [STALLED]",
                        "sound []");
    }

    @ParameterizedTest
    @CsvSource({
        "prod:tap-a-to-b-to-target-c:x:y, prod, tap-a-to-b, target-c, x:y",
        "2026-09-03T021500--tap-a--target-b, '', tap-a, target-b, 2026-09-03T021500",
        "nightly, '', nightly, '', ''"
    })
    void idsAreSplitForDisplay(String id, String environment, String extractor, String loader, String suffix) {
        assertThat(StateName.of(id)).isEqualTo(new StateName(environment, extractor, loader, suffix));
    }

    @Test
    void aServerWithoutTheTablesIsExplainedAndLeftAlone() {
        var tables = new StateTables(scratch.database(), "state");

        assertThatThrownBy(() -> new States(scratch.session(), tables).list())
                .isInstanceOf(MissingTables.class)
                .is(offering(Action.NAME_STATE_TABLES));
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
