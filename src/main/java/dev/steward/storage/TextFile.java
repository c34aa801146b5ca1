package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a text file as people save them: UTF-8 or UTF-16, with or without a byte-order mark, with any line ends. */
public final class TextFile {
    private TextFile() {}

    /** Pipes work too, so the size is not asked for beforehand unless the file has one. */
    public static String read(Path file, int largest) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = Files.size(file) > largest ? new byte[0] : in.readNBytes(largest);
            if (in.read() >= 0) {
                throw new BadInput(
                        file + " is larger than the limit of " + Amounts.bytes(largest) + ".",
                        "Check that this is the right file.");
            }
            return decode(bytes, file).replace("\r\n", "\n").replace('\r', '\n');
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }

    private static String decode(byte[] bytes, Path file) {
        Charset charset = charsetOf(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean broken = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), decoded, true)
                .isError();
        String text = decoded.flip().toString();
        if (broken) {
            throw new BadInput(
                    file + " is not " + charset + " at line "
                            + (text.chars().filter(c -> c == '\n').count() + 1) + ", column "
                            + (text.length() - text.lastIndexOf('\n')) + ".",
                    "Save it as UTF-8. Guessing its encoding could change a value.");
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Without a mark, UTF-16 shows by the zero byte of the first character. */
    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return UTF_8;
        }
        if (bytes[0] == 0 || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF)) {
            return UTF_16BE;
        }
        return bytes[1] == 0 || (bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE) ? UTF_16LE : UTF_8;
    }
}
