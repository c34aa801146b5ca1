package dev.steward.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Lines for a spreadsheet. */
public final class Csv {
    private static final Pattern FORMULA = Pattern.compile("(?s)\\s*[=+@-].*|[\t\r].*");
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

    private Csv() {}

    /** A value that would be taken for a formula gets an apostrophe, which keeps it text. */
    public static String line(List<String> values, char separator) {
        return values.stream()
                .map(value -> FORMULA.matcher(value).matches()
                                && !NUMBER.matcher(value).matches()
                        ? "'" + value
                        : value)
                .map(value -> needsQuotes(value, separator) ? '"' + value.replace("\"", "\"\"") + '"' : value)
                .collect(joining(String.valueOf(separator), "", "\r\n"));
    }

    /** In many countries a spreadsheet splits at semicolons, and a formula could begin after one. */
    private static boolean needsQuotes(String value, char separator) {
        return value.chars().anyMatch(c -> c == separator || "\";\t\r\n".indexOf(c) >= 0);
    }
}
