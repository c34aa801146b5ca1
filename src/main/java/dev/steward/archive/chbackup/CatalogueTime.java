package dev.steward.archive.chbackup;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes the times in a catalogue. Each catalogue names its own strftime pattern. */
final class CatalogueTime {
    static final String DEFAULT_FORMAT = "%Y-%m-%d %H:%M:%S.%f %z";

    private static final Map<Character, String> PATTERNS = Map.of(
            'Y', "uuuu", 'm', "MM", 'd', "dd", 'H', "HH", 'M', "mm", 'S', "ss", 'f', "SSSSSS", 'z', "[xx]", 'Z', "[z]");

    private CatalogueTime() {}

    static @Nullable String write(@Nullable Instant time) {
        return time == null ? null : formatter(DEFAULT_FORMAT).format(time);
    }

    /** Null if it cannot be read: a backup is worth listing without its time. */
    static @Nullable Instant read(String text, String format) {
        try {
            return formatter(format).parse(text, Instant::from);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static DateTimeFormatter formatter(String strftime) {
        var builder = new DateTimeFormatterBuilder();
        for (int i = 0; i < strftime.length(); i++) {
            String pattern = strftime.charAt(i) == '%' && i + 1 < strftime.length()
                    ? PATTERNS.get(strftime.charAt(i + 1))
                    : null;
            if (pattern == null) {
                builder.appendLiteral(strftime.charAt(i));
            } else {
                builder.appendPattern(pattern);
                i++;
            }
        }
        // An offset in the text outranks this zone.
        return builder.toFormatter(Locale.ROOT).withZone(ZoneOffset.UTC);
    }
}
