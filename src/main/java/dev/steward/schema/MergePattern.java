package dev.steward.schema;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The regular expressions by which a Merge table finds its members. */
record MergePattern(String databases, String tables) {
    boolean matches(ObjectId id) {
        return id.isTable() && finds(databases, id.database()) && finds(tables, id.name());
    }

    /** The server's expressions are RE2's, nearly all of which Java reads alike. One that it cannot read may match anything. */
    static boolean finds(String expression, String name) {
        try {
            return Pattern.compile(expression).matcher(name).find();
        } catch (PatternSyntaxException e) {
            return true;
        }
    }
}
