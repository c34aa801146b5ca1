package dev.steward.journal;

import static java.util.Objects.requireNonNullElse;

import dev.steward.journal.facts.StepFacts;
import dev.steward.text.Amounts;
import java.util.Locale;

/**
 * A step as the journal keeps it.
 *
 * @param sql for reading only: possible credentials are blanked, and a long statement is cut
 * @param hasBegun known only of a step that is a point of no return
 * @param remark what the user was told of its success; usually empty
 */
public record StepRecord(
        StepFacts facts, String description, String sql, Status status, boolean hasBegun, String remark) {
    private static final int LONGEST_SQL = 20_000;

    public enum Status {
        /** Either the entry is unfinished, or the server could not be asked afterwards. */
        UNKNOWN,
        DONE,
        /** It changed something, but not as planned. */
        DIFFERS,
        NOT_DONE;

        public String words() {
            return name().replace('_', ' ').toLowerCase(Locale.ROOT);
        }
    }

    /** For a step that was no statement of Steward's. */
    public StepRecord(StepFacts facts, String description, Status status) {
        this(facts, description, "", status, false, "");
    }

    static StepRecord of(Step step) {
        String sql = step.sql().publicText();
        String kept = sql.length() <= LONGEST_SQL
                ? sql
                : sql.substring(0, LONGEST_SQL) + "\n… and "
                        + Amounts.count(sql.length() - LONGEST_SQL, "more character");
        return new StepRecord(step.facts(), step.description(), kept, Status.UNKNOWN, false, "");
    }

    public boolean isDone() {
        return status == Status.DONE;
    }

    public boolean mayHaveRun() {
        return status != Status.NOT_DONE;
    }

    StepRecord begun() {
        return new StepRecord(facts, description, sql, status, true, remark);
    }

    StepRecord with(Status next) {
        return new StepRecord(facts, description, sql, next, hasBegun, remark);
    }

    StepRecord with(Effect effect) {
        Status outcome = effect.shortfall() == null ? Status.DONE : Status.DIFFERS;
        StepFacts known = requireNonNullElse(effect.facts(), facts);
        return new StepRecord(known, description, sql, outcome, hasBegun, effect.remark());
    }
}
