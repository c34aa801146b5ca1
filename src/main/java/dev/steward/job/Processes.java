package dev.steward.job;

import java.time.Instant;

/** Whether the process that began some work is still at it. */
public final class Processes {
    private Processes() {}

    /** A process that began later has only inherited the number. */
    public static boolean hasLivedSince(long processId, Instant time) {
        return ProcessHandle.of(processId)
                .flatMap(process -> process.info().startInstant())
                .filter(start -> start.isBefore(time))
                .isPresent();
    }
}
