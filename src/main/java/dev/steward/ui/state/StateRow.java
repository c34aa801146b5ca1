package dev.steward.ui.state;

import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateName;
import dev.steward.meltano.state.StateSummary;
import java.util.HashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A state in the list, with its worst flag first. */
public record StateRow(StateSummary summary, StateName name, List<StateFlag> flags) {
    /** Rows share the equal parts of their names, because fewer objects mean shorter garbage collection pauses. */
    static List<StateRow> unflagged(List<StateSummary> states) {
        var parts = new HashMap<String, String>();
        UnaryOperator<String> shared = part -> parts.computeIfAbsent(part, first -> first);
        return states.stream()
                .map(state -> {
                    StateName name = StateName.of(state.stateId());
                    return new StateRow(
                            state,
                            new StateName(
                                    shared.apply(name.environment()),
                                    shared.apply(name.extractor()),
                                    shared.apply(name.loader()),
                                    name.suffix()),
                            List.of());
                })
                .toList();
    }

    StateRow with(List<StateFlag> others) {
        return others.equals(flags) ? this : new StateRow(summary, name, others);
    }

    public String stateId() {
        return summary.stateId();
    }

    public @Nullable StateFlag worstFlag() {
        return flags.isEmpty() ? null : flags.get(0);
    }

    public boolean needsRepair() {
        return !flags.isEmpty() && flags.get(0).isHarmful();
    }
}
