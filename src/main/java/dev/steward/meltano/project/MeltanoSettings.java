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
 * @param origins where each value came from
 * @param warnings likely mistakes in these settings
 */
public record MeltanoSettings(
        ConnectionSettings connection, StateTables tables, Map<Setting, String> origins, List<String> warnings) {
    /** Reads the settings from environment variables alone. The result is empty if they configure no state backend. */
    public static Optional<MeltanoSettings> fromEnvironment(Map<String, String> process) {
        return process.containsKey(Setting.URI.variable())
                ? Optional.of(SettingSources.of(process).resolve())
                : Optional.empty();
    }

    /** Returns a value for display. The password is masked. */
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
