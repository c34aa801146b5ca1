package dev.steward.meltano.state;

import dev.steward.failure.Failure;

/** A state that would stop its pipeline from starting. */
public final class UnreadableState extends Failure {
    UnreadableState(String stateId, String reason) {
        super(
                "State " + stateId + " cannot be read: " + reason + ".",
                "Its pipeline cannot start until the state is repaired or replaced.");
    }
}
