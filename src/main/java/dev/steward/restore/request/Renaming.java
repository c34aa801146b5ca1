package dev.steward.restore.request;

import dev.steward.failure.BadInput;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.util.Map;
import java.util.stream.Stream;

/** Under which names objects are restored. A table's own entry outranks its database's. */
public record Renaming(Map<String, String> databases, Map<TableName, TableName> tables) {
    public static final Renaming NONE = new Renaming(Map.of(), Map.of());

    public Renaming {
        if (Stream.concat(
                        databases.values().stream(),
                        tables.values().stream().flatMap(name -> Stream.of(name.database(), name.table())))
                .anyMatch(String::isBlank)) {
            throw new BadInput("A new name is empty.", "Give a name, or keep the old one.");
        }
    }

    public ObjectId apply(ObjectId id) {
        TableName own = id.isTable() ? tables.get(id.table()) : null;
        return own != null
                ? ObjectId.of(own)
                : id.isGlobal()
                        ? id
                        : new ObjectId(id.group(), databases.getOrDefault(id.database(), id.database()), id.name());
    }
}
