package dev.steward.archive;

import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table, view or dictionary in a backup. */
public record TableEntry(
        TableName name, String engine, @Nullable UUID uuid) {

    /** The definition is empty if the statement is damaged. */
    public static TableEntry of(TableName name, Optional<Definition> definition) {
        return new TableEntry(
                name,
                definition.map(Definition::engine).orElse(""),
                definition.map(Definition::uuid).orElse(null));
    }

    public ObjectKind kind() {
        return ObjectKind.ofEngine(engine);
    }
}
