package dev.steward.extract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.steward.text.Amounts;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.regex.Pattern;

/** Finds where the blocks of a piece end: in the run of zeros after the name that {@code Session.copyOut} gives its last column. */
final class NativeBlocks {
    private static final Pattern END = Pattern.compile("(?s)5_end_[JQXZjqxz]{48}\5UInt8");
    private static final int END_LENGTH = 60;

    private NativeBlocks() {}

    /** Copies whole blocks until they have so many rows, or the piece ends. Returns how many rows they have. */
    static long copy(InputStream plain, OutputStream out, long wanted, long largestBlock) throws IOException {
        var in = new PushbackInputStream(new BufferedInputStream(plain));
        var copy = new BufferedOutputStream(out);
        long rows = 0;
        for (int next = in.read(); next >= 0 && rows < wanted; ) {
            in.unread(next);
            copyUpToItsZeros(in, copy, largestBlock);
            for (next = in.read(); next == 0; next = in.read()) {
                copy.write(0);
                rows++;
            }
        }
        copy.flush();
        return rows;
    }

    private static void copyUpToItsZeros(InputStream in, OutputStream out, long largest) throws IOException {
        var recent = new byte[END_LENGTH];
        for (long size = 0; !isEnd(recent, size); size++) {
            int next = in.read();
            if (next < 0 || size > largest) {
                throw new IOException("A block has no end within " + Amounts.bytes(size) + ".");
            }
            recent[(int) (size % END_LENGTH)] = (byte) next;
            out.write(next);
        }
    }

    private static boolean isEnd(byte[] ring, long size) {
        int start = (int) (size % END_LENGTH);
        return ring[start] == '5'
                && ring[(start + 1) % END_LENGTH] == '_'
                && END.matcher(new String(ring, start, END_LENGTH - start, ISO_8859_1)
                                + new String(ring, 0, start, ISO_8859_1))
                        .matches();
    }
}
