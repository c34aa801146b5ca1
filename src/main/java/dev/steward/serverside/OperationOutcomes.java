package dev.steward.serverside;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.ServerCreatedObjects;
import dev.steward.text.Amounts;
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
            if (isOpen(entry) && entry.origin().serverId().equals(session.serverId())) {
                StepFacts started = entry.steps().get(entry.steps().size() - 1).facts();
                String id = started instanceof ServerSideFacts.Backup backup
                        ? backup.operation()
                        : started instanceof ServerSideFacts.Restore restore ? restore.operation() : "";
                Operation.find(id, session)
                        .or(() -> Operation.lastProbeOf(id, session))
                        .filter(operation -> operation.status() != Operation.Status.RUNNING)
                        .ifPresent(operation -> conclude(entry, operation, journal, session));
            }
        }
    }

    /** Steward stays with the restore of a database for a while, and may be stopped then. The server may go on all the same. */
    private static boolean isOpen(JournalEntry entry) {
        return entry.status() == JournalEntry.Status.STARTED
                || (List.of(JournalEntry.Status.UNFINISHED, JournalEntry.Status.CANCELLED, JournalEntry.Status.FAILED)
                                .contains(entry.status())
                        && entry.mayHaveChanged()
                        && entry.steps().size() == 1
                        && databaseRestoreIn(entry).isPresent());
    }

    private static Optional<ServerSideFacts.Restore> databaseRestoreIn(JournalEntry entry) {
        return entry.factsOf(ServerSideFacts.Restore.class)
                .filter(restore -> !restore.restoredDatabase().isEmpty())
                .findFirst();
    }

    private static void conclude(JournalEntry entry, Operation operation, Journal journal, Session session) {
        Optional<ServerSideFacts.Restore> restore = databaseRestoreIn(entry);
        boolean wasStarted = !operation.id().endsWith(Operation.PROBE);
        List<StepRecord> made = restore.map(facts -> ServerCreatedObjects.in(
                        facts.restoredDatabase(),
                        facts.cluster(),
                        // Steward may have created a view after the last probe.
                        operation.endedAt().plus(wasStarted ? Duration.ZERO : WATCHED),
                        session.now().isBefore(operation.endedAt().plus(WATCHED)),
                        session))
                .orElse(List.of());
        if (wasStarted && operation.status() == Operation.Status.DONE) {
            Optional<String> missed = restore.flatMap(OperationOutcomes::missedInserts);
            journal.conclude(
                    entry,
                    missed.isPresent() ? JournalEntry.Status.FAILED : JournalEntry.Status.DONE,
                    missed.orElse(entry.message()),
                    made);
        } else if (operation.status() == Operation.Status.CANCELLED) {
            journal.conclude(entry, JournalEntry.Status.CANCELLED, "", made);
        } else {
            String reason = wasStarted
                    ? operation.error()
                    : entry.message().isEmpty()
                            ? "Steward stopped before the server had begun with the rows."
                            : entry.message();
            journal.conclude(entry, JournalEntry.Status.FAILED, reason, made);
        }
    }

    private static Optional<String> missedInserts(ServerSideFacts.Restore restore) {
        return Optional.of("The database " + restore.restoredDatabase()
                        + " is restored. Clients inserted while the server was creating its objects, so these materialized views may have missed the first inserts: "
                        + Amounts.some(restore.lateViews()) + ".")
                .filter(any -> !restore.lateViews().isEmpty());
    }

    /** Fails if the journal says so of an operation that the server calls done. */
    static void requireNoLoss(String id, Journal journal) {
        for (JournalEntry entry : journal.outline().entries()) {
            if (entry.status() == JournalEntry.Status.FAILED
                    && databaseRestoreIn(entry)
                            .filter(restore -> restore.operation().equals(id))
                            .isPresent()) {
                throw new Failure(
                        entry.message(),
                        "Compare each view with the newest rows of its source, and add those that it lacks.");
            }
        }
    }
}
