package dev.steward.ui.state;

import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateName;
import dev.steward.meltano.state.StateSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A state in the list. Its flags are the worst first. */
public record StateRow(StateSummary summary, StateName name, List<StateFlag> flags) {
    public String stateId() {
        return summary.stateId();
    }

    public @Nullable StateFlag worstFlag() {
        return flags.isEmpty() ? null : flags.get(0);
    }

    public boolean isHarmed() {
        return !flags.isEmpty() && flags.get(0).isHarmful();
    }
}
