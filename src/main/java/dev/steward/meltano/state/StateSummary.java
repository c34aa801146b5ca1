package dev.steward.meltano.state;

import java.time.Instant;

/**
 * A state without its contents.
 *
 * @param bytes of both halves together
 */
public record StateSummary(String stateId, Instant updatedAt, long bytes) {}
