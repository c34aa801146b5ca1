package dev.steward.schema;

import dev.steward.sql.TableName;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table, view or dictionary on a server. */
public record LiveObject(TableName name, String engine, Definition definition) {
    public @Nullable UUID uuid() {
        return definition.uuid();
    }
}
