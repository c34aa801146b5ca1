package dev.steward.schema;

import dev.steward.sql.Secrets;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A definition split into columns and clauses. The parser relies on the server writing keywords in capitals.
 *
 * @param columns by name, in order
 * @param extras its indices, projections and constraints, under "INDEX name" and the like
 * @param clauses such as ENGINE, ORDER BY and TTL, without their keywords; a view's query is under AS
 */
public record ParsedDefinition(Map<String, Column> columns, Map<String, String> extras, Map<String, String> clauses) {
    private static final List<String> CLAUSES = List.of(
            "REFRESH",
            "TO",
            "ENGINE",
            "PARTITION BY",
            "PRIMARY KEY",
            "ORDER BY",
            "SAMPLE BY",
            "TTL",
            "SETTINGS",
            "COMMENT",
            "SOURCE",
            "LIFETIME",
            "LAYOUT",
            "RANGE",
            "DEFINER",
            "SQL SECURITY",
            "AS");
    private static final Set<String> OF_DICTIONARIES = Set.of("SOURCE", "LIFETIME", "LAYOUT", "RANGE");
    private static final Set<String> AFTER_TYPE = Set.of(
            "DEFAULT",
            "MATERIALIZED",
            "ALIAS",
            "EPHEMERAL",
            "EXPRESSION",
            "COMMENT",
            "CODEC",
            "STATISTICS",
            "TTL",
            "SETTINGS");

    /**
     * One column.
     *
     * @param text all that follows its name
     * @param stored false for ALIAS and EPHEMERAL
     * @param expression its DEFAULT, or what it is MATERIALIZED from; empty if it has neither
     */
    public record Column(String type, String text, boolean stored, String expression, String ttl) {
        public boolean computed() {
            return !expression.isEmpty();
        }
    }

