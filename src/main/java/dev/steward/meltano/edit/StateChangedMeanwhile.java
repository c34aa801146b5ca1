package dev.steward.meltano.edit;

import dev.steward.failure.Refusal;

/** A state was written to after it was shown. */
public final class StateChangedMeanwhile extends Refusal {
    StateChangedMeanwhile(String problem, String advice) {
        super(problem, advice);
    }
}
