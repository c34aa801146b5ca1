package dev.steward.clickhouse;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.text.Times;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.hc.client5.http.classic.methods.HttpPost;

/** Sends each request exactly once, and stops it on the server when its job is cancelled or its time runs out. */
final class Transport implements AutoCloseable {
    private static final Duration CANCEL_CHECK = Duration.ofMillis(50);
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(2);
    private static final int KILL_ATTEMPTS = 10;

    private final HttpEndpoint endpoint;
    private final StatementClient statements;
    private final RowTransferClient transfers;
    private final ServerErrors errors;
    private final Timeouts timeouts;
    private final Route route;
    private volatile OnCluster otherNodes = OnCluster.NONE;

    /** Requests block on these threads, so that the job's own thread is free to notice a cancel. */
    private final ExecutorService senders = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "steward-request");
        thread.setDaemon(true);
        return thread;
    });

    /** A request whose body or reply is rows. */
    @FunctionalInterface
    interface Exchange<T> {
        T run(RowTransferClient client, HttpPost post) throws IOException;
    }

    Transport(Route route) {
        this.route = route;
        timeouts = route.timeouts();
        errors = new ServerErrors(route);
        endpoint = new HttpEndpoint(route, errors);
        statements = new StatementClient(route, errors, endpoint);
        transfers = new RowTransferClient(route, errors, endpoint);
    }

    <T> List<T> query(Request request, Function<Row, T> mapper, Job job) {
        job.throwIfCancelled();
        String queryId = "steward-" + UUID.randomUUID();
        HttpPost post = statements.post(request, queryId);
        Future<List<T>> reply = senders.submit(() -> statements.send(post, request, mapper));
        while (!finishesWithin(CANCEL_CHECK, reply)) {
            if (job.isCancelled()) {
                stop(queryId, post, reply);
                throw new Cancelled();
            }
        }
        try {
            return resultOf(reply);
        } catch (ExecutionException e) {
            Failure failure = errors.translate(requireNonNullElse(e.getCause(), e), request.sql());
            if (ServerFailure.is(failure, ServerFailure.Kind.NO_ANSWER)) {
                // Closing the connection does not stop a query.
                kill(queryId);
            }
            throw failure;
        }
    }

    /** For the short queries that check a connection. */
    <T> T firstRow(Sql query, Map<String, String> parameters, Function<Row, T> mapper, Job job) {
        return query(new Request(query, parameters, timeouts.firstAnswer()), mapper, job).stream()
                .findFirst()
                .orElseThrow(() -> new Failure(
                        route.settings().address() + " answered a query with no rows.",
                        "Check that this is ClickHouse's HTTP port, and that the user's profile sets no offset."));
    }

    /** Runs on the caller's thread. However it fails, the statement is stopped on the server. */
    <T> T stream(Request request, String queryId, Job job, Exchange<T> exchange) throws IOException {
        job.throwIfCancelled();
        job.advance(0);
        HttpPost post = transfers.post(request, queryId);
        var over = new CompletableFuture<Boolean>();
        // A blocked write has no time limit of its own, and notices no cancel.
        Future<Boolean> stalled = senders.submit(() -> {
            while (!finishesWithin(CANCEL_CHECK, over)) {
                if (job.isCancelled() || job.quietFor().compareTo(timeouts.silence()) > 0) {
                    return post.cancel();
                }
            }
            return false;
        });
        try {
            return exchange.run(transfers, post);
        } catch (IOException | RuntimeException fault) {
            boolean gaveUp = stalled.isDone();
            post.cancel();
            kill(queryId);
            job.throwIfCancelled();
            if (gaveUp) {
                throw errors.translate(
                        new SocketTimeoutException("No rows moved for " + Times.span(timeouts.silence()) + "."),
                        request.sql());
            }
            throw fault;
        } finally {
            over.complete(true);
            // This closes the connection unless the reply was read to its end.
            post.cancel();
        }
    }

    /** For a service whose requests may each reach another node. */
    void alsoKillOn(OnCluster nodes) {
        otherNodes = nodes;
    }

    @Override
    public void close() {
        senders.shutdown();
        endpoint.close();
        route.close();
    }

    /** The kill is repeated because it may overtake the query on the way to the server. */
    private void stop(String queryId, HttpPost post, Future<?> reply) {
        for (int attempt = 0; attempt < KILL_ATTEMPTS && kill(queryId); attempt++) {
            if (finishesWithin(CANCEL_CHECK.multipliedBy(4), reply)) {
                return;
            }
        }
        post.cancel();
    }

    /** False if the server is out of reach, or this user may not look at running queries. */
    private boolean kill(String queryId) {
        return (!otherNodes.isNone() && kill(queryId, otherNodes)) || kill(queryId, OnCluster.NONE);
    }

    private boolean kill(String queryId, OnCluster nodes) {
        var request = new Request(
                        Sql.of("KILL QUERY? WHERE query_id = ? ASYNC", nodes, queryId), Map.of(), KILL_TIMEOUT)
                .withoutResult();
        Future<?> reply = senders.submit(
                () -> statements.send(statements.post(request, queryId + "-kill"), request, row -> true));
        try {
            return finishesWithin(KILL_TIMEOUT, reply) && resultOf(reply) != null;
        } catch (ExecutionException e) {
            return false;
        }
    }

    private static boolean finishesWithin(Duration timeout, Future<?> reply) {
        try {
            reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (TimeoutException | ExecutionException e) {
            // Either way, isDone() has the answer.
        }
        return reply.isDone();
    }

    private static <T> T resultOf(Future<T> finished) throws ExecutionException {
        try {
            return finished.get();
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private static Cancelled interrupted() {
        Thread.currentThread().interrupt();
        return new Cancelled();
    }
}
