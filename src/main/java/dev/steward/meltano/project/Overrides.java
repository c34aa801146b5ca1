package dev.steward.meltano.project;

import dev.steward.failure.BadInput;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.ConnectionUri;
import dev.steward.profile.Secret;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Applies the eight {@code state_backend.clickhouse} settings to the URI. Each one that is not empty replaces its part
 * of the URI.
 */
final class Overrides {
    private static final String DEFAULT = "the default";

    private final Map<Setting, SourcedValue> found;
    private final Set<String> warnings;
    private final Map<Setting, String> origins = new EnumMap<>(Setting.class);
    private final SourcedValue uri;

    Overrides(Map<Setting, SourcedValue> found, Set<String> warnings) {
        this.found = found;
        this.warnings = warnings;
        this.uri = found.getOrDefault(Setting.URI, new SourcedValue("systemdb", DEFAULT));
    }

    static boolean isTrue(String text) {
        return text.matches("(?i)true|1|yes|on");
    }

    MeltanoSettings applyToUri() {
        if (!uri.value().toLowerCase(Locale.ROOT).startsWith("clickhouse://")) {
            throw new BadInput(
                    "Meltano keeps no state in ClickHouse here: state_backend.uri (from " + uri.origin()
                            + ") does not begin with clickhouse://.",
                    "Set " + Setting.URI.variable()
                            + " as it is set where the pipelines run, or connect to the server directly.");
        }
        ConnectionUri parts = from(uri, () -> ConnectionUri.parse(uri.value()));
        String user = required(Setting.USER, parts.user());
        String database = required(Setting.DATABASE, parts.database());
        String host = choose(Setting.HOST, parts.host(), ConnectionSettings.DEFAULT_HOST);
        int port = port(parts);
        String secure = choose(Setting.SECURE, "", "false");
        var password = new Secret(choose(Setting.PASSWORD, parts.password().reveal(), ""));
        ConnectionSettings connection = from(
                found.getOrDefault(Setting.HOST, uri),
                () -> new ConnectionSettings(host, port, isTrue(secure), user, password, database));
        if (connection.secure() && !isTrue(secure)) {
            origins.put(Setting.SECURE, "port " + port);
        }
        var tables = new StateTables(
                choose(Setting.SCHEMA, "", StateTables.DEFAULT.schema()),
                choose(Setting.TABLE, "", StateTables.DEFAULT.table()));
        warnOfTraps(parts, secure, connection, tables);
        return new MeltanoSettings(connection, tables, origins, List.copyOf(warnings));
    }

    private int port(ConnectionUri parts) {
        SourcedValue override = found.get(Setting.PORT);
        if (override != null && from(override, () -> ConnectionSettings.parsePort(override.value())) == 0) {
            found.remove(Setting.PORT);
        }
        return ConnectionSettings.parsePort(choose(
                Setting.PORT,
                parts.port() == 0 ? "" : String.valueOf(parts.port()),
                String.valueOf(ConnectionSettings.HTTP_PORT)));
    }

    private String required(Setting setting, String inUri) {
        String value = choose(setting, inUri, "");
        if (value.isEmpty()) {
            throw new BadInput(
                    "Meltano's settings name no ClickHouse " + setting.word() + ".",
                    "Put it into the URI (" + uri.origin() + "), or set " + setting.variable() + ".");
        }
        return value;
    }

    private String choose(Setting setting, String inUri, String fallback) {
        SourcedValue chosen = found.get(setting);
        if (chosen == null || chosen.value().isEmpty()) {
            chosen = inUri.isEmpty()
                    ? new SourcedValue(fallback, DEFAULT)
                    : new SourcedValue(inUri, "the URI, from " + uri.origin());
        }
        origins.put(setting, chosen.origin());
        return chosen.value();
    }

    private void warnOfTraps(ConnectionUri parts, String secure, ConnectionSettings connection, StateTables tables) {
        if (DEFAULT.equals(origins.get(Setting.SCHEMA))
                && !List.of(tables.schema(), ConnectionSettings.DEFAULT_DATABASE)
                        .contains(connection.database())) {
            warnings.add("State is in " + tables.states() + ", not in the database " + connection.database()
                    + ". Only the schema setting moves Meltano's tables.");
        }
        if (connection.secure() && connection.port() == ConnectionSettings.HTTP_PORT) {
            warnings.add(
                    "secure is on, but the port is 8123, where ClickHouse usually has no TLS. Meltano does not switch to 8443 by itself.");
        }
        if (!isTrue(secure) && !secure.matches("(?i)false|0|no|off")) {
            warnings.add("Meltano takes this value of secure as false. Only true, 1, yes and on are true.");
        }
        if (!parts.query().isEmpty()) {
            warnings.add(
                    "Meltano ignores what follows the ? in its URI. Use the state_backend.clickhouse settings instead.");
        }
        if ((tables.schema() + tables.table()).matches(".*[-. ].*")) {
            warnings.add("Meltano cannot write to a schema or table whose name has a hyphen, a dot or a space.");
        }
    }

    private static <T> T from(SourcedValue source, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (BadInput mistake) {
            throw new BadInput(mistake.problem() + " It comes from " + source.origin() + ".", mistake.remedy());
        }
    }
}
