package dev.steward.sql;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the credentials of other systems in a statement, by their position. Servers fail to mask most of these. */
public final class Addresses {
    private static final String MASK = Secrets.MASK;
    private static final Pattern URL = Pattern.compile("(?s)\\s*([A-Za-z][\\w+.:-]*://|[\\w.:@-]+/\\S*\\?).*");
    private static final Pattern USER = Pattern.compile("(?<=://)[^/?#\\s]*(?=@)");
    private static final Pattern QUERY_VALUE = Pattern.compile("([?&;#][^?&;#=/\\s]+=)[^&#]+");

    /** A URL query without a name, such as {@code ?token}. In a bucket's address, the same text would be a glob. */
    private static final Pattern BARE_QUERY = Pattern.compile("(?<=[?&])[^?&#=]+(?=[&#]|$)");

    /** A URL inside a longer text, such as a dictionary's query. */
    private static final Pattern QUOTED_URL = Pattern.compile("[A-Za-z][\\w+.-]*://[^'\"\\s]+");

    /** The names that ClickHouse itself gives to arguments which hold a credential. */
    private static final Pattern LABEL = Pattern.compile("(?i).*(password|secret|token|secret_access_key)|value");

    /** The arguments of these table functions are rows, not addresses. */
    private static final Set<String> LITERAL_TABLES = Set.of("values", "format");

    private final TokenSequence tokens;
    private final Map<TokenSequence.Span, String> hidden = new HashMap<>();

    private final Set<String> argumentNames = new HashSet<>();

    private Addresses(String statement) {
        tokens = new TokenSequence(statement);
    }

    /**
     * Hides the user part and the query values of every URL in an engine, a table function or a dictionary's source, and the
     * headers and passwords there. A URL anywhere else is a plain value.
     */
    public static String withoutCredentials(String statement) {
        var addresses = new Addresses(statement);
        addresses.search(new TokenSequence.Span(0, addresses.tokens.size()));
        addresses.hideBehindAliases();
        return addresses.hidden.isEmpty() ? statement : addresses.tokens.with(addresses.hidden);
    }

    private void search(TokenSequence.Span span) {
        boolean inEngine = false;
        boolean inFrom = false;
        for (int at = span.from(); at < span.to(); at = tokens.skip(at)) {
            Token token = tokens.get(at);
            inEngine = tokens.spells(at, "ENGINE", "=") || (inEngine && !token.isAny("COMMENT", "AS", ";"));
            inFrom = token.is("FROM")
                    || (inFrom && !token.isAny("WHERE", "PREWHERE", "GROUP", "ORDER", "SELECT", "ARRAY", ";"));
            if (token.is("(") && (inEngine ? isEngineOrSetting(at) : isTableFunctionOrSource(at, inFrom))) {
                hideInCall(at);
            } else if (token.is("(") || token.is("[")) {
                search(new TokenSequence.Span(at + 1, tokens.skip(at) - 1));
            } else if (token.isString() && inEngine && tokens.get(at - 1).is("=")) {
                hide(at, false, false);
            }
        }
    }

    /** A table function may get its address through an alias that WITH defines. */
    private void hideBehindAliases() {
        for (int at = 0; at < tokens.size(); at++) {
            int end = tokens.get(at).is("(") ? tokens.skip(at) : at + 1;
            boolean aliased = tokens.get(end).is("AS")
                    && argumentNames.contains(tokens.get(end + 1).value());
            if (aliased && tokens.get(at).is("(")) {
                hideInCall(at);
            } else if (aliased && tokens.get(at).isString()) {
                hide(at, false, true);
            }
        }
    }

    /** Rules out the brackets of a key or a TTL, which also follow the engine. */
    private boolean isEngineOrSetting(int open) {
        return tokens.get(open - 2).is("=");
    }

    private boolean isTableFunctionOrSource(int open, boolean inFrom) {
        Token name = tokens.get(open - 1);
        Token before = tokens.get(open - 2);
        return name.is("SOURCE")
                || (name.isName()
                        && !name.is("SELECT")
                        && !LITERAL_TABLES.contains(name.value().toLowerCase(Locale.ROOT))
                        && (before.is("FROM") || before.is("AS") || (inFrom && (before.is("JOIN") || before.is(",")))));
    }

    private void hideInCall(int open) {
        if (tokens.get(open + 1).is("SELECT") || tokens.get(open + 1).is("WITH")) {
            search(new TokenSequence.Span(open + 1, tokens.skip(open) - 1));
            return;
        }
        boolean headers = tokens.get(open - 1).is("headers");
        boolean web = tokens.get(open - 1).text().matches("(?i)url(cluster)?|http");
        boolean pieces = tokens.get(open - 1).is("concat");
        boolean inQuery = false;
        for (TokenSequence.Span argument : tokens.arguments(open)) {
            inQuery &= pieces;
            for (int at = argument.from(); at < argument.to(); at = tokens.skip(at)) {
                if (tokens.get(at).is("(")) {
                    hideInCall(at);
                } else if (tokens.get(at).isName() && argument.length() == 1) {
                    argumentNames.add(tokens.get(at).value());
                } else if (tokens.get(at).isString()) {
                    // A URL may be put together from several strings.
                    hide(at, inQuery || (headers && tokens.get(at - 1).is("=")), web);
                    inQuery |= tokens.get(at).value().matches("(?s).*://.*\\?.*=.*");
                }
            }
        }
    }

    private void hide(int at, boolean wholly, boolean web) {
        String value = tokens.get(at).value();
        Token label = tokens.get(at - (tokens.get(at - 1).is("=") ? 2 : 1));
        boolean labelled = label.isName() && LABEL.matcher(label.value()).matches();
        String safe = !value.isEmpty() && (wholly || labelled) ? MASK : withMaskedUrls(value, web);
        if (!safe.equals(value)) {
            hidden.put(new TokenSequence.Span(at, at + 1), Quote.string(safe));
        }
    }

    private static String withMaskedUrls(String text, boolean web) {
        if (!URL.matcher(text).matches()) {
            return QUOTED_URL.matcher(text).replaceAll(url -> Matcher.quoteReplacement(maskedUrl(url.group())));
        }
        return web ? BARE_QUERY.matcher(maskedUrl(text)).replaceAll(MASK) : maskedUrl(text);
    }

    private static String maskedUrl(String url) {
        return QUERY_VALUE.matcher(USER.matcher(url).replaceAll(MASK)).replaceAll("$1" + MASK);
    }
}
