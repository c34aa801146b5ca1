package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.lock.Locks;
import dev.steward.meltano.state.State;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each observed run of {@code meltano state}, through Steward's command of the same name. */
@Execution(ExecutionMode.CONCURRENT)
class MeltanoOperationsTest extends CliCase {
    /** Where Meltano loses data, stores what no tap can use, or fails halfway. */
    private static final Set<String> REFUSED = Set.of(
            "set without wrapper",
            "set {} unvalidated",
            "set singer_state of the wrong type",
            "merge object onto completed scalar",
            "merge object onto partial scalar",
            "move onto itself",
            "import of get output",
            "import of ID-to-state mapping",
            "import of a state.json file",
            "import stops halfway");

    /** Meltano prints an empty state for the first, which hides a typing mistake. */
    private static final Set<String> FAILED = Set.of("get a missing ID", "copy from a missing ID");

    static Stream<Named<JsonNode>> operations() {
        return Samples.json(Samples.text("meltano/merge.json"))
                .path("operations")
                .valueStream()
                .map(sample -> Named.of(sample.path("name").asText(), sample));
    }

    @ParameterizedTest
    @MethodSource("operations")
    void endsAsInMeltanoOrChangesNothing(JsonNode sample) throws IOException {
        StateTables tables = scratch.meltano();
        statesIn(sample.path("before"))
                .forEach(state -> scratch.state(tables, state.stateId(), state.completed(), state.partial()));
        String name = sample.path("name").asText();
        int exitCode = REFUSED.contains(name) ? 3 : FAILED.contains(name) ? 1 : 0;

        Result result = on(tables, commandFor(sample)).exits(exitCode);

        assertThat(scratch.states(tables))
                .containsExactlyInAnyOrderElementsOf(statesIn(sample.path(exitCode == 0 ? "after" : "before")));
        assertThat(new Locks(scratch.session(), tables).list()).isEmpty();
        if (name.equals("export")) {
            assertThat(JsonWriter.compact(result.json()))
                    .isEqualTo(sample.path("stdout").asText().strip());
        }
    }

    private String[] commandFor(JsonNode sample) throws IOException {
        List<String> words = sample.path("args")
                .valueStream()
                .map(JsonNode::asText)
                .filter(word -> !word.matches("--force|--no-validate"))
                .toList();
        var command = new ArrayList<>(List.of("--yes"));
        for (String word : words) {
            command.addAll(
                    switch (word) {
                        case "--all" -> List.of("--matching", "*");
                        case "--from-state-id" -> List.of("--from");
                        case "import" ->
                            List.of(word, fileOf(sample.path("stdin").asText()));
                        default -> word.startsWith("{") ? List.of("--file", fileOf(word)) : List.of(word);
                    });
        }
        return command.toArray(String[]::new);
    }

    private String fileOf(String text) throws IOException {
        return Files.writeString(home.resolve("input.json"), text).toString();
    }

    private static List<State> statesIn(JsonNode rows) {
        return rows.propertyStream()
                .map(row -> new State(
                        row.getKey(),
                        row.getValue().path("completed_state").textValue(),
                        row.getValue().path("partial_state").textValue()))
                .toList();
    }
}
