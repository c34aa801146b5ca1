package dev.steward.repair;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.table.FoundTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How the stored columns of a live table correspond to those of an earlier definition.
 *
 * @param earlierNames for each live column that existed then, its name then
 * @param retyped by their live names
 */
public record ColumnMatch(
        Map<String, String> earlierNames, List<String> added, List<String> dropped, List<String> retyped) {
    /** A rename is known from the server's list of mutations. Where that has forgotten it, it shows as a drop and an add. */
    static ColumnMatch between(Definition earlier, FoundTable live, Session session) {
        Map<String, String> then = Rows.storedTypes(earlier);
        Map<String, String> now = Rows.storedTypes(live.definition());
        List<String> lacking = Rows.storedColumns(earlier).stream()
                .filter(name -> !now.containsKey(name))
                .toList();
        Map<String, String> renamed = lacking.isEmpty() ? Map.of() : renamesOf(lacking, live.name(), session);
        var earlierNames = new LinkedHashMap<String, String>();
        var added = new ArrayList<String>();
        for (String name : Rows.storedColumns(live.definition())) {
            Optional.ofNullable(then.containsKey(name) ? name : renamed.get(name))
                    .ifPresentOrElse(old -> earlierNames.put(name, old), () -> added.add(name));
        }
        return new ColumnMatch(
                earlierNames,
                added,
                lacking.stream()
                        .filter(name -> !earlierNames.containsValue(name))
                        .toList(),
                earlierNames.keySet().stream()
                        .filter(name -> !Tokenizer.significant(requireNonNull(now.get(name)))
                                .equals(Tokenizer.significant(requireNonNull(then.get(earlierNames.get(name))))))
                        .toList());
    }

    public List<String> common() {
        return List.copyOf(earlierNames.keySet());
    }

    /** One sentence for each kind of change. */
    public List<String> inWords() {
        List<String> renamed = earlierNames.entrySet().stream()
                .filter(column -> !column.getKey().equals(column.getValue()))
                .map(column -> column.getValue() + " to " + column.getKey())
                .toList();
        return Stream.of(
                        Map.entry("added", added),
                        Map.entry("dropped", dropped),
                        Map.entry("renamed", renamed),
                        Map.entry("given another type", retyped))
                .filter(change -> !change.getValue().isEmpty())
                .map(change -> "Columns " + change.getKey() + " since the backup: "
                        + String.join(", ", change.getValue()) + ".")
                .toList();
    }

    /** By the name that each of these columns has ended up with. */
    private static Map<String, String> renamesOf(List<String> columns, TableName table, Session session) {
        var names = new HashMap<String, String>();
        columns.forEach(name -> names.put(name, name));
        Sql query = Sql.of(
                "SELECT command FROM system.mutations WHERE database = ? AND table = ? AND command LIKE '% COLUMN %' ORDER BY create_time, length(mutation_id), mutation_id",
                table.database(), table.table());
        for (String text : ServerFailure.unlessDenied(() -> session.list(query, Row::firstString))
                .orElse(List.of())) {
            List<String> words = Tokenizer.significant(text).stream()
                    .filter(token -> token.isName() && !token.text().matches("IF|EXISTS"))
                    .map(Token::value)
                    .toList();
            if (words.size() == 5 && words.get(0).equals("RENAME")) {
                Optional.ofNullable(names.remove(words.get(2))).ifPresent(old -> names.put(words.get(4), old));
            } else if (words.size() == 3 && words.get(0).equals("DROP")) {
                names.remove(words.get(2));
            }
        }
        return names;
    }
}
