package dev.steward.restore.step.load;

import dev.steward.clickhouse.Session;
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

    private final Semaphore free = new Semaphore(AT_ONCE);

    @Override
    public void check(List<Step> steps, Session session) {
        steps.forEach(step -> step.check(session));
    }

    @Override
    public List<Optional<Effect>> readBack(List<Step> steps, Session session) {
        return steps.stream().map(step -> step.readBack(session)).toList();
    }

    /** Each partition has a session of its own, which also proves the login before a long upload. */
    void forEach(
            List<SavedPartition> slices,
            boolean oneAtATime,
            Session session,
            BiConsumer<SavedPartition, Session> work) {
        Parallel.forEach(slices, oneAtATime ? 1 : AT_ONCE, session.job(), slice -> {
            while (!free.tryAcquire()) {
                session.job().pause();
            }
            try {
                work.accept(
                        slice,
                        session.another()
                                .orElseThrow(() -> new Failure(
                                        "Requests to "
                                                + session.server().settings().address()
                                                + " do not all reach the same server.",
                                        "If this is a load balancer, connect to one node directly.")));
            } finally {
                free.release();
            }
        });
    }
}
