package dev.steward.meltano.state;

import java.time.Instant;

/** A state's row, and when it was written by the server's clock. */
public record StoredState(State state, Instant updatedAt) {
    public String stateId() {
        return state.stateId();
    }
}
