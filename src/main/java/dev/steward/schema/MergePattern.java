package dev.steward.schema;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The regular expressions by which a Merge table finds its members. */
record MergePattern(String databases, String tables) {
    boolean matches(ObjectId id) {
        return id.isTable() && finds(databases, id.database()) && finds(tables, id.name());
    }

    /**
     * The server uses RE2, which Java reads the same way in nearly all cases. An expression that Java cannot read
     * counts as a match.
     */
    static boolean finds(String expression, String name) {
        try {
            return Pattern.compile(expression).matcher(name).find();
        } catch (PatternSyntaxException e) {
            return true;
        }
    }
}
