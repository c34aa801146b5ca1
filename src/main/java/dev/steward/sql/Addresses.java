package dev.steward.sql;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the credentials of other systems in a statement, by where they stand. Servers overlook most of these. */
public final class Addresses {
    private static final String MASK = Secrets.MASK;
    private static final Pattern URL = Pattern.compile("(?s)\\s*([A-Za-z][\\w+.:-]*://|[\\w.:@-]+/\\S*\\?).*");
    private static final Pattern USER = Pattern.compile("(?<=://)[^/?#\\s]*(?=@)");
    private static final Pattern QUERY_VALUE = Pattern.compile("([?&;#][^?&;#=/\\s]+=)[^&#]+");

    /** A query that is one word. In the address of a bucket, that would be a glob. */
    private static final Pattern BARE_QUERY = Pattern.compile("(?<=[?&])[^?&#=]+(?=[&#]|$)");

    /** Inside a longer text, such as a dictionary's query. */
    private static final Pattern QUOTED_URL = Pattern.compile("[A-Za-z][\\w+.-]*://[^'\"\\s]+");

    /** The names that ClickHouse itself gives to arguments which hold a credential. */
    private static final Pattern LABEL = Pattern.compile("(?i).*(password|secret|token|secret_access_key)|value");

    /** Their arguments are rows, and lead nowhere. */
    private static final Set<String> LITERAL_TABLES = Set.of("values", "format");

    private final TokenSequence phrase;
    private final Map<TokenSequence.Span, String> hidden = new HashMap<>();

    private final Set<String> argumentNames = new HashSet<>();

    private Addresses(String statement) {
        phrase = new TokenSequence(statement);
    }

    /**
     * Hides the user part and the query values of every URL in an engine, a table function or a dictionary's source, and the
     * headers and passwords there. A URL anywhere else is a plain value.
     */
    public static String withoutCredentials(String statement) {
        var addresses = new Addresses(statement);
        addresses.search(new TokenSequence.Span(0, addresses.phrase.size()));
        addresses.hideBehindAliases();
        return addresses.hidden.isEmpty() ? statement : addresses.phrase.with(addresses.hidden);
    }

    private void search(TokenSequence.Span span) {
        boolean inEngine = false;
        boolean inFrom = false;
        for (int at = span.from(); at < span.to(); at = phrase.skip(at)) {
            Token token = phrase.get(at);
            inEngine = phrase.spells(at, "ENGINE", "=")
                    || (inEngine && Stream.of("COMMENT", "AS", ";").noneMatch(token::is));
            inFrom = token.is("FROM")
                    || (inFrom
                            && Stream.of("WHERE", "PREWHERE", "GROUP", "ORDER", "SELECT", "ARRAY", ";")
                                    .noneMatch(token::is));
            if (token.is("(") && (inEngine ? isEngineOrSetting(at) : isTableFunctionOrSource(at, inFrom))) {
                hideInCall(at);
            } else if (token.is("(") || token.is("[")) {
                search(new TokenSequence.Span(at + 1, phrase.skip(at) - 1));
            } else if (token.isString() && inEngine && phrase.get(at - 1).is("=")) {
                hide(at, false, false);
            }
        }
    }

    /** A table function may get its address by a name that WITH has given it. */
    private void hideBehindAliases() {
        for (int at = 0; at < phrase.size(); at++) {
            if (phrase.get(at + 1).is("AS")
                    && argumentNames.contains(phrase.get(at + 2).value())) {
                int end = at;
                IntStream.rangeClosed(0, end)
                        .filter(start -> start == end
                                ? phrase.get(end).isString()
                                : phrase.get(start).is("(") && phrase.skip(start) == end + 1)
                        .findFirst()
                        .ifPresent(start -> {
                            if (start == end) {
                                hide(end, false, true);
                            } else {
                                hideInCall(start);
                            }
                        });
            }
        }
    }

    /** Not a key or a TTL, which follow the engine too. */
    private boolean isEngineOrSetting(int open) {
        return phrase.get(open - 2).is("=");
    }

    private boolean isTableFunctionOrSource(int open, boolean inFrom) {
        Token name = phrase.get(open - 1);
        Token before = phrase.get(open - 2);
        return name.is("SOURCE")
                || (name.isName()
                        && !name.is("SELECT")
                        && !LITERAL_TABLES.contains(name.value().toLowerCase(Locale.ROOT))
                        && (before.is("FROM") || before.is("AS") || (inFrom && (before.is("JOIN") || before.is(",")))));
    }

    private void hideInCall(int open) {
        if (phrase.get(open + 1).is("SELECT") || phrase.get(open + 1).is("WITH")) {
            search(new TokenSequence.Span(open + 1, phrase.skip(open) - 1));
            return;
        }
        boolean headers = phrase.get(open - 1).is("headers");
        boolean web = phrase.get(open - 1).text().matches("(?i)url(cluster)?|http");
        boolean pieces = phrase.get(open - 1).is("concat");
        boolean inQuery = false;
        for (TokenSequence.Span argument : phrase.arguments(open)) {
            inQuery &= pieces;
            for (int at = argument.from(); at < argument.to(); at = phrase.skip(at)) {
                if (phrase.get(at).is("(")) {
                    hideInCall(at);
                } else if (phrase.get(at).isName() && argument.length() == 1) {
                    argumentNames.add(phrase.get(at).value());
                } else if (phrase.get(at).isString()) {
                    // A URL may be put together from several strings.
                    hide(at, inQuery || (headers && phrase.get(at - 1).is("=")), web);
                    inQuery |= phrase.get(at).value().matches("(?s).*://.*\\?.*=.*");
                }
            }
        }
    }

    private void hide(int at, boolean wholly, boolean web) {
        String value = phrase.get(at).value();
        Token label = phrase.get(at - (phrase.get(at - 1).is("=") ? 2 : 1));
        String safe = !value.isEmpty()
                        && (wholly
                                || (label.isName()
                                        && LABEL.matcher(label.value()).matches()))
                ? MASK
                : URL.matcher(value).matches()
                        ? (web ? BARE_QUERY.matcher(maskedUrl(value)).replaceAll(MASK) : maskedUrl(value))
                        : QUOTED_URL.matcher(value).replaceAll(url -> Matcher.quoteReplacement(maskedUrl(url.group())));
        if (!safe.equals(value)) {
            hidden.put(new TokenSequence.Span(at, at + 1), Quote.string(safe));
        }
    }

    private static String maskedUrl(String url) {
        return QUERY_VALUE.matcher(USER.matcher(url).replaceAll(MASK)).replaceAll("$1" + MASK);
    }
}
