package dev.steward.cli;

import dev.steward.archive.Backup;
import dev.steward.failure.BadInput;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The objects to take from a backup, and their new names. */
final class ObjectOptions {
    @Option(
            names = "--database",
            paramLabel = "D",
            description = "Only this database. May be repeated. Default: everything in the backup.")
    List<String> databases = new ArrayList<>();

    @Option(names = "--table", paramLabel = "D.T", description = "Only this table. May be repeated.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--as", paramLabel = "D.T", description = "A new name for the table. Needs exactly one --table.")
    @Nullable
    String newName;

    @Option(
            names = "--map-database",
            paramLabel = "OLD:NEW",
            description = "A new name for a database. May be repeated.")
    List<String> mappings = new ArrayList<>();

    Set<ObjectId> in(Backup backup) {
        renaming()
                .databases()
                .keySet()
                .forEach(database -> RestoreRequest.select(backup, List.of(database), List.of()));
        return RestoreRequest.select(backup, databases, tableNames());
    }

    Renaming renaming() {
        List<TableName> names = tableNames();
        if (newName != null && (names.size() != 1 || !databases.isEmpty())) {
            throw new BadInput("--as needs exactly one --table.", "For several tables, use --map-database.");
        }
        var mapped = new HashMap<String, String>();
        for (String mapping : mappings) {
            String[] parts = mapping.split(":", -1);
            if (parts.length != 2 || mapped.put(parts[0], parts[1]) != null) {
                throw new BadInput(
                        "\"" + mapping + "\" is not OLD:NEW, or maps a database twice.",
                        "Write it like shop:shop_copy.");
            }
        }
        return new Renaming(mapped, newName == null ? Map.of() : Map.of(names.get(0), TableName.parse(newName)));
    }

    private List<TableName> tableNames() {
        return tables.stream().map(TableName::parse).toList();
    }
}
