package dev.steward.activity;

import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a statement does, and to which tables. A table that it only reads is not among them.
 *
 * @param verb its first keyword; {@code REPLACE} for CREATE OR REPLACE
 * @param databases those that it changes as a whole
 */
public record StatementTargets(String verb, List<TableName> tables, List<String> databases) {
    private static final Set<String> VERBS = Set.of(
            "ALTER", "DELETE", "UPDATE", "TRUNCATE", "DROP", "DETACH", "UNDROP", "RENAME", "EXCHANGE", "REPLACE");

    /** Empty for a statement that changes no table. */
    static Optional<StatementTargets> of(String statement, String currentDatabase) {
        var tokens = new TokenSequence(statement);
        int at = tokens.spells(0, "CREATE", "OR", "REPLACE") ? 2 : 0;
        String verb = tokens.get(at++).text().toUpperCase(Locale.ROOT);
        if (!VERBS.contains(verb)) {
            return Optional.empty();
        }
        at += tokens.spells(at, "ALL", "TABLES") ? 1 : 0;
        boolean whole = tokens.get(at).is("DATABASE") || tokens.spells(at, "TABLES", "FROM");
        if (whole) {
            at += tokens.get(at).is("DATABASE") ? 1 : 2;
        } else if (tokens.get(at).isAny("TABLE", "TABLES", "VIEW", "FROM")) {
            at++;
        } else if (!verb.equals("UPDATE") && !verb.equals("TRUNCATE")) {
            return Optional.empty();
        }
        while (tokens.spells(at, "IF", "EXISTS") || tokens.spells(at, "IF", "EMPTY")) {
            at += 2;
        }
        var tables = new ArrayList<TableName>();
        var databases = new ArrayList<String>();
        for (boolean more = true; more && tokens.get(at).isName(); at++) {
            if (whole) {
                databases.add(tokens.get(at++).value());
            } else {
                tables.add(nameAt(tokens, at, currentDatabase));
                at += tokens.get(at + 1).is(".") ? 3 : 1;
            }
            more = tokens.get(at).isAny(",", "TO", "AND");
        }
        for (; verb.equals("ALTER") && at < tokens.size(); at++) {
            if (tokens.spells(at, "TO", "TABLE")) {
                tables.add(nameAt(tokens, at + 2, currentDatabase));
            }
        }
        return Optional.of(new StatementTargets(verb, List.copyOf(tables), List.copyOf(databases)))
                .filter(any -> !tables.isEmpty() || !databases.isEmpty());
    }

    boolean include(TableName table) {
        return tables.contains(table) || databases.contains(table.database());
    }

    /** Empty unless this statement renames another table to this name. */
    Optional<TableName> formerNameOf(TableName table) {
        return IntStream.range(0, verb.equals("RENAME") ? tables.size() / 2 : 0)
                .filter(pair -> tables.get(2 * pair + 1).equals(table))
                .mapToObj(pair -> tables.get(2 * pair))
                .findFirst();
    }

    boolean areOnlyBuiltIn() {
        return Stream.concat(tables.stream().map(TableName::database), databases.stream())
                .allMatch(LiveSchema::isBuiltIn);
    }

    private static TableName nameAt(TokenSequence tokens, int at, String currentDatabase) {
        return tokens.get(at + 1).is(".")
                ? new TableName(tokens.get(at).value(), tokens.get(at + 2).value())
                : new TableName(currentDatabase, tokens.get(at).value());
    }
}
