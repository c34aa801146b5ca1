package dev.steward.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.ClientConfigProperties;
import com.clickhouse.client.api.data_formats.RowBinaryWithNamesAndTypesFormatReader;
import com.clickhouse.client.api.data_formats.internal.BinaryStreamReader.DefaultByteBufferAllocator;
import com.clickhouse.client.api.query.QuerySettings;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** Sends statements, and has the ClickHouse driver decode their results. */
record StatementClient(Route route, ServerErrors errors, HttpEndpoint endpoint) {

    /** Strings keep their exact bytes. The zone has no effect, because {@link Row} reads times only as instants. */
    private static final QuerySettings DECODING = new QuerySettings()
            .setOption(ClientConfigProperties.BINARY_STRING_SUPPORT.getKey(), true)
            .setOption(ClientConfigProperties.USE_TIMEZONE.getKey(), TimeZone.getTimeZone(ZoneOffset.UTC));

    HttpPost post(Request request, String queryId) {
        // The server holds its reply until the query has ended, so no error can follow HTTP 200 in the body.
        HttpPost post = endpoint.post(request.with(Map.of("wait_end_of_query", "1")), queryId, request.timeout());
        post.setHeader("X-ClickHouse-Format", "RowBinaryWithNamesAndTypes");
        post.setEntity(new StringEntity(request.sql().text(), UTF_8));
        return post;
    }

    <T> List<T> send(HttpPost post, Request request, Function<Row, T> mapper) throws IOException {
        try (ClassicHttpResponse reply = endpoint.send(post, request.sql())) {
            if (Stream.of(reply.getHeaders())
                    .noneMatch(
                            header -> header.getName().toLowerCase(Locale.ROOT).startsWith("x-clickhouse"))) {
                throw errors.notClickHouse("The reply has none of ClickHouse's headers.");
            }
            route.markAnswered();
            endpoint.requireNode(request, reply);
            var reader = new RowBinaryWithNamesAndTypesFormatReader(
                    new BufferedInputStream(reply.getEntity().getContent()),
                    DECODING,
                    new DefaultByteBufferAllocator());
            // Even an empty result names its columns. Without them, the reply was cut off inside its headers.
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
}
