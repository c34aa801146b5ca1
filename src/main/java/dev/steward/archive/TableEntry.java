package dev.steward.archive;

import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table, view or dictionary in a backup. */
public record TableEntry(
        TableName name, String engine, @Nullable UUID uuid) {

    public ObjectKind kind() {
        return ObjectKind.ofEngine(engine);
    }
}
