package dev.steward.text;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Counts and sizes with their units. */
public final class Amounts {
    private static final List<String> BYTE_UNITS = List.of("kB", "MB", "GB", "TB", "PB");

    private static final int NAMED = 5;

    private Amounts() {}

    public static String number(long value) {
        // String.format is too slow for a list of 100,000 rows.
        var digits = new StringBuilder(Long.toString(value));
        for (int at = digits.length() - 3; at > (value < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** "a, b, c and 12 more" */
    public static String some(List<?> names) {
        String first = names.stream().limit(NAMED).map(Object::toString).collect(joining(", "));
        return names.size() > NAMED ? first + " and " + number(names.size() - NAMED) + " more" : first;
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
        long tenths = Math.round(value * 10);
        return (tenths < 100 ? tenths / 10 + "." + tenths % 10 : String.valueOf(Math.round(value))) + " "
                + BYTE_UNITS.get(unit);
    }
}
