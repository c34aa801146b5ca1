package dev.steward.archive.chbackup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** What a file holds. Its first bytes show that, and they are the only way to tell whether the file is encrypted. */
enum ContentType {
    JSON,
    TAR,
    SQL,
    /** A piece or a file of a part, which may hold any bytes or none. */
    BYTES;

    static final int SIGNATURE_LENGTH = 262;
    private static final int TEXT_SIGNATURE_LENGTH = 24;

    int bytesToRecognize() {
        return this == TAR ? SIGNATURE_LENGTH : TEXT_SIGNATURE_LENGTH;
    }

    boolean matches(byte[] start) {
        String text = new String(start, 0, Math.min(start.length, SIGNATURE_LENGTH), ISO_8859_1);
        return switch (this) {
            case JSON ->
                text.stripLeading().startsWith("{")
                        && text.chars().limit(TEXT_SIGNATURE_LENGTH).allMatch(ContentType::isText);
            case BYTES -> true;
            case TAR -> text.startsWith("ustar", 257);
            case SQL -> text.matches("(?is)\\s*(ATTACH|CREATE).*");
        };
    }

    private static boolean isText(int c) {
        return (c >= ' ' && c < 0x7F) || c == '\n' || c == '\r' || c == '\t';
    }
}
