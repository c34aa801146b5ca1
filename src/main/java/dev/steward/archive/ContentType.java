package dev.steward.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** What an object holds. Each is known by its first bytes, which is the only way to tell whether it is encrypted. */
enum ContentType {
    JSON,
    TAR,
    SQL,
    /** A file of a part, which may hold anything or nothing. */
    BYTES;

    static final int TELLING_BYTES = 262;

    boolean begins(byte[] start) {
        String text = new String(start, 0, Math.min(start.length, TELLING_BYTES), ISO_8859_1);
        return switch (this) {
            case JSON ->
                text.stripLeading().startsWith("{") && text.chars().limit(24).allMatch(ContentType::isText);
            case BYTES -> true;
            case TAR -> text.startsWith("ustar", 257);
            case SQL -> text.matches("(?is)\\s*(ATTACH|CREATE).*");
        };
    }

    static boolean isText(int c) {
        return (c >= ' ' && c < 0x7F) || c == '\n' || c == '\r' || c == '\t';
    }
}
