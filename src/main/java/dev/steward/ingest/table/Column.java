package dev.steward.ingest.table;

import dev.steward.sql.Sql;
import java.util.Optional;

/** A column of a table, or an expression of its key, with its type as the server writes it. */
public record Column(String name, String type) {

    public Sql sql() {
        return Sql.name(name);
    }

    /** The type without LowCardinality and Nullable around it. */
    public String plainType() {
        return type.replaceFirst("^LowCardinality\\((.*)\\)$", "$1").replaceFirst("^Nullable\\((.*)\\)$", "$1");
    }

    public boolean isNullable() {
        return type.matches("(LowCardinality\\()?Nullable\\(.*");
    }

    /** Whether the type is stored as an integer of at most 64 bits, so that {@link #asInt128} leaves spare bits. */
    public boolean isCounter() {
        return !isNullable() && plainType().matches("U?Int(8|16|32|64)|Date(32)?|DateTime(64)?(\\(.*)?");
    }

    /** The integer that a counter is stored as. A cast alone would drop the fractions of a second. */
    public Sql asInt128() {
        return Sql.of(plainType().startsWith("DateTime64") ? "toInt128(reinterpretAsInt64(?))" : "toInt128(?)", sql());
    }

    /**
     * The value in milliseconds since the epoch. The result is empty unless the column is a time or a 64-bit integer.
     */
    Optional<Sql> epochMillis() {
        if (plainType().startsWith("Date")) {
            return Optional.of(Sql.of("toUnixTimestamp64Milli(toDateTime64(?, 3))", sql()));
        }
        return plainType().matches("U?Int64") ? Optional.of(Sql.of("toInt64(?)", sql())) : Optional.empty();
    }
}
