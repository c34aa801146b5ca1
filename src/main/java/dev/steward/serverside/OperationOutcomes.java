package dev.steward.serverside;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.ServerCreatedObjects;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Brings the journal up to date with work that Steward has started on the server. */
final class OperationOutcomes {
    /** Steward was watching, if it sees the end within this time. */
    private static final Duration WATCHED = Duration.ofSeconds(5);

    private OperationOutcomes() {}

    /** An operation that the server has forgotten stays "started", since nobody knows how it ended. */
    static void record(Journal journal, Session session) {
        for (JournalEntry entry : journal.outline().entries()) {
            if (isOpen(entry) && entry.origin().serverId().equals(session.serverId())) {
                StepFacts started = entry.steps().get(entry.steps().size() - 1).facts();
                String id = started instanceof ServerSideFacts.Backup backup
                        ? backup.operation()
                        : started instanceof ServerSideFacts.Restore restore ? restore.operation() : "";
                Operation.find(id, session)
                        .filter(operation -> operation.status() != Operation.Status.RUNNING)
                        .ifPresent(operation -> conclude(entry, operation, journal, session));
            }
        }
    }

    /** Steward stays with the restore of a database for a while, and may be stopped then. The server may go on all the same. */
    private static boolean isOpen(JournalEntry entry) {
        return entry.status() == JournalEntry.Status.STARTED
                || (List.of(JournalEntry.Status.UNFINISHED, JournalEntry.Status.CANCELLED)
                                .contains(entry.status())
                        && entry.steps().size() == 1
                        && databaseRestoreIn(entry).isPresent());
    }

    /** The server's RESTORE gives no moment between a table's creation and its rows, so a small table's TTL can be faster than Steward. */
    private static Optional<String> expiryDespiteHold(ServerSideFacts.Restore restore, Session session) {
        List<TableName> late = new LiveSchema(session)
                .objects(restore.restoredDatabase()).stream()
                        .filter(RestoreDatabase::hasTtl)
                        .map(LiveObject::name)
                        .filter(table -> !restore.heldTables().contains(table.table()))
                        .toList();
        return Optional.of(
                        "The TTL of " + Amounts.some(late)
                                + " may have removed expired rows before Steward could stop it. Those rows are still in the backup.")
                .filter(any -> !late.isEmpty());
    }

    private static Optional<ServerSideFacts.Restore> databaseRestoreIn(JournalEntry entry) {
        return entry.factsOf(ServerSideFacts.Restore.class)
                .filter(restore -> !restore.restoredDatabase().isEmpty())
                .findFirst();
    }

    private static void conclude(JournalEntry entry, Operation operation, Journal journal, Session session) {
        Optional<ServerSideFacts.Restore> restore = databaseRestoreIn(entry);
        List<StepRecord> made = restore.map(facts -> ServerCreatedObjects.in(
                        facts.restoredDatabase(),
                        facts.cluster(),
                        operation.endedAt(),
                        session.now().isBefore(operation.endedAt().plus(WATCHED)),
                        session))
                .orElse(List.of());
        switch (operation.status()) {
            case FAILED -> journal.conclude(entry, JournalEntry.Status.FAILED, operation.error(), made);
            case CANCELLED -> journal.conclude(entry, JournalEntry.Status.CANCELLED, "", made);
            default -> {
                Optional<String> loss = restore.filter(facts -> !facts.dropsExpired())
                        .flatMap(facts -> expiryDespiteHold(facts, session));
                journal.conclude(
                        entry,
                        loss.isPresent() ? JournalEntry.Status.FAILED : JournalEntry.Status.DONE,
                        loss.orElse(entry.message()),
                        made);
            }
        }
    }

    /** Fails if the journal says so of an operation that the server calls done. */
    static void requireNoLoss(String id, Journal journal) {
        journal.outline().entries().stream()
                .filter(entry -> entry.status() == JournalEntry.Status.FAILED
                        && databaseRestoreIn(entry)
                                .filter(restore -> restore.operation().equals(id))
                                .isPresent())
                .findFirst()
                .ifPresent(entry -> new Failure(
                                entry.message(),
                                Remedy.of(
                                        "To get them, restore each such table alone, in the place of the live table and without its TTLs.",
                                        Action.SINGLE_TABLE,
                                        Action.REPLACE,
                                        Action.WITHOUT_TTL))
                        .raise());
    }
}
