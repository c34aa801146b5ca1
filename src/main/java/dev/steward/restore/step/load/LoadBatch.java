package dev.steward.restore.step.load;

import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.TableGrants;
import dev.steward.failure.Failure;
import dev.steward.job.Parallel;
import dev.steward.journal.Batch;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.rows.SavedPartition;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;

/** The loads of one restore. However many tables run side by side, only a few pieces are under way. */
public final class LoadBatch implements Batch {
    private static final int AT_ONCE = 3;

    /** A piece up to this size mostly waits for the server's answer, so it counts for less. */
    private static final long TINY = 1_000_000;

    private static final int TINY_PER_PIECE = 3;
    private final Semaphore free = new Semaphore(AT_ONCE * TINY_PER_PIECE, true);

    @Override
    public void check(List<Step> steps, Session session) {
        var grants = new TableGrants(session);
        steps.forEach(step -> ((LoadRows) step).check(grants, session));
    }

    @Override
    public List<Optional<Effect>> readBack(List<Step> steps, Session session) {
        return steps.stream().map(step -> step.readBack(session)).toList();
    }

    void forEach(
            List<SavedPartition> slices,
            boolean oneAtATime,
            Session session,
            BiConsumer<SavedPartition, Session> work) {
        int threads = oneAtATime ? 1 : slices.stream().allMatch(LoadBatch::isTiny) ? AT_ONCE * TINY_PER_PIECE : AT_ONCE;
        Parallel.forEach(slices, threads, session.job(), slice -> {
            boolean tiny = isTiny(slice);
            int permits = tiny ? 1 : TINY_PER_PIECE;
            // A cancel ends the pieces that hold the permits.
            free.acquireUninterruptibly(permits);
            try {
                session.job().throwIfCancelled();
                work.accept(slice, tiny ? session : proven(session));
            } finally {
                free.release(permits);
            }
        });
    }

    /** Data parts, whose rows are not counted, need memory in the embedded engine however small they are. */
    private static boolean isTiny(SavedPartition slice) {
        return slice.bytes() <= TINY && slice.rows() != SavedPartition.UNCOUNTED;
    }

    /** A session of its own proves the login and the node before a long upload. */
    private static Session proven(Session session) {
        return session.another()
                .orElseThrow(() -> new Failure(
                        "Requests to " + session.server().settings().address() + " do not all reach the same server.",
                        "If this is a load balancer, connect to one node directly."));
    }
}
