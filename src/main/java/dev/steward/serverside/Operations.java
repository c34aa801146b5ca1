package dev.steward.serverside;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import java.util.List;
import java.util.Set;

/** The server's own backups and restores, as both front ends follow them. Each look also brings the journal up to date. */
public record Operations(Journal journal, Server server, Job job) {
    /** An operation, and whether its second plan has yet to be carried out. */
    public record Followed(Operation operation, boolean waiting) {
        /** Whether the server has restored it, and Steward has yet to put it in place or start its TTLs. */
        public boolean canBePlaced() {
            return waiting && operation.status() == Operation.Status.DONE;
        }
    }

    /** Newest first, whoever started them. */
    public List<Followed> list() {
        List<Operation> all = Operation.all(server.pinnedSession(job));
        recordOutcomes();
        Set<String> waiting = waiting();
        return all.stream()
                .map(operation -> new Followed(operation, waiting.contains(operation.id())))
                .toList();
    }

    /** As it is now. The journal is left as it is. */
    public Followed named(String id) {
        return new Followed(
                Operation.named(id, server.pinnedSession(job)), waiting().contains(id));
    }

    /** Cancelling the wait cancels the operation. So a dry run or a read-only connection only looks, and does not wait. */
    public Followed awaitEnd(String id, boolean dryRun) {
        Session session = server.pinnedSession(job);
        Operation operation;
        try {
            operation = dryRun || server.access() == Server.Access.READ_ONLY
                    ? Operation.named(id, session)
                    : Operation.watch(id, session);
        } finally {
            recordOutcomes();
        }
        return new Followed(operation, waiting().contains(id));
    }

    /** Fails unless the server calls it done, and Steward has seen no rows go missing. */
    public void requireSuccess(Operation operation) {
        operation.requireDone();
        OperationOutcomes.requireNoLoss(operation.id(), journal);
    }

    public void recordOutcomes() {
        OperationOutcomes.record(journal, server.pinnedSession(Job.unwatched()));
    }

    private Set<String> waiting() {
        return ServerSide.waiting(journal.read(), server.id()).keySet();
    }
}
