package dev.steward.meltano.edit;

import dev.steward.failure.Refusal;

/** A state was written to after it was shown. */
public final class Overtaken extends Refusal {
    Overtaken(String problem, String remedy) {
        super(problem, remedy);
    }
}
