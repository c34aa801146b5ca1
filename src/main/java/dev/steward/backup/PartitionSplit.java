package dev.steward.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.rows.Partition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;

/**
 * Takes a {@code Native} result of several partitions apart, without decoding it. The server reads each block from one data part. The
 * query adds a column under a random name that numbers the partition, and each block is cut at that column and passed on without it.
 */
final class PartitionSplit {

    /** The result is held in memory. */
    private static final int MOST_BYTES = 32 << 20;

    private static final String TYPE = "\5UInt8";

    private final List<String> partitions;
    private final String column = "_partition_" + UUID.randomUUID().toString().replace("-", "");

    /** The rows of one partition, as the server would have sent them alone. */
    static final class Share {
        /** Views of the result, so that it is held only once. */
        private final List<ByteBuffer> spans = new ArrayList<>();

        private long rows;

        /** Compresses them, and returns how many they are. */
        long writeTo(OutputStream out, Job job) throws IOException {
            try (var packing =
                    new ZstdOutputStreamNoFinalizer(CloseShieldOutputStream.wrap(out), 1).setChecksum(true)) {
                for (ByteBuffer span : spans) {
                    packing.write(span.array(), span.arrayOffset() + span.position(), span.remaining());
                }
            }
            job.advance(rows);
            return rows;
        }
    }

    /** Takes the IDs of at most 255 partitions. */
    PartitionSplit(List<String> partitions) {
        this.partitions = partitions;
    }

    /** By partition ID. Empty if the result is too large, or cannot be taken apart, so that the partitions must be read one by one. */
    Map<String, Share> read(TableName table, List<String> columns, Session session) {
        Sql from = Sql.of(
                "(SELECT ?, CAST(indexOf([?], _partition_id), 'UInt8') AS ? FROM ??)",
                Sql.names(columns),
                Sql.join(", ", partitions),
                Sql.name(column),
                table,
                Partition.filterOf(partitions));
        var numbered = new ArrayList<>(columns);
        numbered.add(column);
        var packed = new ByteArrayOutputStream();
        IOConsumer<ThresholdingOutputStream> stop = full -> {
            throw new IOException("The result is too large.");
        };
        try (var limited = new ThresholdingOutputStream(MOST_BYTES, stop, any -> packed)) {
            long rows = session.copyOut(
                    numbered, from, limited, counted -> session.job().advance(0));
            session.job().advance(0, packed.size());
            try (var plain = new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(packed.toByteArray()))) {
                Map<String, Share> shares = split(plain.readNBytes(MOST_BYTES));
                return shares.values().stream().mapToLong(share -> share.rows).sum() == rows ? shares : Map.of();
            }
        } catch (IOException | BufferUnderflowException tooLarge) {
            return Map.of();
        }
    }

    /** A block is its numbers of columns and of rows, and then the columns. The last one is the marker that ends each block of a piece. */
    private Map<String, Share> split(byte[] plain) {
        String text = new String(plain, ISO_8859_1);
        String header = (char) column.length() + column + TYPE;
        var shares = new HashMap<String, Share>();
        for (ByteBuffer in = ByteBuffer.wrap(plain); in.hasRemaining(); ) {
            int columns = numberIn(in);
            int start = in.position();
            int rows = numberIn(in);
            int cut = text.indexOf(header, in.position());
            int numbers = cut + header.length();
            int marker = numbers + rows;
            if (cut < 0 || marker >= plain.length) {
                return Map.of();
            }
            int end = marker + 1 + plain[marker] + TYPE.length() + rows;
            if (end > plain.length || IntStream.range(numbers, marker).anyMatch(at -> plain[at] != plain[numbers])) {
                return Map.of();
            }
            if (rows > 0) {
                Share share = shares.computeIfAbsent(
                        partitions.get(Byte.toUnsignedInt(plain[numbers]) - 1), first -> new Share());
                share.spans.add(ByteBuffer.wrap(bytesOf(columns - 1)));
                share.spans.add(ByteBuffer.wrap(plain, start, cut - start));
                share.spans.add(ByteBuffer.wrap(plain, marker, end - marker));
                share.rows += rows;
            }
            in.position(end);
        }
        return shares;
    }

    /** A number has seven bits in each byte, the lowest first. */
    private static int numberIn(ByteBuffer in) {
        byte next = in.get();
        return next >= 0 ? next : (next & 0x7F) | (numberIn(in) << 7);
    }

    private static byte[] bytesOf(int number) {
        var out = new ByteArrayOutputStream();
        int rest = number;
        for (; rest > 0x7F; rest >>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
        return out.toByteArray();
    }
}
