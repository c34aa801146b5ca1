package dev.steward.meltano.project;

import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The connection that Meltano would make.
 *
 * @param origins where each of the eight values came from
 * @param warnings the traps that these settings have fallen into, or may have
 */
public record MeltanoSettings(
        ConnectionSettings connection, StateTables tables, Map<Setting, String> origins, List<String> warnings) {
    /** From variables alone. Empty if they configure no state backend. */
    public static Optional<MeltanoSettings> fromEnvironment(Map<String, String> process) {
        return process.containsKey(Setting.URI.variable())
                ? Optional.of(Sources.of(process).resolve())
                : Optional.empty();
    }

    /** For people to read, so never the password. */
    public String shown(Setting setting) {
        return switch (setting) {
            case URI -> connection.url();
            case HOST -> connection.host();
            case PORT -> String.valueOf(connection.port());
            case USER -> connection.user();
            case PASSWORD ->
                connection.password().isEmpty()
                        ? "(none)"
                        : connection.password().toString();
            case DATABASE -> connection.database();
            case SECURE -> String.valueOf(connection.secure());
            case SCHEMA -> tables.schema();
            case TABLE -> tables.table();
        };
    }
}
