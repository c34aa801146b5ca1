package dev.steward.schema;

import dev.steward.sql.TokenSequence;
import java.util.Map;
import java.util.function.Function;

/**
 * A place where a statement names another object.
 *
 * @param target only a database if a pattern selects the tables
 * @param respelling gives the token replacements that make the statement name another object
 */
record Reference(ObjectId target, Strength strength, Function<ObjectId, Map<TokenSequence.Span, String>> respelling) {
    enum Strength {
        /** The object cannot be created, or cannot work, without the target. */
        HARD,
        /** The target may be on another server, or may be created later. */
        SOFT,
        /** The text looks like a reference, and counts as one only if such an object exists. */
        GUESS
    }
}
