package dev.steward.schema;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A database on a server. */
public record LiveDatabase(
        String name, String engine, @Nullable UUID uuid) {
    /** The names of those whose tables can be listed without contacting another system. */
    public static List<String> namesOfLocal(List<LiveDatabase> databases) {
        return databases.stream()
                .filter(database -> !database.isProxy())
                .map(LiveDatabase::name)
                .toList();
    }

    /** A definition that has only the engine's name. */
    Definition outline() {
        return new Definition(ObjectKind.DATABASE, List.of(name), uuid, " ENGINE = " + engine);
    }

    /** Whether a CREATE in it may choose the new object's UUID. */
    public boolean acceptsUuids() {
        return engine.equals("Atomic");
    }

    /** Whether its tables belong to another system, and come back by themselves with the database. */
    public boolean isProxy() {
        return engine.matches("(Materialized)?(MySQL|PostgreSQL)|SQLite|DataLakeCatalog");
    }
}
