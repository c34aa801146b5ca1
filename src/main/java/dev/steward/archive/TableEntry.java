package dev.steward.archive;

import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table, view or dictionary in a backup. */
public record TableEntry(
        TableName name, String engine, @Nullable UUID uuid) {
    public TableEntry(TableName name, String engine, @Nullable UUID uuid, List<DataPart> parts) {
        this(name, engine, uuid);
    }

    public ObjectKind kind() {
        return ObjectKind.ofEngine(engine);
    }
}
