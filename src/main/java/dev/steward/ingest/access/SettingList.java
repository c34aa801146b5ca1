package dev.steward.ingest.access;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.ServerInfo;
import dev.steward.sql.Sql;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The SETTINGS clause of a user or a role. {@code ALTER … SETTINGS} replaces all of it, inherited profiles included.
 *
 * @param entries as the server writes them: {@code max_threads = 4 MAX 8}, {@code PROFILE `etl`}
 */
record SettingList(List<String> entries) {

    static SettingList in(String definition) {
        var tokens = new TokenSequence(definition);
        var entries = new ArrayList<String>();
        // The search starts after the name, which is the third token and could itself be SETTINGS.
        int start = IntStream.range(3, tokens.size())
                .filter(at -> tokens.get(at).text().equals("SETTINGS"))
                .map(at -> at + 1)
                .findFirst()
                .orElse(Integer.MAX_VALUE);
        for (int at = start; at <= tokens.size(); at = tokens.skip(at)) {
            boolean ends = at == tokens.size()
                    || List.of("GRANTEES", "DEFAULT").contains(tokens.get(at).text());
            if (ends || tokens.get(at).is(",")) {
                entries.add(tokens.text(start, at));
                start = at + 1;
            }
            if (ends) {
                break;
            }
        }
        return new SettingList(entries);
    }

    /** The setting's entry; empty if there is none. */
    String entryOf(String setting) {
        return entries.stream().filter(entry -> sets(entry, setting)).reduce("", (earlier, later) -> later);
    }

    /** Whether the setting has this entry, however it is spelled. */
    boolean has(String setting, String entry) {
        return normal(entryOf(setting)).equals(normal(entry));
    }

    /** Returns the setting's entry with a new value and the same constraints. */
    String entryWith(String setting, String value) {
        var tokens = new TokenSequence(entryOf(setting));
        int constraints = IntStream.range(1, tokens.size())
                .filter(at -> List.of("MIN", "MAX", "CONST", "READONLY", "WRITABLE", "CHANGEABLE_IN_READONLY")
                        .contains(tokens.get(at).text()))
                .findFirst()
                .orElse(tokens.size());
        return (setting + " = " + value + " " + tokens.text(constraints, tokens.size())).strip();
    }

    /** Builds the statement that changes these settings and keeps all others. An empty entry removes its setting. */
    Sql changing(Grantee grantee, Map<String, String> changes, ServerInfo server) {
        if (server.isAtLeast(24, 12)) {
            var clauses = new StringJoiner(", ");
            changes.forEach(
                    (name, entry) -> clauses.add(entry.isEmpty() ? "DROP SETTING " + name : "MODIFY SETTING " + entry));
            return Sql.of("ALTER ? ?", grantee.withKeyword(), Sql.foreign(clauses.toString()));
        }
        // The changes go last, so that no inherited profile overrides them.
        List<String> all = Stream.concat(
                        without(changes.keySet()).stream(),
                        changes.values().stream().filter(entry -> !entry.isEmpty()))
                .toList();
        return Sql.of(
                "ALTER ? SETTINGS ?",
                grantee.withKeyword(),
                Sql.foreign(all.isEmpty() ? "NONE" : String.join(", ", all)));
    }

    List<String> without(Set<String> settings) {
        return entries.stream()
                .filter(entry -> settings.stream().noneMatch(setting -> sets(entry, setting)))
                .toList();
    }

    /** Normalizes an entry for comparison. A server prints a boolean as it was given, either as 1 or as true. */
    static String normal(String entry) {
        return Tokenizer.significant(entry).stream()
                .map(token -> token.is("true") ? "1" : token.is("false") ? "0" : token.value())
                .collect(joining(" "));
    }

    private static boolean sets(String entry, String setting) {
        return new TokenSequence(entry).get(0).value().equals(setting);
    }
}
