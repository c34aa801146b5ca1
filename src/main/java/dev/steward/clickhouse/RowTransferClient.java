package dev.steward.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.steward.failure.Failure;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Version;
import dev.steward.sql.Sql;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.io.CloseMode;
import org.jspecify.annotations.Nullable;

/** Moves rows to and from a server as they are compressed. The driver would unpack and repack them. */
final class RowTransferClient implements AutoCloseable {
    private static final Pattern ERROR =
            Pattern.compile("(?s).*(Code: (\\d{1,4})\\. [\\w:]*Exception.*?)(\\s+\\d+ \\w+\\s+__exception__)?\\s*");
    private static final Pattern WRITTEN = Pattern.compile("\"written_rows\":\"(\\d{1,18})\"");
    private static final int LONGEST_ERROR = 1 << 14;

    private final Route route;
    private final ConnectionSettings settings;
    private final ServerErrors errors;
    private final CloseableHttpClient client;

    RowTransferClient(Route route, ServerErrors errors) {
        this.route = route;
        this.errors = errors;
        settings = route.settings();
        Timeouts timeouts = route.timeouts();
        client = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        // The library's own would read Java's trust store even for plain HTTP.
                        .setTlsSocketStrategy((socket, host, port, attachment, context) ->
                                requireNonNull(route.tls()).over(socket))
                        .setMaxConnPerRoute(16)
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(timeouts.connect().toMillis(), TimeUnit.MILLISECONDS)
                                .setSocketTimeout((int) timeouts.silence().toMillis(), TimeUnit.MILLISECONDS)
                                .build())
                        .build())
                .setConnectionReuseStrategy((request, response, context) -> false)
                .setUserAgent("steward/" + Version.current())
                .disableAutomaticRetries()
                .disableContentCompression()
                .disableRedirectHandling()
                .build();
    }

    HttpPost post(Request request, String queryId) {
        var parameters = new TreeMap<>(request.parameters());
        parameters.putAll(Map.of("query_id", queryId, "database", settings.database()));
        var post = new HttpPost(route.url() + "/?"
                + parameters.entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                        .collect(joining("&")));
        route.hostHeader().ifPresent(host -> post.setHeader("Host", host));
        if (settings.tls().login()) {
            post.setHeader("X-ClickHouse-User", settings.user());
            post.setHeader("X-ClickHouse-SSL-Certificate-Auth", "on");
        } else {
            post.setHeader(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString((settings.user() + ":"
                                                    + settings.password().reveal())
                                            .getBytes(UTF_8)));
        }
        return post;
    }

    /** An {@link IOException} is one of {@code out}; the server's faults are failures. */
    void download(HttpPost post, Request request, NativeRowCounter tally, OutputStream out, LongConsumer counted)
            throws IOException {
        Sql query = request.sql();
        post.setHeader("Accept-Encoding", "zstd");
        post.setEntity(new StringEntity(query.text(), UTF_8));
        ClassicHttpResponse reply = send(post, query);
        if (!request.mayBeAnsweredBy(header(reply, "X-ClickHouse-Server-Display-Name"))) {
            throw errors.otherServer();
        }
        var body = new Incoming(reply.getEntity().getContent());
        boolean framed = true;
        try {
            if (isCompressed(reply)) {
                try (var plain = new ZstdInputStreamNoFinalizer(new TeeInputStream(body, out))) {
                    tally.read(plain, counted);
                }
            } else {
                // A read-only user may not ask for compression, and a proxy may undo it.
                try (var packing =
                        new ZstdOutputStreamNoFinalizer(CloseShieldOutputStream.wrap(out), 1).setChecksum(true)) {
                    tally.read(new TeeInputStream(body, packing), counted);
                }
            }
        } catch (ZstdIOException cutShort) {
            framed = false;
        }
        // No rows are no bytes, and so is a reply that is cut off inside its headers.
        boolean delimited = tally.rows() > 0
                || reply.getEntity().isChunked()
                || reply.getEntity().getContentLength() >= 0;
        if (body.fault != null || !framed || !delimited || !tally.endsWithBlock()) {
            throw errorIn(tally.endsWithBlock() ? "" : tally.tail(), query)
                    .orElseGet(() -> errors.translate(
                            requireNonNullElse(body.fault, new EOFException("The rows ended early.")), query));
        }
    }

    /** Returns how many rows the server says that it wrote. */
    long upload(HttpPost post, Sql insert, NativeBytes rows) {
        post.setHeader("Content-Encoding", "zstd");
        post.setEntity(new EntityTemplate(-1, null, null, out -> {
            try {
                // In the body, as a frame of its own: a wide table's statement is too long for the URL of many proxies.
                out.write(Zstd.compress((insert.text() + "\n").getBytes(UTF_8)));
                rows.writeTo(out);
            } catch (UncheckedIOException broken) {
                throw requireNonNull(broken.getCause());
            } catch (RuntimeException fault) {
                // Otherwise the request would be ended properly, and pass for whole.
                post.cancel();
                throw fault;
            }
        }));
        ClassicHttpResponse reply = send(post, insert);
        errorIn(textOf(reply, insert), insert).ifPresent(Failure::raise);
        Matcher written = WRITTEN.matcher(header(reply, "X-ClickHouse-Summary"));
        if (!written.find()) {
            throw errors.notClickHouse("Its reply does not say how many rows were written.");
        }
        return Long.parseLong(written.group(1));
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
    }

    private ClassicHttpResponse send(HttpPost post, Sql statement) {
        ClassicHttpResponse reply;
        try {
            reply = client.executeOpen(null, post, null);
        } catch (IOException e) {
            throw errors.translate(e, statement);
        }
        String code = header(reply, "X-ClickHouse-Exception-Code");
        if (reply.getCode() != 200 || !code.isEmpty()) {
            throw errors.fromReply(
                    code.matches("\\d{1,4}") ? Integer.parseInt(code) : 0,
                    reply.getCode(),
                    textOf(reply, statement),
                    statement);
        }
        return reply;
    }

    private Optional<Failure> errorIn(String text, Sql statement) {
        Matcher error = ERROR.matcher(text);
        return error.matches()
                ? Optional.of(errors.fromReply(Integer.parseInt(error.group(2)), 200, error.group(1), statement))
                : Optional.empty();
    }

    private String textOf(ClassicHttpResponse reply, Sql statement) {
        try (InputStream raw = reply.getEntity() == null
                        ? InputStream.nullInputStream()
                        : reply.getEntity().getContent();
                InputStream plain =
                        isCompressed(reply) ? new ZstdInputStreamNoFinalizer(raw).setContinuous(true) : raw) {
            return new String(plain.readNBytes(LONGEST_ERROR), UTF_8);
        } catch (IOException e) {
            throw errors.translate(e, statement);
        }
    }

    private static boolean isCompressed(ClassicHttpResponse reply) {
        return header(reply, "Content-Encoding").equals("zstd");
    }

    private static String header(ClassicHttpResponse reply, String name) {
        return Optional.ofNullable(reply.getLastHeader(name))
                .map(Header::getValue)
                .orElse("");
    }

    /** Ends where the connection breaks, so that the error which the server sent last can still be read. */
    private static final class Incoming extends ProxyInputStream {
        @Nullable
        IOException fault;

        Incoming(InputStream body) {
            super(body);
        }

        @Override
        protected void handleIOException(IOException e) {
            fault = requireNonNullElse(fault, e);
        }

        /** Closing the body would read all that is left of it. */
        @Override
        public void close() {}
    }
}
