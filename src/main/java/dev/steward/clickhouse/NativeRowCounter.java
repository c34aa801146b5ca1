package dev.steward.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steward.sql.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;

/**
 * Counts the rows of a {@code Native} stream without decoding it. The query adds a last column of zero bytes under a random
 * name, so each zero is one row. A complete stream ends with these zeros; a stream that ends with an error message does not.
 */
final class NativeRowCounter {
    /** Letters that are rare in data let the search take long strides. */
    private static final String LETTERS = "JQXZjqxz";

    private static final int KEPT_TAIL = 1 << 14;

    private final String column;
    private final byte[] header;
    private final int[] strides = new int[256];
    private final byte[] buffer = new byte[KEPT_TAIL + (1 << 18)];
    private int filled;
    private int position;
    private boolean inZeros;
    private long rows;

    NativeRowCounter() {
        column = "_end_"
                + ThreadLocalRandom.current()
                        .ints(48, 0, LETTERS.length())
                        .mapToObj(at -> LETTERS.substring(at, at + 1))
                        .collect(joining());
        header = ((char) column.length() + column + "\5UInt8").getBytes(UTF_8);
        Arrays.fill(strides, header.length);
        for (int at = 0; at < header.length - 1; at++) {
            strides[header[at]] = header.length - 1 - at;
        }
    }

    /** The extra column. It must be the last one in the query. */
    Sql marker() {
        return Sql.of("toUInt8(0) AS ?", Sql.name(column));
    }

    /** Reads to the end, and reports the rows as they pass. */
    void read(InputStream plain, LongConsumer counted) throws IOException {
        for (int count; (count = plain.read(buffer, filled, buffer.length - filled)) >= 0; ) {
            long before = rows;
            filled += count;
            scan();
            counted.accept(rows - before);
            int dropped = Math.max(0, filled - KEPT_TAIL);
            System.arraycopy(buffer, dropped, buffer, 0, filled - dropped);
            filled -= dropped;
            position -= dropped;
        }
    }

    long rows() {
        return rows;
    }

    boolean endsWithBlock() {
        return filled == 0 || inZeros;
    }

    /** The last bytes, where a server puts its error. */
    String tail() {
        return new String(buffer, 0, filled, UTF_8);
    }

    /** A block begins with its number of columns, which is never zero. */
    private void scan() {
        while (inZeros || findHeader()) {
            int start = position;
            while (position < filled && buffer[position] == 0) {
                position++;
            }
            rows += position - start;
            inZeros = position == filled;
            if (inZeros) {
                return;
            }
        }
    }

    /** Horspool's search. */
    private boolean findHeader() {
        int last = header.length - 1;
        int at = position;
        while (at + last < filled) {
            byte probe = buffer[at + last];
            if (probe == header[last] && Arrays.equals(buffer, at, at + last, header, 0, last)) {
                position = at + header.length;
                return true;
            }
            at += strides[Byte.toUnsignedInt(probe)];
        }
        position = at;
        return false;
    }
}
