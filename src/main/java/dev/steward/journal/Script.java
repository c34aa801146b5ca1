package dev.steward.journal;

/** The layout of statements for reading and copying. */
final class Script {
    private Script() {}

    /** A line break in a name must not end the comment. */
    static String entry(String comment, String sql) {
        return "-- " + comment.replaceAll("\\R", " ") + (sql.isEmpty() ? "" : "\n" + sql + ";");
    }
}
