package dev.steward.sql;

import dev.steward.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Cuts SQL into tokens. It accepts any text and loses nothing: the tokens, joined, are the text. */
public final class Tokenizer {
    private final String sql;
    private int position;

    private Tokenizer(String sql) {
        this.sql = sql;
    }

    public static List<Token> tokenize(String sql) {
        var tokenizer = new Tokenizer(sql);
        var tokens = new ArrayList<Token>();
        while (tokenizer.position < sql.length()) {
            int start = tokenizer.position;
            Kind kind = tokenizer.scan();
            tokens.add(new Token(kind, sql.substring(start, tokenizer.position)));
        }
        return tokens;
    }

    /** The tokens without spaces and comments. */
    public static List<Token> significant(String sql) {
        return tokenize(sql).stream().filter(Token::isSignificant).toList();
    }

    /** The value of a text that is one name or one string. */
    public static String valueOf(String sql) {
        return significant(sql).get(0).value();
    }

    private Kind scan() {
        char first = sql.charAt(position);
        if (Character.isWhitespace(first)) {
            return skipWhile(Character::isWhitespace, Kind.SPACE);
        }
        if (Character.isLetter(first) && isWordPart(first)) {
            return skipWhile(Tokenizer::isWordPart, Kind.WORD);
        }
        if (at("--") || at("//") || at("# ") || at("#!")) {
            return skipWhile(c -> c != '\n', Kind.COMMENT);
        }
        if (at("/*")) {
            return blockComment();
        }
        if (first == '\'') {
            return quoted(first, Kind.STRING);
        }
        if (first == '`' || first == '"') {
            return quoted(first, Kind.QUOTED_NAME);
        }
        if (first == '$' && skipHeredoc()) {
            return Kind.STRING;
        }
        if (isWordPart(first)) {
            return skipWhile(Tokenizer::isWordPart, Character.isDigit(first) ? Kind.NUMBER : Kind.WORD);
        }
        position += Character.charCount(sql.codePointAt(position));
        return Kind.SYMBOL;
    }

    private Kind quoted(char quote, Kind kind) {
        position++;
        while (position < sql.length()) {
            char c = sql.charAt(position++);
            if (c == '\\' || (c == quote && at(String.valueOf(quote)))) {
                position++;
            } else if (c == quote) {
                return kind;
            }
        }
        position = sql.length();
        return Kind.UNCLOSED;
    }

    /** Block comments nest in ClickHouse. */
    private Kind blockComment() {
        int depth = 0;
        while (position < sql.length()) {
            int change = at("/*") ? 1 : at("*/") ? -1 : 0;
            position += change == 0 ? 1 : 2;
            depth += change;
            if (depth == 0) {
                return Kind.COMMENT;
            }
        }
        return Kind.UNCLOSED;
    }

    private boolean skipHeredoc() {
        int tagEnd = position + 1;
        while (tagEnd < sql.length() && sql.charAt(tagEnd) != '$' && isWordPart(sql.charAt(tagEnd))) {
            tagEnd++;
        }
        if (!sql.startsWith("$", tagEnd)) {
            return false;
        }
        String tag = sql.substring(position, tagEnd + 1);
        int closing = sql.indexOf(tag, tagEnd + 1);
        if (closing >= 0) {
            position = closing + tag.length();
        }
        return closing >= 0;
    }

    private Kind skipWhile(IntPredicate belongs, Kind kind) {
        while (position < sql.length() && belongs.test(sql.charAt(position))) {
            position++;
        }
        return kind;
    }

    private boolean at(String prefix) {
        return sql.startsWith(prefix, position);
    }

    private static boolean isWordPart(int c) {
        return c == '_' || c == '$' || (c < 128 && Character.isLetterOrDigit(c));
    }
}
