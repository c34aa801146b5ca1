package dev.steward.extract;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.rows.ColumnCommand;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import dev.steward.storage.LocalFiles;
import dev.steward.text.Amounts;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the columns of a table among the columns of a data part, which pending mutations had yet to rename or drop. */
final class PartColumns {
    private static final Set<String> SERVERS_OWN = Set.of("_row_exists", "_block_number", "_block_offset");

    private final List<String> inFiles;
    private final Set<String> nullableInFiles;
    /** For each name that a column has once the mutations are done, its name in the part. */
    private final Map<String, String> held = new LinkedHashMap<>();

    PartColumns(Path folder, List<PendingMutation> pending) {
        // After two lines of heading, each line has a name and a type.
        List<TokenSequence> lines = LocalFiles.readText(folder.resolve("columns.txt"))
                .orElse("")
                .lines()
                .skip(2)
                .map(TokenSequence::new)
                .toList();
        inFiles = lines.stream().map(line -> line.get(0).value()).toList();
        nullableInFiles = lines.stream()
                .filter(line -> isNullable(line.text(new TokenSequence.Span(Math.min(1, line.size()), line.size()))))
                .map(line -> line.get(0).value())
                .collect(toSet());
        inFiles.forEach(column -> held.put(column, column));
        ColumnCommand.among(pending).forEach(this::follow);
    }

    boolean holds(String column) {
        return held.containsKey(column);
    }

    /** Whether some of the column's values come from its DEFAULT: the part lacks the column, or has NULLs that its new type cannot hold. */
    boolean needsDefault(String name, ParsedDefinition.Column column) {
        return column.stored()
                && column.computed()
                && (!holds(name) || (nullableInFiles.contains(nameOf(name)) && !isNullable(column.type())));
    }

    /** The name under which the part gives the column's values, or its defaults if the part lacks the column. */
    String nameOf(String column) {
        return held.getOrDefault(column, inFiles.contains(column) ? "_steward_absent_" + column : column);
    }

    /**
     * A part that a RENAME COLUMN has not reached has the column under its old name, and would be read as zeros. A backup that
     * records no mutations does not say whether that is so, or one column was dropped and another added.
     */
    void requireNoRename(String part, TableName table, Definition definition) {
        List<String> stored = Rows.storedColumns(definition);
        List<String> unknown = held.keySet().stream()
                .filter(column -> !SERVERS_OWN.contains(column) && !stored.contains(column))
                .toList();
        List<String> lacking = stored.stream().filter(column -> !holds(column)).toList();
        // A native backup has no statement for an inner table, so the view's columns stand in for it.
        if (!unknown.isEmpty() && lacking.isEmpty() && InnerTables.isInner(table.table())) {
            throw new Refusal(
                    "Part " + part + " of " + table + " holds the column " + Amounts.some(unknown)
                            + ", which its materialized view does not have. Those values would not come back.",
                    Remedy.of("Use another backup, or accept a restore without that column.", Action.ACCEPT_LOSS));
        }
        if (!unknown.isEmpty() && !lacking.isEmpty()) {
            throw new Refusal(
                    "Part " + part + " of " + table + " lacks the column " + Amounts.some(lacking) + ", and holds "
                            + Amounts.some(unknown)
                            + ", which the table does not have. A RENAME COLUMN may have been under way, and its values would come back as defaults.",
                    Remedy.of(
                            "Use another backup, or leave that partition out. If one column was dropped and the other was added, accept the default values.",
                            Action.ACCEPT_LOSS));
        }
    }

    private void follow(ColumnCommand command) {
        if (command.verb().equals("DROP")) {
            held.keySet().removeIf(command::concerns);
        } else if (command.verb().equals("RENAME") && holds(command.column()) && !holds(command.newName())) {
            held.put(command.newName(), requireNonNull(held.remove(command.column())));
        }
    }

    private static boolean isNullable(String type) {
        return type.matches("(?s)(LowCardinality\\()?Nullable\\(.*");
    }
}
