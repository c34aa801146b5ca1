package dev.steward.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;

/** Lines for a spreadsheet. No value can become a formula there. */
public final class Csv {
    private static final Pattern FORMULA = Pattern.compile("(?s)\\s*[=+@-].*|[\t\r].*");
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

    private Csv() {}

    /** A value that would be taken for a formula gets an apostrophe, which keeps it text. */
    public static String line(List<String> values, char separator) {
        CSVFormat usual = CSVFormat.RFC4180.builder().setDelimiter(separator).get();
        CSVFormat quoted = usual.builder().setQuoteMode(QuoteMode.ALL).get();
        var line = new StringBuilder();
        try {
            for (String value : values) {
                boolean formula = FORMULA.matcher(value).matches()
                        && !NUMBER.matcher(value).matches();
                // Many spreadsheets also split at semicolons or tabs, and a formula could begin after one.
                CSVFormat format = value.contains(";") || value.contains("\t") ? quoted : usual;
                format.print(formula ? "'" + value : value, line, line.isEmpty());
            }
            usual.println(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toString();
    }
}
