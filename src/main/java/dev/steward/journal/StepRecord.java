package dev.steward.journal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;

/**
 * A step as the journal keeps it.
 *
 * @param sql with possible credentials blanked
 */
public record StepRecord(String kind, String description, String sql, ObjectNode undoFacts, Status status) {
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
        return new StepRecord(
                step.kind(), step.description(), step.sql().publicText(), step.undoFacts(), Status.UNKNOWN);
    }

    StepRecord with(Status next) {
        return new StepRecord(kind, description, sql, undoFacts, next);
    }

    StepRecord with(Effect effect) {
        ObjectNode facts = undoFacts.deepCopy();
        effect.facts().forEach(facts::put);
        return new StepRecord(kind, description, sql, facts, effect.shortfall() == null ? Status.DONE : Status.DIFFERS);
    }
}
