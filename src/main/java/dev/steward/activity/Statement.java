package dev.steward.activity;

import java.time.Instant;

/**
 * A statement that has changed a table or a whole database.
 *
 * @param user empty if only its mutation is known
 * @param text may hold secrets, so mask it before it is shown
 * @param failed whether it ended in an error, after which it may still have had an effect
 */
public record Statement(Instant startedAt, String user, String text, StatementTargets targets, boolean failed) {
    static Statement of(TableMutation mutation) {
        String text = mutation.statement();
        return new Statement(
                mutation.createdAt(), "", text, StatementTargets.of(text, "").orElseThrow(), mutation.isFailing());
    }

    /** Whether it is a lightweight DELETE. */
    public boolean masksRows() {
        return targets.verb().equals("DELETE");
    }
}
