package dev.steward.restore;

import dev.steward.journal.Change;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * One object of a restore.
 *
 * @param definition as it is to be, with its references renamed
 * @param live what the server has under the target's name
 */
record Wanted(
        ObjectId source,
        ObjectId target,
        Definition definition,
        @Nullable Definition live,
        Presence presence) {
    boolean isCopy() {
        return !source.equals(target);
    }

    Change forReview() {
        Change.Kind kind = switch (presence) {
            case MISSING -> Change.Kind.NEW;
            case DIFFERENT -> Change.Kind.CHANGED;
            case IDENTICAL -> Change.Kind.UNCHANGED;
        };
        return Comparison.change(target, kind, presence == Presence.IDENTICAL ? definition : live, definition);
    }
}
