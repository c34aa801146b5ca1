package dev.steward.job;

import java.time.Instant;

/** Checks whether the process that began some work is still running. */
public final class Processes {
    private Processes() {}

    /** Checks the start time too, because a later process can reuse the ID. */
    public static boolean hasLivedSince(long processId, Instant time) {
        return ProcessHandle.of(processId)
                .flatMap(process -> process.info().startInstant())
                .filter(start -> start.isBefore(time))
                .isPresent();
    }
}
