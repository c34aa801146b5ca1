package dev.steward.journal;

import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;

/**
 * A remark on a plan.
 *
 * @param remedy what the user could choose instead
 */
public record Note(Level level, String text, Remedy remedy) {
    public enum Level {
        INFO,
        WARNING,
        /** The user must accept this on its own, apart from the plan: by a flag, or by a tick in the window. */
        RISK
    }

    public static Note info(String text) {
        return new Note(Level.INFO, text, Remedy.NONE);
    }

    public static Note warning(String text) {
        return new Note(Level.WARNING, text, Remedy.NONE);
    }

    public static Note risk(String text) {
        return new Note(Level.RISK, text, Remedy.NONE);
    }

    public boolean isWarning() {
        return level != Level.INFO;
    }

    public static Note warning(Failure failure) {
        return warning(failure.problem()).with(failure.remedy());
    }

    public Note with(Remedy other) {
        return new Note(level, text, other);
    }

    /** The text with the remedy's advice. */
    public String sentences() {
        return (text + " " + remedy.advice()).strip();
    }
}
