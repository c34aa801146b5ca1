package dev.steward.sql;

import dev.steward.failure.BadInput;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The full name of a table, view or dictionary. */
public record TableName(String database, String table) implements Comparable<TableName> {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Comparator<TableName> ORDER =
            Comparator.comparing(TableName::database).thenComparing(TableName::table);

    /** Reads {@code database.table}, where a part that is not a plain identifier stands in backticks. */
    public static TableName parse(String text) {
        return tryParse(text)
                .orElseThrow(
                        () -> new BadInput(
                                "\"" + text + "\" is not a table name.",
                                "Write database.table, with backticks around a part that is not a plain identifier: shop.`order-lines`."));
    }

    public static Optional<TableName> tryParse(String text) {
        List<Token> tokens = Tokenizer.tokenize(text.strip());
        return tokens.size() == 3 ? at(tokens, 0) : Optional.empty();
    }

    /** The name that starts at {@code index} of significant tokens, if a two-part name does. */
    public static Optional<TableName> at(List<Token> tokens, int index) {
        if (index + 2 < tokens.size()
                && tokens.get(index).isName()
                && tokens.get(index + 1).is(".")
                && tokens.get(index + 2).isName()) {
            return Optional.of(new TableName(
                    tokens.get(index).value(), tokens.get(index + 2).value()));
        }
        return Optional.empty();
    }

    @Override
    public int compareTo(TableName other) {
        return ORDER.compare(this, other);
    }

    /** How the column {@code tables} of the query log spells it. */
    public String inQueryLog() {
        return Quote.nameIfNeeded(database) + "." + Quote.nameIfNeeded(table);
    }

    /** The form that people read, and that {@link #parse} takes. */
    @Override
    public String toString() {
        return readable(database) + "." + readable(table);
    }

    /** Formats one part of a name, in backticks unless it is a plain identifier. */
    public static String readable(String part) {
        return PLAIN.matcher(part).matches() ? part : Quote.name(part);
    }
}
