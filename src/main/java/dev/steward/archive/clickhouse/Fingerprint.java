package dev.steward.archive.clickhouse;

import java.util.HexFormat;

/** A file's size and checksum. An increment finds a file in its base by these, because the table may have been renamed. */
record Fingerprint(long size, long high, long low) {
    static final Fingerprint EMPTY = new Fingerprint(0, 0, 0);

    /** The checksum has 32 hex digits. */
    static Fingerprint of(long size, String checksum) {
        return size == 0
                ? EMPTY
                : new Fingerprint(
                        size,
                        HexFormat.fromHexDigitsToLong(checksum, 0, 16),
                        HexFormat.fromHexDigitsToLong(checksum, 16, 32));
    }
}
