package dev.steward.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Durations and instants. */
public final class Times {

    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Times() {}

    /** The size of a duration in at most two units: "45 s", "2 min 5 s", "3 h 20 min", "12 d". */
    public static String span(Duration duration) {
        Duration size = duration.abs();
        if (size.toMinutes() < 1) {
            return size.toSeconds() + " s";
        }
        if (size.toHours() < 1) {
            return withRest(size.toMinutes(), "min", size.toSecondsPart(), "s");
        }
        if (size.toDays() < 1) {
            return withRest(size.toHours(), "h", size.toMinutesPart(), "min");
        }
        return withRest(size.toDays(), "d", size.toHoursPart(), "h");
    }

    /** "just now", "5 min ago", "in 2 h". */
    public static String relative(Instant then, Instant now) {
        Duration age = Duration.between(then, now);
        Duration size = age.abs();
        if (size.toMinutes() < 1) {
            return "just now";
        }
        ChronoUnit unit =
                size.toDays() > 0 ? ChronoUnit.DAYS : size.toHours() > 0 ? ChronoUnit.HOURS : ChronoUnit.MINUTES;
        String rounded = span(size.truncatedTo(unit));
        return age.isNegative() ? "in " + rounded : rounded + " ago";
    }

    /** In UTC, so that it can be compared with server logs and read by colleagues elsewhere. */
    public static String exact(Instant instant) {
        // A DateTimeFormatter is too slow for a list of 100,000 rows.
        LocalDateTime time = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 0, ZoneOffset.UTC);
        byte[] text = "0000-00-00 00:00:00 UTC".getBytes(ISO_8859_1);
        int year = time.getYear();
        putTwoDigits(text, 0, year / 100);
        putTwoDigits(text, 2, year % 100);
        putTwoDigits(text, 5, time.getMonthValue());
        putTwoDigits(text, 8, time.getDayOfMonth());
        putTwoDigits(text, 11, time.getHour());
        putTwoDigits(text, 14, time.getMinute());
        putTwoDigits(text, 17, time.getSecond());
        String written = new String(text, ISO_8859_1);
        return year >= 0 && year <= 9999 ? written : year + written.substring(4);
    }

    /** A timestamp for use in a name, in the form that ch-backup uses. */
    public static String stamp(Instant instant) {
        return STAMP.format(instant);
    }

    private static String withRest(long whole, String unit, int rest, String restUnit) {
        return whole + " " + unit + (rest == 0 || whole >= 10 ? "" : " " + rest + " " + restUnit);
    }

    private static void putTwoDigits(byte[] text, int at, int number) {
        text[at] = (byte) ('0' + number / 10);
        text[at + 1] = (byte) ('0' + number % 10);
    }
}
