package dev.steward.repair;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.ColumnCommand;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Tokenizer;
import dev.steward.table.FoundTable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    static ColumnMatch between(Definition earlier, Instant savedAt, FoundTable live, Session session) {
        Map<String, String> then = Rows.storedTypes(earlier);
        Map<String, String> now = Rows.storedTypes(live.definition());
        Map<String, String> renamed = renamesAmong(then.keySet(), savedAt, live.name(), session);
        var earlierNames = new LinkedHashMap<String, String>();
        var added = new ArrayList<String>();
        var retyped = new ArrayList<String>();
        now.forEach((name, type) -> {
            // A column that has taken the name of a renamed one is new.
            String old = renamed.getOrDefault(name, renamed.containsValue(name) ? "" : name);
            String oldType = then.get(old);
            if (oldType == null) {
                added.add(name);
                return;
            }
            earlierNames.put(name, old);
            if (!Tokenizer.significant(type).equals(Tokenizer.significant(oldType))) {
                retyped.add(name);
            }
        });
        var dropped = new ArrayList<>(then.keySet());
        dropped.removeAll(earlierNames.values());
        return new ColumnMatch(earlierNames, added, dropped, retyped);
    }

    boolean hasRenames() {
        return !renames().isEmpty();
    }

    /** Whether each earlier column is still there, under its name and with its type. */
    boolean keepsAllColumns() {
        return !hasRenames() && dropped.isEmpty() && retyped.isEmpty();
    }

    public List<String> common() {
        return List.copyOf(earlierNames.keySet());
    }

    /** One sentence for each kind of change. */
    public List<String> inWords() {

        return Stream.of(
                        Map.entry("added", added),
                        Map.entry("dropped", dropped),
                        Map.entry("renamed", renames()),
                        Map.entry("given another type", retyped))
                .filter(change -> !change.getValue().isEmpty())
                .map(change -> "Columns " + change.getKey() + " since the backup: "
                        + String.join(", ", change.getValue()) + ".")
                .toList();
    }

    private List<String> renames() {
        return earlierNames.entrySet().stream()
                .filter(column -> !column.getKey().equals(column.getValue()))
                .map(column -> column.getValue() + " to " + column.getKey())
                .toList();
    }

    /** The earlier name of each renamed column, by the name that it has ended up with. */
    private static Map<String, String> renamesAmong(
            Set<String> columns, Instant since, TableName table, Session session) {
        var names = new HashMap<String, String>();
        columns.forEach(name -> names.put(name, name));
        Sql query = Sql.of(
                "SELECT command FROM system.mutations WHERE database = ? AND table = ? AND create_time >= ? AND command LIKE '% COLUMN %' ORDER BY create_time, length(mutation_id), mutation_id",
                table.database(), table.table(), since.truncatedTo(ChronoUnit.SECONDS));
        List<ColumnCommand> commands =
                ServerFailure.unlessDenied(() -> session.strings(query)).orElse(List.of()).stream()
                        .flatMap(text -> ColumnCommand.parse(text).stream())
                        .toList();
        for (ColumnCommand command : commands) {
            // A backup's time is not exact. If it has the new name already, the rename came before it.
            if (command.verb().equals("RENAME") && !names.containsKey(command.newName())) {
                Optional.ofNullable(names.remove(command.column())).ifPresent(old -> names.put(command.newName(), old));
            } else if (command.verb().equals("DROP")) {
                names.remove(command.column());
            }
        }
        names.entrySet().removeIf(column -> column.getKey().equals(column.getValue()));
        return names;
    }
}
