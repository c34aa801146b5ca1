package dev.steward.meltano;

import dev.steward.failure.BadInput;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.ConnectionUri;
import dev.steward.profile.Secret;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;

/** The connection that Meltano would make. */
public record MeltanoSettings(ConnectionSettings connection, StateTables tables) {
    public static final String URI_VARIABLE = "MELTANO_STATE_BACKEND_URI";

    private static final String OVERRIDE_PREFIX = "MELTANO_STATE_BACKEND_CLICKHOUSE_";
    private static final Set<String> TRUE = Set.of("true", "1", "yes", "on");

    /** Empty if no state backend is configured. An override replaces its part of the URI, unless it is empty. */
    public static Optional<MeltanoSettings> fromEnvironment(Map<String, String> environment) {
        String uriText = environment.get(URI_VARIABLE);
        if (uriText == null) {
            return Optional.empty();
        }
        if (!uriText.toLowerCase(Locale.ROOT).startsWith("clickhouse://")) {
            throw new BadInput(
                    URI_VARIABLE + " does not begin with clickhouse://.",
                    "Meltano keeps no state in ClickHouse then. Connect with --uri.");
        }
        ConnectionUri uri = ConnectionUri.parse(uriText);
        BinaryOperator<String> setting =
                (name, fallback) -> orElse(environment.getOrDefault(OVERRIDE_PREFIX + name, ""), fallback);
        String portText = environment.get(OVERRIDE_PREFIX + "PORT");
        int overridingPort = portText == null ? 0 : ConnectionSettings.parsePort(portText);
        int port = overridingPort != 0 ? overridingPort : uri.port() != 0 ? uri.port() : ConnectionSettings.HTTP_PORT;
        var connection = new ConnectionSettings(
                setting.apply("HOST", orElse(uri.host(), ConnectionSettings.DEFAULT_HOST)),
                port,
                TRUE.contains(setting.apply("SECURE", "").toLowerCase(Locale.ROOT)),
                required("user", setting.apply("USER", uri.user())),
                new Secret(setting.apply("PASSWORD", uri.password().reveal())),
                required("database", setting.apply("DATABASE", uri.database())));
        var tables = new StateTables(
                setting.apply("SCHEMA", StateTables.DEFAULT.schema()),
                setting.apply("TABLE", StateTables.DEFAULT.table()));
        return Optional.of(new MeltanoSettings(connection, tables));
    }

    private static String required(String name, String value) {
        if (value.isEmpty()) {
            throw new BadInput(
                    "Meltano's settings name no ClickHouse " + name + ".",
                    "Put it into " + URI_VARIABLE + ", or set " + OVERRIDE_PREFIX + name.toUpperCase(Locale.ROOT)
                            + ".");
        }
        return value;
    }

    private static String orElse(String value, String fallback) {
        return value.isEmpty() ? fallback : value;
    }
}
