package dev.steward.journal;

/** A remark on a plan. */
public record Note(Level level, String text) {
    public enum Level {
        INFO,
        WARNING,
        /** The user must accept this on its own, apart from the plan: by a flag, or by a tick in the window. */
        RISK
    }

    public static Note info(String text) {
        return new Note(Level.INFO, text);
    }

    public static Note warning(String text) {
        return new Note(Level.WARNING, text);
    }

    public static Note risk(String text) {
        return new Note(Level.RISK, text);
    }

    public boolean isWarning() {
        return level != Level.INFO;
    }
}
