package dev.steward.ui.control;

import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyleSpansBuilder;

/** The languages that are highlighted. */
public enum Syntax {
    SQL,
    JSON,
    DIFF,
    PLAIN;

    private static final Set<String> KEYWORDS =
            Set.of(("ALIAS ALTER AND ARRAY AS ASC ATTACH BY CODEC COMMENT CREATE DATABASE DEFAULT DEFINER DELETE DESC "
                            + "DICTIONARY DISTINCT DROP ENGINE EPHEMERAL EVERY EXISTS FINAL FROM GRANT GRANULARITY GROUP HAVING HOST IDENTIFIED IF IN INDEX INNER INSERT INTO IS JOIN KEY LAYOUT "
                            + "LEFT LIFETIME LIMIT MATERIALIZED MODIFY NOT NULL ON OPTIMIZE OR ORDER PARTITION PRIMARY PROJECTION REFRESH ROLE SAMPLE SELECT SETTING SETTINGS SHOW SOURCE TABLE TO TTL "
                            + "TYPE UNION USER USING UUID VALUES VIEW WHERE WITH")
                    .split(" "));

    /** Possessive throughout, or a long string would overflow the matcher's stack. */
    private static final Pattern JSON_TOKEN = Pattern.compile(
            "(?<string>\"(?:[^\"\\\\\\n]++|\\\\.)*+\")(?<colon>\\s*+:)?|(?<number>-?\\d[\\d.eE+-]*+)|true|false|null|NaN|-?Infinity");

    StyleSpans<Collection<String>> highlight(String text) {
        var spans = new StyleSpansBuilder<Collection<String>>().add(List.of(), 0);
        if (this == SQL) {
            Tokenizer.tokenize(text)
                    .forEach(token -> spans.add(styleOf(token), token.text().length()));
            return spans.create();
        }
        if (this == PLAIN) {
            return spans.add(List.of(), text.length()).create();
        }
        if (this == DIFF) {
            Stream.of(text.split("(?<=\n)", -1)).forEach(line -> spans.add(styleOfDiff(line), line.length()));
            return spans.create();
        }
        int end = 0;
        for (Matcher token = JSON_TOKEN.matcher(text); token.find(); end = token.end()) {
            String style = token.group("colon") != null
                    ? "name"
                    : token.group("string") != null ? "string" : token.group("number") != null ? "number" : "keyword";
            spans.add(List.of(), token.start() - end).add(List.of(style), token.end() - token.start());
        }
        return spans.add(List.of(), text.length() - end).create();
    }

    private static List<String> styleOf(Token token) {
        return switch (token.kind()) {
            case WORD -> KEYWORDS.contains(token.text()) ? List.of("keyword") : List.of();
            case QUOTED_NAME -> List.of("name");
            case STRING -> List.of("string");
            case NUMBER -> List.of("number");
            case COMMENT -> List.of("comment");
            default -> List.of();
        };
    }

    private static List<String> styleOfDiff(String line) {
        return line.startsWith("+")
                ? List.of("added")
                : line.startsWith("-")
                        ? List.of("removed")
                        : line.startsWith("~") ? List.of("number") : List.of("comment");
    }
}
