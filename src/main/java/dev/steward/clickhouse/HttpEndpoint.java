package dev.steward.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Version;
import dev.steward.sql.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.DefaultClientConnectionReuseStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * ClickHouse's HTTP interface, reached by a client that never repeats a request. The driver's own client cannot be set up that
 * way: it repeats any statement after HTTP 429 or 503, which a proxy may send after the statement has run.
 */
final class HttpEndpoint implements AutoCloseable {
    /** A long query sends a progress header every 30 seconds, and the library's default limit is 100. */
    private static final int MAX_HEADERS = 10_000;

    /** Without retries, an idle connection must be dropped before any server would close it. */
    private static final TimeValue KEEP_ALIVE = TimeValue.ofSeconds(2);

    private static final String ERROR_CODE = "X-ClickHouse-Exception-Code";
    private static final int MAX_CONNECTIONS = 64;
    private static final int MAX_ERROR_BYTES = 1 << 20;

    private final Route route;
    private final ServerErrors errors;
    private final CloseableHttpClient client;

    HttpEndpoint(Route route, ServerErrors errors) {
        this.route = route;
        this.errors = errors;
        // A certificate file that cannot be read is reported before anything is sent.
        route.tls();
        Timeout handshake = Timeout.of(route.timeouts().answer());
        Timeout connect = Timeout.of(route.timeouts().connect());
        Http1Config headers =
                Http1Config.custom().setMaxHeaderCount(MAX_HEADERS).build();
        var connections = PoolingHttpClientConnectionManagerBuilder.create()
                // The library's default would load Java's trust store even for plain HTTP.
                .setTlsSocketStrategy((socket, host, port, attachment, context) ->
                        requireNonNull(route.tls()).over(socket))
                .setDefaultTlsConfig(
                        TlsConfig.custom().setHandshakeTimeout(handshake).build())
                .setDefaultConnectionConfig(
                        ConnectionConfig.custom().setConnectTimeout(connect).build())
                .setConnectionFactory(new ManagedHttpClientConnectionFactory(headers, null, null))
                .setMaxConnPerRoute(MAX_CONNECTIONS)
                .setMaxConnTotal(MAX_CONNECTIONS);
        client = HttpClients.custom()
                .setConnectionManager(connections.build())
                // After an error, the rest of an upload may lie unread on the connection.
                .setConnectionReuseStrategy((request, response, context) -> (isSuccess(response)
                                || (request.containsHeader(HttpHeaders.CONTENT_LENGTH)
                                        && response.containsHeader(ERROR_CODE)))
                        && DefaultClientConnectionReuseStrategy.INSTANCE.keepAlive(request, response, context))
                .setKeepAliveStrategy((response, context) -> KEEP_ALIVE)
                .setUserAgent("steward/" + Version.current())
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableContentCompression()
                .disableCookieManagement()
                .build();
    }

    /** A request with its settings and the login, but no body yet. The timeout applies to each wait for data. */
    HttpPost post(Request request, String queryId, Duration timeout) {
        ConnectionSettings settings = route.settings();
        var parameters = new TreeMap<>(request.parameters());
        parameters.putAll(Map.of("query_id", queryId, "database", settings.database()));
        var post = new HttpPost(route.url() + "/?"
                + parameters.entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                        .collect(joining("&")));
        post.setConfig(
                RequestConfig.custom().setResponseTimeout(Timeout.of(timeout)).build());
        // A proxy that drops URL parameters may still pass this header on.
        post.setHeader("X-ClickHouse-Query-Id", queryId);
        route.hostHeader().ifPresent(host -> post.setHeader("Host", host));
        if (settings.tls().login()) {
            post.setHeader("X-ClickHouse-User", settings.user());
            post.setHeader("X-ClickHouse-SSL-Certificate-Auth", "on");
        } else {
            String login = settings.user() + ":" + settings.password().reveal();
            post.setHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        return post;
    }

    /** Returns the open reply if its headers report success, and otherwise throws the failure. */
    ClassicHttpResponse send(HttpPost post, Sql statement) {
        ClassicHttpResponse reply;
        try {
            reply = client.executeOpen(null, post, null);
        } catch (IOException e) {
            throw errors.translate(e, statement);
        }
        String code = header(reply, ERROR_CODE);
        if (!isSuccess(reply)) {
            throw errors.fromReply(
                    code.matches("\\d{1,4}") ? Integer.parseInt(code) : 0,
                    reply.getCode(),
                    textOf(reply, statement),
                    statement);
        }
        return reply;
    }

    /** Reads and closes a reply that is a message, not rows. */
    String textOf(ClassicHttpResponse reply, Sql statement) {
        try (InputStream raw = reply.getEntity() == null
                        ? InputStream.nullInputStream()
                        : reply.getEntity().getContent();
                InputStream plain =
                        isCompressed(reply) ? new ZstdInputStreamNoFinalizer(raw).setContinuous(true) : raw) {
            return new String(plain.readNBytes(MAX_ERROR_BYTES), UTF_8);
        } catch (IOException e) {
            throw errors.translate(e, statement);
        }
    }

    /** Fails if the request is pinned to one node and another node has answered. */
    void requireNode(Request request, ClassicHttpResponse reply) {
        if (!request.mayBeAnsweredBy(header(reply, "X-ClickHouse-Server-Display-Name"))) {
            throw ServerErrors.otherServer(route.settings(), "");
        }
    }

    static boolean isCompressed(ClassicHttpResponse reply) {
        return header(reply, "Content-Encoding").equals("zstd");
    }

    /** Empty if the reply has no such header. */
    static String header(HttpResponse reply, String name) {
        return Optional.ofNullable(reply.getLastHeader(name))
                .map(Header::getValue)
                .orElse("");
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
    }

    private static boolean isSuccess(HttpResponse reply) {
        return reply.getCode() == 200 && header(reply, ERROR_CODE).isEmpty();
    }
}
