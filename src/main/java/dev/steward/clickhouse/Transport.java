package dev.steward.clickhouse;

import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.data_formats.ClickHouseBinaryFormatReader;
import com.clickhouse.client.api.enums.SSLMode;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Version;
import dev.steward.sql.Sql;
import dev.steward.text.Times;
import dev.steward.tls.Tls;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.core5.http.config.Http1Config;
import org.jspecify.annotations.Nullable;

/** Sends each request exactly once, and stops it on the server when its job is cancelled or its time runs out. */
final class Transport implements AutoCloseable {
    private static final Duration CANCEL_CHECK = Duration.ofMillis(50);
    private static final Duration KILL_PATIENCE = Duration.ofSeconds(2);
    private static final int KILL_ATTEMPTS = 10;

    private final Client client;
    private final ServerErrors errors;
    private final Timeouts timeouts;
    private final Route route;
    private @Nullable RowTransferClient pipe;

    /** Requests block on these threads, so that the job's own thread is free to notice a cancel. */
    private final ExecutorService senders = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "steward-request");
        thread.setDaemon(true);
        return thread;
    });

    /** A request whose body or reply is rows. */
    @FunctionalInterface
    interface Exchange<T> {
        T run(RowTransferClient pipe, HttpPost post) throws IOException;
    }

    static {
        stopHiddenRetries();
        allowManyHeaders();
    }

    Transport(Route route) {
        this.route = route;
        timeouts = route.timeouts();
        errors = new ServerErrors(route);
        ConnectionSettings settings = route.settings();
        client = builderFor(route)
                .setDefaultDatabase(settings.database())
                .setClientName("steward/" + Version.current())
                // By default the driver repeats even an INSERT or a DROP, up to four times.
                .setMaxRetries(0)
                .setConnectTimeout(timeouts.connect().toMillis())
                .setSocketTimeout(timeouts.answer().toMillis())
                // With no retries, a pooled connection must be let go before any server would close it.
                .setKeepAliveTimeout(2, ChronoUnit.SECONDS)
                .setMaxConnections(32)
                // HTTP compression hides errors in the stream, and zstd blocks are unknown to older servers.
                .useHttpCompression(false)
                .compressServerResponse(false)
                .binaryStringSupport(true)
                .build();
    }

    <T> List<T> query(Request request, Function<Row, T> mapper, Job job) {
        job.throwIfCancelled();
        String queryId = "steward-" + UUID.randomUUID();
        Future<List<T>> reply = senders.submit(() -> send(request, queryId, mapper));
        while (!finishesWithin(CANCEL_CHECK, reply)) {
            if (job.isCancelled()) {
                stop(queryId, reply);
                throw new Cancelled();
            }
        }
        try {
            return resultOf(reply);
        } catch (ExecutionException e) {
            Failure failure = errors.translate(requireNonNullElse(e.getCause(), e), request.sql());
            if (ServerFailure.is(failure, ServerFailure.Kind.NO_ANSWER)) {
                // Hanging up does not stop a query.
                kill(queryId);
            }
            throw failure;
        }
    }

    /** Runs on the caller's thread. However it fails, the statement is stopped on the server. */
    <T> T stream(Request request, String queryId, Job job, Exchange<T> exchange) throws IOException {
        job.throwIfCancelled();
        job.advance(0);
        HttpPost post = pipe().post(request, queryId);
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
            return exchange.run(pipe(), post);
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
            post.cancel();
        }
    }

    @Override
    public synchronized void close() {
        senders.shutdown();
        client.close();
        Optional.ofNullable(pipe).ifPresent(RowTransferClient::close);
        route.close();
    }

    /**
     * Beneath the driver's own retries, its HTTP client repeats any request after a 429 or a 503, which a proxy may send when the
     * statement has run. The driver has no option for that, so the shared default strategy is left with no such codes.
     */
    private static void stopHiddenRetries() {
        try {
            var codes = DefaultHttpRequestRetryStrategy.class.getDeclaredField("retriableCodes");
            codes.setAccessible(true);
            ((Set<?>) codes.get(DefaultHttpRequestRetryStrategy.INSTANCE)).clear();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of HttpClient would repeat statements", e);
        }
    }

    /** A long query gets a header of progress every half minute, and the driver has no option to take more than a hundred. */
    private static void allowManyHeaders() {
        try {
            var limit = Http1Config.class.getDeclaredField("maxHeaderCount");
            limit.setAccessible(true);
            limit.setInt(Http1Config.DEFAULT, 10_000);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of HttpCore would end long queries", e);
        }
    }

    private static Client.Builder builderFor(Route route) {
        ConnectionSettings settings = route.settings();
        var builder = new Client.Builder().addEndpoint(route.url()).setUsername(settings.user());
        route.hostHeader().ifPresent(host -> builder.httpHeader("Host", host));
        Tls tls = route.tls();
        if (tls != null) {
            // The context checks the name; the driver would check it against the tunnel's address.
            builder.setSSLContext(tls.context()).setSSLMode(SSLMode.VERIFY_CA);
            tls.announcedName().ifPresent(builder::sslSocketSNI);
        }
        return settings.tls().login()
                ? builder.useHTTPBasicAuth(false).httpHeader("X-ClickHouse-SSL-Certificate-Auth", "on")
                : builder.setPassword(settings.password().reveal());
    }

    /** Most connections never move a row. */
    private synchronized RowTransferClient pipe() {
        if (pipe == null) {
            pipe = new RowTransferClient(route, errors);
        }
        return pipe;
    }

    private <T> List<T> send(Request request, String queryId, Function<Row, T> mapper) throws Exception {
        QuerySettings settings = new QuerySettings()
                .setQueryId(queryId)
                .setFormat(ClickHouseFormat.RowBinaryWithNamesAndTypes)
                // The server holds its reply until the query has ended, so no error can hide behind HTTP 200.
                .serverSetting("wait_end_of_query", "1");
        settings.setNetworkTimeout(request.timeout().toMillis(), ChronoUnit.MILLIS);
        request.parameters().forEach(settings::serverSetting);
        try (QueryResponse response =
                client.query(request.sql().text(), settings).get()) {
            if (response.getResponseHeaders().keySet().stream()
                    .noneMatch(name -> name.toLowerCase(Locale.ROOT).startsWith("x-clickhouse"))) {
                throw errors.notClickHouse("Its reply has none of ClickHouse's headers.");
            }
            route.markProven();
            if (!request.mayBeAnsweredBy(response.getServerDisplayName())) {
                throw errors.otherServer();
            }
            ClickHouseBinaryFormatReader reader = client.newBinaryFormatReader(response);
            // Even no rows come with their columns. A reply that is cut off inside its headers reads as an empty one.
            if (request.hasResult()
                    && (reader.getSchema() == null
                            || reader.getSchema().getColumns().isEmpty())) {
                throw new EOFException("The reply ended before its result.");
            }
            var row = new Row(reader);
            var rows = new ArrayList<T>();
            while (reader.next() != null) {
                rows.add(mapper.apply(row));
            }
            return rows;
        }
    }

    /** The kill is repeated because it may overtake the query on the way to the server. */
    private void stop(String queryId, Future<?> reply) {
        for (int attempt = 0; attempt < KILL_ATTEMPTS && kill(queryId); attempt++) {
            if (finishesWithin(CANCEL_CHECK.multipliedBy(4), reply)) {
                return;
            }
        }
        client.cancelTransportRequest(queryId);
    }

    /** False if the server is out of reach, or this user may not look at running queries. */
    private boolean kill(String queryId) {
        var request = new Request(Sql.of("KILL QUERY WHERE query_id = ? ASYNC", queryId), Map.of(), KILL_PATIENCE)
                .withoutResult();
        Future<?> reply = senders.submit(() -> send(request, queryId + "-kill", row -> true));
        try {
            return finishesWithin(KILL_PATIENCE, reply) && resultOf(reply) != null;
        } catch (ExecutionException e) {
            return false;
        }
    }

    private static boolean finishesWithin(Duration patience, Future<?> reply) {
        try {
            reply.get(patience.toMillis(), TimeUnit.MILLISECONDS);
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
