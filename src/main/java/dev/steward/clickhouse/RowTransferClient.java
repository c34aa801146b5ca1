package dev.steward.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.steward.failure.Failure;
import dev.steward.sql.Sql;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.jspecify.annotations.Nullable;

/** Moves rows to and from a server as compressed bytes, without decoding them. */
record RowTransferClient(Route route, ServerErrors errors, HttpEndpoint endpoint) {
    private static final Pattern ERROR =
            Pattern.compile("(?s).*(Code: (\\d{1,4})\\. [\\w:]*Exception.*?)(\\s+\\d+ \\w+\\s+__exception__)?\\s*");
    private static final Pattern WRITTEN = Pattern.compile("\"written_rows\":\"(\\d{1,18})\"");

    HttpPost post(Request request, String queryId) {
        return endpoint.post(request, queryId, route.timeouts().silence());
    }

    /** An {@link IOException} comes only from {@code out}. Errors of the server are thrown as failures. */
    void download(HttpPost post, Request request, NativeRowCounter counter, OutputStream out, LongConsumer counted)
            throws IOException {
        Sql query = request.sql();
        post.setHeader("Accept-Encoding", "zstd");
        post.setEntity(new StringEntity(query.text(), UTF_8));
        ClassicHttpResponse reply = endpoint.send(post, query);
        endpoint.requireNode(request, reply);
        var body = new Incoming(reply.getEntity().getContent());
        boolean framed = true;
        try {
            if (HttpEndpoint.isCompressed(reply)) {
                try (var plain = new ZstdInputStreamNoFinalizer(new TeeInputStream(body, out))) {
                    counter.read(plain, counted);
                }
            } else {
                // A read-only user may not ask for compression, and a proxy may undo it.
                try (var packing =
                        new ZstdOutputStreamNoFinalizer(CloseShieldOutputStream.wrap(out), 1).setChecksum(true)) {
                    counter.read(new TeeInputStream(body, packing), counted);
                }
            }
        } catch (ZstdIOException cutShort) {
            framed = false;
        }
        // An empty result has no bytes, and neither has a reply that was cut off inside its headers.
        boolean delimited = counter.rows() > 0
                || reply.getEntity().isChunked()
                || reply.getEntity().getContentLength() >= 0;
        if (body.fault != null || !framed || !delimited || !counter.endsWithBlock()) {
            throw errorIn(counter.endsWithBlock() ? "" : counter.tail(), query)
                    .orElseGet(() -> errors.translate(
                            requireNonNullElse(body.fault, new EOFException("The rows ended early.")), query));
        }
    }

    /** Returns how many rows the server says that it wrote. */
    long upload(HttpPost post, Sql insert, NativeBytes rows) {
        post.setHeader("Content-Encoding", "zstd");
        post.setEntity(new EntityTemplate(-1, null, null, out -> {
            try {
                // The statement goes in the body: for a wide table, many proxies would refuse so long a URL.
                out.write(Zstd.compress((insert.text() + "\n").getBytes(UTF_8)));
                rows.writeTo(out);
            } catch (UncheckedIOException broken) {
                throw requireNonNull(broken.getCause());
            } catch (RuntimeException fault) {
                // Otherwise the request would end normally, and the server would take it for complete.
                post.cancel();
                throw fault;
            }
        }));
        ClassicHttpResponse reply = endpoint.send(post, insert);
        errorIn(endpoint.textOf(reply, insert), insert).ifPresent(Failure::raise);
        Matcher written = WRITTEN.matcher(HttpEndpoint.header(reply, "X-ClickHouse-Summary"));
        if (!written.find()) {
            throw errors.notClickHouse("The reply does not say how many rows were written.");
        }
        return Long.parseLong(written.group(1));
    }

    private Optional<Failure> errorIn(String text, Sql statement) {
        Matcher error = ERROR.matcher(text);
        return error.matches()
                ? Optional.of(errors.fromReply(Integer.parseInt(error.group(2)), 200, error.group(1), statement))
                : Optional.empty();
    }

    /** Treats a broken connection as the end of the stream, so that the server's last error message can still be read. */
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
