package dev.steward.activity;

import dev.steward.schema.AsideNames;
import dev.steward.sql.Quote;
import dev.steward.sql.Secrets;
import java.time.Instant;

/**
 * A statement that has changed a table or a whole database.
 *
 * @param user empty if only its mutation is known
 * @param text may hold secrets, so mask it before it is shown
 * @param failed whether it ended in an error, after which it may still have had an effect
 */
public record Statement(Instant startedAt, String user, String text, StatementTargets targets, boolean failed) {
    private static final int LONGEST_SUMMARY = 200;

    static Statement of(TableMutation mutation) {
        String text = mutation.statement();
        return new Statement(
                mutation.createdAt(), "", text, StatementTargets.of(text, "").orElseThrow(), mutation.isFailing());
    }

    /** Both as one script. */
    Statement followedBy(Statement later) {
        return new Statement(startedAt, user, text + ";\n\n" + later.text, targets, failed || later.failed);
    }

    /** One short line without secrets. */
    public String summary() {
        return summaryOf(text);
    }

    /** Masks first, because a secret that is cut in two would not be recognised. */
    public static String summaryOf(String sql) {
        String line = Secrets.masked(sql).replaceAll("\\s+", " ");
        return line.length() <= LONGEST_SUMMARY ? line : line.substring(0, LONGEST_SUMMARY) + "…";
    }

    /** Whether it moves rows to or from one of Steward's own tables, as a step of a restore, a repair or an undo. */
    public boolean isStewards() {
        return targets.tables().stream()
                        .anyMatch(table ->
                                table.database().equals(AsideNames.DATABASE) || AsideNames.matches(table.table()))
                || text.contains(Quote.name(AsideNames.DATABASE) + ".");
    }

    /** Whether it is a lightweight DELETE. */
    public boolean masksRows() {
        return targets.verb().equals("DELETE");
    }
}
