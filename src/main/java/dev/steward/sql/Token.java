package dev.steward.sql;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A piece of SQL text, exactly as it was written. */
public record Token(Kind kind, String text) {
    public enum Kind {
        /** A keyword or a bare name. */
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL,
        SPACE,
        COMMENT,
        /** A quote or comment that is never closed; it runs to the end of the text. */
        UNCLOSED
    }

    /** Whether this is the given keyword, in any case, or the given symbol. */
    public boolean is(String keywordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(keywordOrSymbol);
    }

    public boolean isAny(String... keywordsOrSymbols) {
        return Stream.of(keywordsOrSymbols).anyMatch(this::is);
    }

    /** 1 for an opening bracket, -1 for a closing one, and otherwise 0. */
    public int nesting() {
        return is("(") || is("[") ? 1 : is(")") || is("]") ? -1 : 0;
    }

    /** Whether the tokens from {@code index} on are these keywords or symbols. */
    public static boolean spell(List<Token> tokens, int index, String... keywords) {
        return index + keywords.length <= tokens.size()
                && IntStream.range(0, keywords.length)
                        .allMatch(i -> tokens.get(index + i).is(keywords[i]));
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    public boolean isString() {
        return kind == Kind.STRING;
    }

    /** Whether it means anything to the parser. */
    public boolean isSignificant() {
        return kind != Kind.SPACE && kind != Kind.COMMENT;
    }

    /** The text with its quotes and escapes resolved. */
    public String value() {
        return kind == Kind.QUOTED_NAME || kind == Kind.STRING ? Quote.unquote(text) : text;
    }
}
