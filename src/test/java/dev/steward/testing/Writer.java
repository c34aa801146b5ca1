package dev.steward.testing;

import static dev.steward.testing.Waiting.eventually;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.LongUnaryOperator;

/** A client that inserts all the while, and keeps a ledger of the inserts that the server has acknowledged. */
public final class Writer implements AutoCloseable {
    private final List<Long> acknowledged = new CopyOnWriteArrayList<>();
    private final List<Failure> failures = new CopyOnWriteArrayList<>();
    private final List<Long> failedValues = new CopyOnWriteArrayList<>();
    private final Semaphore turn = new Semaphore(1, true);
    private final CompletableFuture<Void> running;
    private volatile boolean stopped;

    /** The statement has one {@code ?}, for a value. The nth insert has the nth value. */
    public Writer(Server server, String statement, LongUnaryOperator values) {
        Session session = server.session(Job.unwatched());
        running = Parallel.inBackground(() -> {
            for (long n = 0; !stopped; n++) {
                long value = values.applyAsLong(n);
                turn.acquireUninterruptibly();
                try {
                    session.execute(Sql.of(statement, value));
                    acknowledged.add(value);
                } catch (Failure failure) {
                    failures.add(failure);
                    failedValues.add(value);
                } finally {
                    turn.release();
                }
                Job.unwatched().pause();
            }
        });
    }

    /** Returns once so many more inserts have been acknowledged. */
    public void await(int more) {
        int wanted = acknowledged.size() + more;
        eventually().until(() -> acknowledged.size() >= wanted || !failures.isEmpty());
    }

    /**
     * No insert begins until {@link #resume}. The server itself mishandles one that begins in the instant of an EXCHANGE, which
     * would make a test fail by chance.
     */
    public void hold() {
        turn.acquireUninterruptibly();
    }

    public void resume() {
        turn.release();
    }

    public List<Long> acknowledged() {
        return List.copyOf(acknowledged);
    }

    public List<Long> failedValues() {
        return failedValues;
    }

    public List<Failure> failures() {
        return failures;
    }

    @Override
    public void close() {
        stopped = true;
        running.join();
    }
}
