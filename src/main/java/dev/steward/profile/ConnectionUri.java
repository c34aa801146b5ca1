package dev.steward.profile;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.BadInput;
import dev.steward.text.Percent;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of {@code scheme://user:password@host:port/database?query}, split as Meltano splits them. A part that is
 * absent is empty, and an absent port is 0.
 */
public record ConnectionUri(
        String scheme, String user, Secret password, String host, int port, String database, String query) {
    private static final Pattern PARTS =
            Pattern.compile("(?<scheme>[A-Za-z][A-Za-z0-9+.-]*)://(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?"
                    + "(?:\\[(?<ipv6>[^\\]/?#]*)]|(?<host>[^:/?#]*))(?::(?<port>[^/?#]*))?"
                    + "(?<rest>(?:/+(?<database>[^?#]*))?(?:\\?(?<query>[^#]*))?(?:#.*)?)");
    private static final String FORM = "Write it as clickhouse://user@host:8123/database, or with https:// for TLS.";

    /** No error repeats the text, which may hold a password. */
    public static ConnectionUri parse(String text) {
        Matcher parts = PARTS.matcher(text.strip());
        if (!parts.matches()) {
            throw new BadInput("The connection URI cannot be read.", FORM);
        }
        if (parts.group("rest").contains("@")) {
            throw new BadInput(
                    "The connection URI has a /, ? or # in its user name or password.",
                    "Write them as %2F, %3F and %23, or give the password separately.");
        }
        String port = part(parts, "port");
        return new ConnectionUri(
                parts.group("scheme").toLowerCase(Locale.ROOT),
                Percent.decoded(part(parts, "user")),
                new Secret(Percent.decoded(part(parts, "password"))),
                (part(parts, "ipv6") + part(parts, "host")).toLowerCase(Locale.ROOT),
                port.isEmpty() ? 0 : ConnectionSettings.parsePort(port),
                part(parts, "database"),
                part(parts, "query"));
    }

    /** The settings that a URI given to Steward itself stands for, with ClickHouse's defaults for what it leaves out. */
    public ConnectionSettings toSettings() {
        return PastedConnection.settingsOf(this);
    }

    private static String part(Matcher parts, String name) {
        return requireNonNullElse(parts.group(name), "");
    }
}
