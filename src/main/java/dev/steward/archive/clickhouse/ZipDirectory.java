package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.files.MalformedFile;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The central directory of a zip, read as a stream. The zip libraries want a local file, or keep about a kilobyte for each
 * member, which is too much for a million members.
 */
final class ZipDirectory {
    private static final int END = 0x06054b50;
    private static final int END_LOCATOR_64 = 0x07064b50;
    private static final int END_64 = 0x06064b50;
    private static final int ENTRY = 0x02014b50;
    private static final int END_LENGTH = 22;
    private static final int LOCATOR_LENGTH = 20;
    private static final long IN_EXTRA_FIELD = 0xFFFFFFFFL;
    private static final int ZIP64_FIELD = 1;
    private static final int AES_FIELD = 0x9901;

    /**
     * One file of a zip.
     *
     * @param offset of its local header
     * @param aesStrength 0 unless it is encrypted with AES
     */
    record Member(long offset, long storedSize, long size, int crc, int method, boolean encrypted, byte aesStrength) {}

    private final Map<String, Member> members = new HashMap<>();
    /** Where each member starts, and the directory. Sorted. */
    private final long[] starts;

    ZipDirectory(StoredObject file) throws IOException {
        long size = file.size();
        // A server writes no comment, so the short tail nearly always has the record.
        ByteBuffer tail = tailOf(file, size, END_LENGTH + LOCATOR_LENGTH);
        if (endIn(tail) < LOCATOR_LENGTH) {
            tail = tailOf(file, size, END_LENGTH + LOCATOR_LENGTH + 0xFFFF);
        }
        int end = endIn(tail);
        if (end < 0) {
            throw new MalformedFile("is cut short, or is not a zip: it has no directory at its end");
        }
        long length = Integer.toUnsignedLong(tail.getInt(end + 12));
        long start = Integer.toUnsignedLong(tail.getInt(end + 16));
        if (end >= LOCATOR_LENGTH && tail.getInt(end - LOCATOR_LENGTH) == END_LOCATOR_64) {
            try (InputStream in = file.open(within(tail.getLong(end - LOCATOR_LENGTH + 8), size), 56)) {
                ByteBuffer end64 = next(in, 56);
                require(end64.getInt(0) == END_64);
                length = end64.getLong(40);
                start = end64.getLong(48);
            }
        }
        try (var in = new BufferedInputStream(file.open(within(start, size), within(length, size - start)), 1 << 16)) {
            for (long left = length; left > 0; ) {
                left -= readEntry(in, start);
            }
        } catch (IndexOutOfBoundsException | BufferUnderflowException e) {
            throw damaged();
        }
        starts = LongStream.concat(members.values().stream().mapToLong(Member::offset), LongStream.of(start))
                .sorted()
                .distinct()
                .toArray();
    }

    @Nullable
    Member find(String name) {
        return members.get(name);
    }

    /** The bytes from the member's local header to whatever follows the member. */
    long extentOf(Member member) {
        return starts[Arrays.binarySearch(starts, member.offset) + 1] - member.offset;
    }

    static ByteBuffer next(InputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the length of the entry. */
    private int readEntry(InputStream in, long directory) throws IOException {
        ByteBuffer head = next(in, 46);
        require(head.getInt(0) == ENTRY);
        ByteBuffer name = next(in, head.getChar(28));
        ByteBuffer extra = next(in, head.getChar(30));
        in.skipNBytes(head.getChar(32));
        int method = head.getChar(10);
        long storedSize = Integer.toUnsignedLong(head.getInt(20));
        long size = Integer.toUnsignedLong(head.getInt(24));
        long offset = Integer.toUnsignedLong(head.getInt(42));
        byte strength = 0;
        for (int at = 0; at + 4 <= extra.limit(); at += 4 + extra.getChar(at + 2)) {
            ByteBuffer field = extra.slice(at + 4, extra.getChar(at + 2)).order(ByteOrder.LITTLE_ENDIAN);
            if (extra.getChar(at) == ZIP64_FIELD) {
                size = size == IN_EXTRA_FIELD ? field.getLong() : size;
                storedSize = storedSize == IN_EXTRA_FIELD ? field.getLong() : storedSize;
                offset = offset == IN_EXTRA_FIELD ? field.getLong() : offset;
            } else if (extra.getChar(at) == AES_FIELD) {
                strength = field.get(4);
                method = field.getChar(5);
            }
        }
        members.putIfAbsent(
                Container.plainName(UTF_8.decode(name).toString()),
                new Member(
                        within(offset, directory - 1),
                        within(storedSize, directory),
                        within(size, Long.MAX_VALUE),
                        head.getInt(16),
                        method,
                        (head.get(8) & 1) != 0,
                        strength));
        return head.limit() + name.limit() + extra.limit() + head.getChar(32);
    }

    private static ByteBuffer tailOf(StoredObject file, long size, int most) throws IOException {
        int length = (int) Math.min(size, most);
        try (InputStream in = file.open(size - length, length)) {
            return next(in, length);
        }
    }

    /** Negative if the bytes have no end record. */
    private static int endIn(ByteBuffer tail) {
        int at = tail.limit() - END_LENGTH;
        while (at >= 0 && tail.getInt(at) != END) {
            at--;
        }
        return at;
    }

    private static long within(long value, long most) throws MalformedFile {
        require(value >= 0 && value <= most);
        return value;
    }

    private static void require(boolean sound) throws MalformedFile {
        if (!sound) {
            throw damaged();
        }
    }

    private static MalformedFile damaged() {
        return new MalformedFile("is a zip whose directory is damaged");
    }
}
