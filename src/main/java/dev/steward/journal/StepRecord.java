package dev.steward.journal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.text.Amounts;
import java.util.Locale;

/**
 * A step as the journal keeps it.
 *
 * @param sql for reading only: possible credentials are blanked, and a long one is cut
 */
public record StepRecord(String kind, String description, String sql, ObjectNode undoFacts, Status status) {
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

    static StepRecord of(Step step) {
        String sql = step.sql().publicText();
        String kept = sql.length() <= LONGEST_SQL
                ? sql
                : sql.substring(0, LONGEST_SQL) + "\n… and "
                        + Amounts.count(sql.length() - LONGEST_SQL, "more character");
        return new StepRecord(step.kind(), step.description(), kept, step.undoFacts(), Status.UNKNOWN);
    }

    /** Known only of a point of no return. */
    public boolean hasBegun() {
        return undoFacts.path("begun").asBoolean();
    }

    StepRecord begun() {
        return new StepRecord(kind, description, sql, undoFacts.deepCopy().put("begun", true), status);
    }

    StepRecord with(Status next) {
        return new StepRecord(kind, description, sql, undoFacts, next);
    }

    StepRecord with(Effect effect) {
        ObjectNode facts = undoFacts.deepCopy();
        effect.facts().forEach((path, value) -> {
            int slash = path.lastIndexOf('/');
            (slash < 0 ? facts : facts.withObject("/" + path.substring(0, slash)))
                    .put(path.substring(slash + 1), value);
        });
        return new StepRecord(kind, description, sql, facts, effect.shortfall() == null ? Status.DONE : Status.DIFFERS);
    }
}
