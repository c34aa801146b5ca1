package dev.steward.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steward.profile.ConnectionSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands on loopback between Steward and a real server, watches the statements, and gets in their way on request. */
public final class FaultyProxy implements AutoCloseable {
    private final HttpServer listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<String> statements = new CopyOnWriteArrayList<>();
    private final Map<String, Runnable> before = new ConcurrentHashMap<>();
    private final Set<String> losingReply = ConcurrentHashMap.newKeySet();
    private final Set<String> swallowingOnce = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final ConnectionSettings login;
    private volatile ConnectionSettings target;

    public FaultyProxy(ConnectionSettings target) throws IOException {
        this.login = target;
        this.target = target;
        listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.setExecutor(threads);
        listener.createContext("/", this::relay);
        listener.start();
    }

    public ConnectionSettings settings() {
        return new ConnectionSettings(
                "127.0.0.1", listener.getAddress().getPort(), false, login.user(), login.password(), login.database());
    }

    /** How many statements with this text have come in. */
    public long count(String text) {
        return statements.stream().filter(statement -> statement.contains(text)).count();
    }

    public void before(String text, Runnable action) {
        before.put(text, action);
    }

    /** Keeps such statements waiting until {@link #release}. */
    public void hold(String text) {
        before(text, released::join);
    }

    public void release() {
        released.complete(null);
    }

    /** The server acts, and the client never hears of it. */
    public void loseReplyTo(String text) {
        losingReply.add(text);
    }

    /** The client hears of success, and the server never acts. */
    public void swallowOnce(String text) {
        swallowingOnce.add(text);
    }

    /** As a load balancer might. */
    public void switchTo(ConnectionSettings other) {
        target = other;
    }

    @Override
    public void close() {
        release();
        listener.stop(0);
        threads.shutdownNow();
    }

    private void relay(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            String statement = new String(body, UTF_8);
            statements.add(statement);
            before.forEach((text, action) -> {
                if (statement.contains(text)) {
                    action.run();
                }
            });
            boolean swallowed = swallowingOnce.removeIf(statement::contains);
            HttpResponse<byte[]> reply = forward(exchange, swallowed ? "SELECT 1".getBytes(UTF_8) : body);
            if (losingReply.stream().anyMatch(statement::contains)) {
                return;
            }
            reply.headers().map().forEach((name, values) -> {
                if (name.regionMatches(true, 0, "X-ClickHouse", 0, 12)) {
                    exchange.getResponseHeaders().put(name, values);
                }
            });
            exchange.sendResponseHeaders(reply.statusCode(), reply.body().length == 0 ? -1 : reply.body().length);
            exchange.getResponseBody().write(reply.body());
        }
    }

    private HttpResponse<byte[]> forward(HttpExchange exchange, byte[] body) throws IOException {
        ConnectionSettings server = target;
        var request = HttpRequest.newBuilder(URI.create(server.url() + exchange.getRequestURI()))
                .header(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString((server.user() + ":"
                                                        + server.password().reveal())
                                                .getBytes(UTF_8)))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        for (String header : List.of("X-ClickHouse-Format", "X-ClickHouse-Database", "X-ClickHouse-Query-Id")) {
            Optional.ofNullable(exchange.getRequestHeaders().getFirst(header))
                    .ifPresent(value -> request.header(header, value));
        }
        try {
            return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }
}
