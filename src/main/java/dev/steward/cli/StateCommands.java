package dev.steward.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.IdFilter;
import dev.steward.meltano.StateSummary;
import dev.steward.meltano.States;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "state", description = "Read Meltano's pipeline state.")
final class StateCommands {
    private final Invocation invocation;
    private final Output output;

    StateCommands(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Command(name = "list", description = "List state IDs.")
    void list(
            @Parameters(
                            paramLabel = "GLOB",
                            arity = "0..1",
                            defaultValue = "*",
                            description = "Only IDs that match; * and ? are wildcards.")
                    String glob) {
        Predicate<String> wanted = IdFilter.glob(glob);
        List<StateSummary> states = states().list().stream()
                .filter(state -> wanted.test(state.stateId()))
                .toList();
        output.result(
                () -> JsonWriter.array(
                        states,
                        state -> JsonWriter.object()
                                .put("state_id", state.stateId())
                                .put("updated_at", state.updatedAt().toString())
                                .put("bytes", state.bytes())),
                () -> new TextTable<>(states)
                        .left("STATE ID", StateSummary::stateId)
                        .left("LAST WRITE", state -> Times.exact(state.updatedAt()))
                        .right("SIZE", state -> Amounts.bytes(state.bytes()))
                        .orElse("No states."));
    }

    @Command(name = "get", description = "Print the state that a run would start from, as JSON.")
    void get(@Parameters(paramLabel = "ID", description = "The state ID.") String stateId) {
        ObjectNode effective = states().get(stateId).effective();
        output.result(() -> effective, () -> JsonWriter.indented(effective));
    }

    private States states() {
        return invocation.connection().states(invocation.job());
    }
}
