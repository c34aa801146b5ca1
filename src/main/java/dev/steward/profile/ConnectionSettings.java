package dev.steward.profile;

import dev.steward.failure.BadInput;
import java.util.regex.Pattern;

/**
 * How to reach one server's HTTP interface.
 *
 * @param host a name or an address; an IPv6 address has no brackets
 * @param database the connection's current database
 * @param secure whether HTTPS is used; always so on ports 443 and 8443, as with Meltano
 */
public record ConnectionSettings(String host, int port, boolean secure, String user, Secret password, String database) {
    public static final String DEFAULT_HOST = "localhost";
    public static final int HTTP_PORT = 8123;
    public static final int HTTPS_PORT = 8443;
    public static final String DEFAULT_USER = "default";
    public static final String DEFAULT_DATABASE = "default";

    private static final Pattern HOST = Pattern.compile("[\\p{L}\\p{N}._-]+|[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,}");

    public ConnectionSettings {
        if (!HOST.matcher(host).matches()) {
            throw new BadInput(
                    "The host is not a name or an address.",
                    "Give it without a scheme, port or path, such as ch.example.com.");
        }
        secure = secure || port == 443 || port == HTTPS_PORT;
    }

    /** The text is not repeated in the error, because in a misread URI it is a piece of the password. */
    public static int parsePort(String text) {
        int port = text.strip().matches("[0-9]{1,5}") ? Integer.parseInt(text.strip()) : -1;
        if (port < 0 || port > 65_535) {
            throw new BadInput(
                    "The port is not a number up to 65535.", "ClickHouse serves HTTP on 8123 and HTTPS on 8443.");
        }
        return port;
    }

    public ConnectionSettings withPassword(Secret other) {
        return new ConnectionSettings(host, port, secure, user, other, database);
    }

    /** {@code host:port} */
    public String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    public String url() {
        return (secure ? "https://" : "http://") + address();
    }
}
