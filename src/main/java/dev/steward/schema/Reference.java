package dev.steward.schema;

import dev.steward.sql.TokenSequence;
import java.util.Map;
import java.util.function.Function;

/**
 * A place where a statement names another object.
 *
 * @param target a database alone where a pattern stands for the tables
 * @param respelling the replacements that make it name another
 */
record Reference(ObjectId target, Need need, Function<ObjectId, Map<TokenSequence.Span, String>> respelling) {
    enum Need {
        /** The object cannot be created, or cannot work, without it. */
        HARD,
        /** It may be on another server, or come later. */
        SOFT,
        /** It looks like a reference, and is one only if there is such an object. */
        GUESS
    }
}
