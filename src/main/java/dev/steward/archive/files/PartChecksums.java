package dev.steward.archive.files;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/** Reads {@code checksums.txt}, in which the server lists the files of a part.  */
public final class PartChecksums {
    public static final String FILE = "checksums.txt";
    public static final int LARGEST = 64 << 20;
    private static final byte[] HEADING = "checksums format version: 4\n".getBytes(US_ASCII);

    /** The hash is spelled as {@link ChainedCityHash} spells it. */
    public record Checksum(long size, String hash) {}

    private PartChecksums() {}

    /** By the name of the file. Empty if the bytes are not such a list. */
    public static Optional<Map<String, Checksum>> parse(byte[] file) {
        if (!Arrays.equals(Arrays.copyOf(file, HEADING.length), HEADING)) {
            return Optional.empty();
        }
        try {
            var plain = new ByteArrayOutputStream();
            CompressedBlocks.decompress(
                    new ByteArrayInputStream(file, HEADING.length, file.length - HEADING.length), plain, LARGEST);
            ByteBuffer list = ByteBuffer.wrap(plain.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
            var checksums = new HashMap<String, Checksum>();
            for (long count = number(list); count > 0; count--) {
                String name = new String(take(list, number(list)), UTF_8);
                checksums.put(name, new Checksum(number(list), hash(list)));
                if (list.get() != 0) {
                    // The size and the hash of the file's uncompressed content.
                    number(list);
                    hash(list);
                }
            }
            return list.hasRemaining() || checksums.isEmpty() ? Optional.empty() : Optional.of(checksums);
        } catch (IOException | BufferUnderflowException malformed) {
            return Optional.empty();
        }
    }

    /** Seven bits in each byte, the lowest first. */
    private static long number(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    private static String hash(ByteBuffer in) {
        long low = in.getLong();
        return HexFormat.of().toHexDigits(in.getLong()) + HexFormat.of().toHexDigits(low);
    }

    private static byte[] take(ByteBuffer in, long count) throws EOFException {
        if (count < 0 || count > in.remaining()) {
            throw new EOFException();
        }
        byte[] bytes = new byte[(int) count];
        in.get(bytes);
        return bytes;
    }
}
