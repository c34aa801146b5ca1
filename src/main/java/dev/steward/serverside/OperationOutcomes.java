package dev.steward.serverside;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.restore.ServerCreatedObjects;
import dev.steward.schema.LiveSchema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Brings the journal up to date with work that Steward has started on the server. */
public final class OperationOutcomes {
    /** Steward was watching, if it sees the end within this time. */
    private static final Duration WATCHED = Duration.ofSeconds(5);

    private OperationOutcomes() {}

    /** An operation that the server has forgotten stays "started", since nobody knows how it ended. */
    public static void record(Journal journal, Session session) {
        for (JournalEntry entry : journal.outline().entries()) {
            if (entry.status() == JournalEntry.Status.STARTED
                    && entry.origin().serverId().equals(session.serverId())) {
                JsonNode facts = entry.steps().get(entry.steps().size() - 1).undoFacts();
                Operation.find(facts.path("operation").asText(), session)
                        .filter(operation -> operation.status() != Operation.Status.RUNNING)
                        .ifPresent(operation -> conclude(entry, facts, operation, journal, session));
            }
        }
    }

    /** Why the rows of a database that the server has restored may not be all of the backup's. */
    private static Optional<Failure> expiryDespiteHold(JsonNode facts, Session session) {
        String database = facts.path(RestoreDatabase.DATABASE).asText("");
        return Optional.of(new Failure(
                        "The TTL of a table in " + database
                                + " may have removed expired rows before Steward could hold it. They are still in the backup.",
                        Remedy.of(
                                "To get them, restore that table alone and without its TTLs.",
                                Action.SINGLE_TABLE,
                                Action.REPLACE,
                                Action.WITHOUT_TTL)))
                .filter(any -> !database.isEmpty()
                        && new LiveSchema(session)
                                        .objects(database).stream()
                                                .filter(RestoreDatabase::hasTtl)
                                                .count()
                                > facts.path(RestoreDatabase.HELD_TABLES).asLong());
    }

    private static void conclude(
            JournalEntry entry, JsonNode facts, Operation operation, Journal journal, Session session) {
        String database = facts.path(RestoreDatabase.DATABASE).asText("");
        List<StepRecord> made = database.isEmpty()
                ? List.of()
                : ServerCreatedObjects.in(
                        database,
                        facts.path("cluster").asText(""),
                        operation.endedAt(),
                        session.now().isBefore(operation.endedAt().plus(WATCHED)),
                        session);
        switch (operation.status()) {
            case FAILED -> journal.conclude(entry, JournalEntry.Status.FAILED, operation.error(), made);
            case CANCELLED -> journal.conclude(entry, JournalEntry.Status.CANCELLED, "", made);
            default -> {
                Optional<String> loss = expiryDespiteHold(facts, session).map(Failure::getMessage);
                journal.conclude(
                        entry,
                        loss.isPresent() ? JournalEntry.Status.FAILED : JournalEntry.Status.DONE,
                        loss.orElse(entry.message()),
                        made);
            }
        }
    }

    /** Fails if the journal says so of an operation that the server calls done. */
    public static void requireNoLoss(String id, Journal journal) {
        journal.outline().entries().stream()
                .filter(entry -> entry.status() == JournalEntry.Status.FAILED
                        && entry.steps().stream()
                                .anyMatch(step -> step.undoFacts().has(RestoreDatabase.DATABASE)
                                        && step.undoFacts()
                                                .path("operation")
                                                .asText()
                                                .equals(id)))
                .findFirst()
                .ifPresent(entry -> new Failure(entry.message(), "").raise());
    }
}
