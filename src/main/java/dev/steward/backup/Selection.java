package dev.steward.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.DatabaseEntry;
import dev.steward.failure.BadInput;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import dev.steward.storage.Digests;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whole databases and single tables. With neither, it is all databases.
 *
 * @param globals whether accounts, functions, named collections and workloads go along
 * @param excluded tables that are left out, whatever else is chosen
 */
public record Selection(List<String> databases, List<TableName> tables, boolean globals, List<TableName> excluded) {
    public static final Selection EVERYTHING = new Selection(List.of(), List.of(), true);

    public Selection(List<String> databases, List<TableName> tables, boolean globals) {
        this(databases, tables, globals, List.of());
    }

    /** Reads names with commas between them, such as {@code shop, analytics.events}. */
    public static Selection parse(String text) {
        var tokens = new TokenSequence("(" + text + ")");
        var databases = new ArrayList<String>();
        var tables = new ArrayList<TableName>();
        for (TokenSequence.Span name : tokens.arguments(0)) {
            if (name.length() == 1 && tokens.get(name.from()).isName()) {
                databases.add(tokens.get(name.from()).value());
            } else {
                tables.add(TableName.parse(tokens.text(name)));
            }
        }
        return new Selection(databases, tables, false);
    }

    public boolean covers(TableName table) {
        return (isEverything() || databases.contains(table.database()) || tables.contains(table))
                && !excluded.contains(table);
    }

    public Selection without(List<TableName> others) {
        if (!Collections.disjoint(tables, others)) {
            throw new BadInput("A table is both chosen and excluded.", "Name it only once.");
        }
        return new Selection(databases, tables, globals, others);
    }

    /** Whether the backup was of whole databases, those that it holds. A backup without a scope shows that only through the ID of its selection. */
    public static boolean tookWholeDatabases(Backup backup) {
        List<String> held = backup.databases().stream().map(DatabaseEntry::name).toList();
        String recorded = backup.info().traits().selectionId().replaceFirst("\\+.*", "");
        return recorded.isEmpty()
                || Stream.of(held, List.<String>of())
                        .anyMatch(names -> Stream.of(true, false)
                                .anyMatch(globals -> new Selection(names, List.of(), globals)
                                        .selectionId()
                                        .equals(recorded)));
    }

    /** For a list of backups, which is never encrypted. So an encrypted backup gets no table names here. */
    public String inWords(boolean namingTables, String everything) {
        var chosen = new ArrayList<>(databases);
        if (namingTables) {
            tables.forEach(table -> chosen.add(table.toString()));
        } else {
            tables.stream()
                    .collect(groupingBy(TableName::database, TreeMap::new, Collectors.counting()))
                    .forEach((database, count) -> chosen.add(Amounts.count(count, "table") + " of " + database));
        }
        return (isEverything() ? everything : Amounts.some(chosen))
                + (excluded.isEmpty() ? "" : ", without " + Amounts.count(excluded.size(), "table"));
    }

    /** Whether it starts from all databases. Some tables may still be excluded. */
    public boolean isEverything() {
        return databases.isEmpty() && tables.isEmpty();
    }

    public List<String> databasesTouched() {
        return Stream.concat(databases.stream(), tables.stream().map(TableName::database))
                .distinct()
                .toList();
    }

    /** Empty for the whole database. */
    Set<String> tablesIn(String database) {
        return databases.contains(database)
                ? Set.of()
                : tables.stream()
                        .filter(table -> table.database().equals(database))
                        .map(TableName::table)
                        .collect(toSet());
    }

    /** Equal for equal selections. It does not reveal the names. */
    String selectionId() {
        var all = new TreeSet<String>();
        databases.forEach(database -> all.add(Quote.name(database)));
        tables.forEach(table -> all.add(table.toString()));
        excluded.forEach(table -> all.add("-" + table));
        String names = String.join(",", all);
        return names.isEmpty() && globals
                ? ""
                : Digests.sha256Of((names + globals).getBytes(UTF_8)).substring(0, 12);
    }
}
