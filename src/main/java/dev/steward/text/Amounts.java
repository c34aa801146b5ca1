package dev.steward.text;

import java.util.List;
import java.util.Locale;

/** Counts and sizes with their units. */
public final class Amounts {
    private static final List<String> BYTE_UNITS = List.of("kB", "MB", "GB", "TB", "PB");

    private Amounts() {}

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** "1 table", "1,200 tables". The noun must form its plural with an s. */
    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** In decimal units: "512 B", "1.5 kB", "212 MB". */
    public static String bytes(long bytes) {
        if (bytes < 1000) {
            return bytes + " B";
        }
        double value = bytes / 1000.0;
        int unit = 0;
        while (value >= 999.5 && unit < BYTE_UNITS.size() - 1) {
            value /= 1000;
            unit++;
        }
        return String.format(Locale.ROOT, value < 9.95 ? "%.1f %s" : "%.0f %s", value, BYTE_UNITS.get(unit));
    }
}
