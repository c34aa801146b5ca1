package dev.steward.archive;

import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or dictionary in a backup's catalogue.
 *
 * @param parts how many data parts the backup holds for it
 */
public record TableEntry(
        TableName name, String engine, @Nullable UUID uuid, int parts) {
    public ObjectKind kind() {
        return ObjectKind.ofEngine(engine);
    }
}
