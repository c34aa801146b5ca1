package dev.steward.meltano.exchange;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.steward.failure.Failure;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.meltano.state.UnreadableState;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * States in the format that {@code meltano state import} reads.
 *
 * @param skipped a sentence for each state that could not be exported
 */
public record StateExport(String json, int states, List<String> skipped) {
    /** One line for each state, so that two exports can be compared with any tool. */
    public static StateExport of(States.Batch batch) {
        var entries = new StringJoiner(",\n", "{\n", "\n}").setEmptyValue("{}");
        var skipped = new ArrayList<String>();
        int states = 0;
        for (StoredState row : batch.found().values()) {
            try {
                ObjectNode halves = JsonWriter.object();
                halves.set("completed", row.state().completedJson());
                halves.set("partial", row.state().partialJson());
                entries.add(JsonWriter.compact(TextNode.valueOf(row.stateId())) + ":" + JsonWriter.compact(halves));
                states++;
            } catch (UnreadableState unreadable) {
                skipped.add(unreadable.problem());
            }
        }
        batch.tooLarge()
                .forEach(id ->
                        skipped.add("State " + id + " is over the limit of " + Amounts.bytes(State.LARGEST) + "."));
        return new StateExport(entries.toString(), states, skipped);
    }

    public StateExport requireComplete() {
        if (!skipped.isEmpty()) {
            throw new Failure(
                    "The export lacks " + Amounts.count(skipped.size(), "state") + ". It contains "
                            + Amounts.count(states, "other state") + ".",
                    "Repair the states that are listed, or take a snapshot, which also saves unreadable states.",
                    String.join("\n", skipped));
        }
        return this;
    }
}