    public static ParsedDefinition of(Definition definition) {
        var tokens = new TokenSequence(definition.bodyWithoutInnerUuids());
        var parsed = new ParsedDefinition(new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
        String clause = "";
        int start = 0;
        for (int at = 0; at <= tokens.size(); at = tokens.skip(at)) {
            boolean inHead = List.of("", "REFRESH", "TO").contains(clause) && parsed.columns.isEmpty();
            boolean atColumns = inHead && tokens.get(at).is("(");
            // A refresh has settings of its own, which come before APPEND and TO.
            boolean ofRefresh = clause.equals("REFRESH") && tokens.get(at).is("SETTINGS");
            String next = clause.equals("AS") || ofRefresh || (at == start && !clause.isEmpty())
                    ? ""
                    : keywordAt(tokens, at, inHead, definition.kind());
            if (atColumns || !next.isEmpty() || at == tokens.size()) {
                if (!clause.isEmpty()) {
                    parsed.clauses.put(clause, tokens.text(tokens.get(start).is("=") ? start + 1 : start, at));
                }
                clause = next;
                start = at + next.split(" ", -1).length;
            }
            if (atColumns) {
                tokens.arguments(at).forEach(entry -> parsed.add(tokens, entry));
            }
        }
        return parsed;
    }

    public String clause(String keyword) {
        return clauses.getOrDefault(keyword, "");
    }

    /** The expressions of a clause such as ORDER BY, without their directions. */
    public List<String> keyOf(String keyword) {
        var whole = new TokenSequence(clause(keyword));
        int open = whole.get(0).is("tuple") ? 1 : 0;
        boolean bracketed = whole.get(open).is("(") && whole.skip(open) == whole.size();
        var tokens = bracketed ? whole : new TokenSequence("(" + clause(keyword) + ")");
        return tokens.arguments(bracketed ? open : 0).stream()
                .map(span ->
                        tokens.text(span.from(), Keywords.find(tokens, Set.of("ASC", "DESC"), span.from(), span.to())))
                .toList();
    }

    /** The table's own settings, each with its value as written. */
    public Map<String, String> settings() {
        var tokens = new TokenSequence("(" + clause("SETTINGS") + ")");
        var settings = new LinkedHashMap<String, String>();
        tokens.arguments(0)
                .forEach(setting -> settings.put(
                        tokens.get(setting.from()).value(), tokens.text(setting.from() + 2, setting.to())));
        return settings;
    }

    /** Lists the differences from this definition to the other, one on each line. */
    public List<String> changesTo(ParsedDefinition other) {
        var changes = new ArrayList<String>();
        compare(textsOf(columns), textsOf(other.columns), "column ", changes);
        if (!sharedWith(other).equals(other.sharedWith(this))) {
            changes.add("~ the order of the columns");
        }
        compare(extras, other.extras, "", changes);
        compare(clauses, other.clauses, "", changes);
        return changes;
    }

    private List<String> sharedWith(ParsedDefinition other) {
        return columns.keySet().stream().filter(other.columns::containsKey).toList();
    }

    private static String keywordAt(TokenSequence tokens, int at, boolean inHead, ObjectKind kind) {
        return CLAUSES.stream()
                .filter(clause -> {
                    String[] words = clause.split(" ", -1);
                    return tokens.get(at).text().equals(words[0])
                            && tokens.spells(at, words)
                            && (inHead || !clause.equals("TO"))
                            && (kind == ObjectKind.DICTIONARY || !OF_DICTIONARIES.contains(clause))
                            && Keywords.isAt(tokens, at);
                })
                .findFirst()
                .orElse("");
    }

    /** Whether an entry in the list of columns that begins so is no column. The server quotes the names of columns there. */
    static boolean opensExtra(Token first) {
        return List.of("INDEX", "PROJECTION", "CONSTRAINT").contains(first.text());
    }

    private void add(TokenSequence tokens, TokenSequence.Span entry) {
        Token first = tokens.get(entry.from());
        if (opensExtra(first)) {
            extras.put(
                    first.text() + " " + tokens.get(entry.from() + 1).value(),
                    tokens.text(entry.from() + 2, entry.to()));
            return;
        }
        var parts = new HashMap<String, String>();
        String keyword = "";
        int start = entry.from() + 1;
        for (int at = start; at <= entry.to(); at = at == entry.to() ? at + 1 : tokens.skip(at)) {
            if (at == entry.to() || (AFTER_TYPE.contains(tokens.get(at).text()) && Keywords.isAt(tokens, at))) {
                parts.put(keyword, tokens.text(start, at));
                keyword = tokens.get(at).text();
                start = at + 1;
            }
        }
        columns.put(
                first.value(),
                new Column(
                        parts.getOrDefault("", ""),
                        tokens.text(entry.from() + 1, entry.to()),
                        !parts.containsKey("ALIAS") && !parts.containsKey("EPHEMERAL"),
                        parts.getOrDefault("DEFAULT", parts.getOrDefault("MATERIALIZED", "")),
                        parts.getOrDefault("TTL", "")));
    }

    private static Map<String, String> textsOf(Map<String, Column> columns) {
        var texts = new LinkedHashMap<String, String>();
        columns.forEach((name, column) -> texts.put(name, column.text()));
        return texts;
    }

    private static void compare(
            Map<String, String> before, Map<String, String> after, String noun, List<String> changes) {
        before.forEach((name, old) -> {
            String now = after.get(name);
            if (now == null) {
                changes.add("- " + noun + name + " " + brief(old));
            } else if (!Equivalence.holds(Tokenizer.significant(old), Tokenizer.significant(now))) {
                changes.add(
                        name.equals("AS") && noun.isEmpty()
                                ? "~ the query"
                                : "~ " + noun + name + ": " + brief(old) + " → " + brief(now));
            }
        });
        after.forEach((name, now) -> {
            if (!before.containsKey(name)) {
                changes.add("+ " + noun + name + " " + brief(now));
            }
        });
    }

    private static String brief(String text) {
        return Secrets.masked(text).replaceAll("\\s*\n\\s*", " ");
    }
}
