package dev.steward.extract;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import dev.steward.storage.LocalFiles;
import dev.steward.text.Amounts;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Compares the columns of a data part with the columns of its table. */
final class PartColumns {
    private static final Set<String> SERVERS_OWN = Set.of("_row_exists", "_block_number", "_block_offset");

    private PartColumns() {}

    /**
     * A part that a RENAME COLUMN has not reached has the column under its old name, and would be read as zeros. The backup does
     * not say whether that is so, or one column was dropped and another added.
     */
    static void requireNoRename(Path folder, String part, TableName table, Definition definition) {
        // After two lines of heading, each line has a name and a type.
        List<String> held = LocalFiles.readText(folder.resolve("columns.txt"))
                .orElse("")
                .lines()
                .skip(2)
                .map(line -> new TokenSequence(line).get(0).value())
                .toList();
        List<String> stored = Rows.storedColumns(definition);
        List<String> unknown = held.stream()
                .filter(column -> !SERVERS_OWN.contains(column) && !stored.contains(column))
                .toList();
        List<String> lacking =
                stored.stream().filter(column -> !held.contains(column)).toList();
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
}
