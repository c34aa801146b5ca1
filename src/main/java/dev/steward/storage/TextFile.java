package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a text file that a person has saved. It is UTF-8, unless a byte-order mark says UTF-16. Any line end becomes LF. */
public final class TextFile {
    private static final String ADVICE = "Save the file as UTF-8.";

    private TextFile() {}

    /** The file may be a pipe, whose size is known only after reading it. */
    public static String read(Path file, int maxBytes) {
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            byte[] bytes = Files.size(file) > maxBytes ? new byte[0] : in.readNBytes(maxBytes);
            if (in.read() >= 0) {
                throw new BadInput(
                        file + " is larger than the limit of " + Amounts.bytes(maxBytes) + ".",
                        "Check that this is the right file.");
            }
            Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
            return decode(bytes, charset, file).replace("\r\n", "\n").replace('\r', '\n');
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }

    private static String decode(byte[] bytes, Charset charset, Path file) {
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        CoderResult result = charset.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true);
        String text = decoded.flip().toString();
        if (text.indexOf('\0') >= 0) {
            throw new BadInput(
                    file + " has a zero byte at " + positionAfter(text.substring(0, text.indexOf('\0')))
                            + ". It is not a text file, or it is UTF-32, or UTF-16 without a byte-order mark.",
                    ADVICE);
        }
        if (result.isError()) {
            throw new BadInput(file + " is not " + charset + " at " + positionAfter(text) + ".", ADVICE);
        }
        return text;
    }

    private static String positionAfter(String text) {
        return "line " + (text.chars().filter(c -> c == '\n').count() + 1) + ", column "
                + (text.length() - text.lastIndexOf('\n'));
    }
}
