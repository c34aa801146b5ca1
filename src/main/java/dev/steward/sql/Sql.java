package dev.steward.sql;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is ready to send. The text that a plan shows is the text that runs.
 *
 * @param text goes to the server
 * @param publicText goes to the journal: the same, with every literal that might be a credential blanked
 */
public record Sql(String text, String publicText) {
    private static final String BLANK = "'…'";

    /**
     * Binds each {@code ?} of the template to a value: a string, a whole number, an {@link Instant}, a {@link UUID}, a
     * {@link TableName}, an {@link OnCluster}, another {@code Sql}, null, or a list of these, which is put in parentheses.
     */
    public static Sql of(String template, @Nullable Object... values) {
        var pieces = new ArrayList<Sql>();
        int next = 0;
        for (Token token : Tokenizer.tokenize(template)) {
            if (token.is("?") && next == values.length) {
                throw new IllegalArgumentException("Too few values for: " + template);
            }
            pieces.add(token.is("?") ? bind(values[next++]) : plain(token.text()));
        }
        if (next < values.length) {
            throw new IllegalArgumentException("Too many values for: " + template);
        }
        return concatenate("", pieces);
    }

    /** A database, column or other single name. */
    public static Sql name(String name) {
        return plain(Quote.name(name));
    }

    /** A list of columns, without parentheses. */
    public static Sql names(Collection<String> names) {
        return join(", ", names.stream().map(Sql::name).toList());
    }

    /** SQL that someone else wrote, such as a stored definition. Any of its strings may be a password. */
    public static Sql foreign(String text) {
        if (text.indexOf('\'') < 0 && text.indexOf('$') < 0) {
            return plain(text);
        }
        return new Sql(
                text,
                Tokenizer.tokenize(text).stream()
                        .map(token -> token.isString() ? BLANK : token.text())
                        .collect(joining()));
    }

    public static Sql join(String separator, Collection<?> values) {
        List<Sql> parts = values.stream().map(Sql::bind).toList();
        return concatenate(separator, parts);
    }

    /** Removes this statement's blanked strings, and what may be a login in an address, from a message of the server. */
    public String scrub(String serverMessage) {
        // A table or a dictionary that the statement only reads may have a login in its address.
        return withoutOwnStrings(serverMessage)
                .replaceAll("(://)[^/\\s'@:]*:[^/\\s']*@", "$1…@")
                .replaceAll("(\\bhttps?://[^\\s'?]*\\?)[^\\s']+", "$1…");
    }

    private String withoutOwnStrings(String message) {
        if (text.equals(publicText)) {
            return message;
        }
        // A syntax error quotes text that may begin or end in the middle of a string.
        String scrubbed =
                message.replaceFirst("(?s)(failed at position \\d+).*?( \\([A-Z_]+\\)( \\(version .*)?)?$", "$1$2");
        for (Token token : Tokenizer.tokenize(text)) {
            if (token.isString() && !publicText.contains(token.text())) {
                scrubbed = scrubbed.replace(token.text(), BLANK);
            }
        }
        return scrubbed;
    }

    @Override
    public String toString() {
        return publicText;
    }

    private static Sql bind(@Nullable Object value) {
        if (value == null) {
            return plain("NULL");
        } else if (value instanceof Sql sql) {
            return sql;
        } else if (value instanceof String || value instanceof UUID) {
            return plain(Quote.string(value.toString()));
        } else if (value instanceof Integer || value instanceof Long) {
            return plain(value.toString());
        } else if (value instanceof TableName name) {
            return plain(Quote.name(name.database()) + "." + Quote.name(name.table()));
        } else if (value instanceof OnCluster cluster) {
            return plain(cluster.isNone() ? "" : " ON CLUSTER " + Quote.name(cluster.name()));
        } else if (value instanceof Instant instant) {
            // The time is sent as an epoch number, so that no time zone affects it.
            return plain(
                    "fromUnixTimestamp64Micro(toInt64(" + ChronoUnit.MICROS.between(Instant.EPOCH, instant) + "))");
        } else if (value instanceof List<?> list) {
            return concatenate("", List.of(plain("("), join(", ", list), plain(")")));
        }
        throw new IllegalArgumentException("Cannot bind a " + value.getClass().getName());
    }

    private static Sql plain(String text) {
        return new Sql(text, text);
    }

    /** If nothing is blanked, both texts share one string, which halves the memory of a large statement. */
    private static Sql concatenate(String separator, List<Sql> parts) {
        var text = new StringJoiner(separator);
        boolean blanked = false;
        for (Sql part : parts) {
            text.add(part.text);
            blanked |= !part.text.equals(part.publicText);
        }
        return blanked
                ? new Sql(text.toString(), parts.stream().map(Sql::publicText).collect(joining(separator)))
                : plain(text.toString());
    }
}
