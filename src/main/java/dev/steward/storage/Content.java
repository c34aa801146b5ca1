package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/** Bytes that are produced while they are stored. */
@FunctionalInterface
public interface Content {
    /** Must leave the stream open. */
    void writeTo(OutputStream out) throws IOException;

    static Content of(String text) {
        return out -> out.write(text.getBytes(UTF_8));
    }
}
