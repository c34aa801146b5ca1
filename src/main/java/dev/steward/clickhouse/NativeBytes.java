package dev.steward.clickhouse;

import java.io.IOException;
import java.io.OutputStream;

/** Rows as zstd-compressed {@code Native}, produced while they are sent. */
@FunctionalInterface
public interface NativeBytes {
    /** Must leave the stream open. */
    void writeTo(OutputStream out) throws IOException;
}
