package dev.steward.profile;

import dev.steward.failure.BadInput;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one server's HTTP interface.
 *
 * @param host a name or an address, behind a tunnel as the SSH server sees it; an IPv6 address has no brackets
 * @param database the connection's current database
 * @param secure whether HTTPS is used; always so on ports 443 and 8443, as with Meltano, and with any TLS setting
 */
public record ConnectionSettings(
        String host,
        int port,
        boolean secure,
        String user,
        Secret password,
        String database,
        TlsSettings tls,
        @Nullable SshSettings ssh) {
    public static final String DEFAULT_HOST = "localhost";
    public static final int HTTP_PORT = 8123;
    public static final int HTTPS_PORT = 8443;
    public static final String DEFAULT_USER = "default";
    public static final String DEFAULT_DATABASE = "default";

    private static final Pattern HOST =
            Pattern.compile("[\\p{L}\\p{N}._-]+|[0-9A-Fa-f.]*:[0-9A-Fa-f.]*:[0-9A-Fa-f.:]*");

    public ConnectionSettings {
        requireHost(host, "The host");
        secure = secure || port == 443 || port == HTTPS_PORT || tls.isCustom();
    }

    public ConnectionSettings(String host, int port, boolean secure, String user, Secret password, String database) {
        this(host, port, secure, user, password, database, TlsSettings.USUAL, null);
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

    public static boolean isCloud(String host) {
        return host.toLowerCase(Locale.ROOT).endsWith(".clickhouse.cloud");
    }

    public ConnectionSettings withPassword(Secret other) {
        return new ConnectionSettings(host, port, secure, user, other, database, tls, ssh);
    }

    public ConnectionSettings withTls(TlsSettings other) {
        return new ConnectionSettings(host, port, secure, user, password, database, other, ssh);
    }

    public ConnectionSettings through(@Nullable SshSettings other) {
        return new ConnectionSettings(host, port, secure, user, password, database, tls, other);
    }

    /** The name that the server goes by, in its certificate and in requests. */
    public String serverName() {
        return tls.name().isEmpty() ? host : tls.name();
    }

    /** Judged by the host name, which is all that is known before connecting. */
    public boolean isCloud() {
        return isCloud(serverName());
    }

    /** {@code host:port} */
    public String address() {
        return address(host, port);
    }

    public String url() {
        return (secure ? "https://" : "http://") + address();
    }

    public static String address(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    static boolean isHost(String text) {
        return HOST.matcher(text).matches();
    }

    static void requireHost(String host, String role) {
        if (!isHost(host)) {
            throw new BadInput(
                    role + " is not a name or an address.",
                    "Give the host without a scheme, port or path, such as ch.example.com.");
        }
    }
}
