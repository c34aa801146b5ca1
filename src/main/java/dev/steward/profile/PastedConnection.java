package dev.steward.profile;

import dev.steward.failure.BadInput;
import dev.steward.text.Percent;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a connection from pasted text: a URI, a JDBC URL, a host, or a command from ClickHouse Cloud's console. */
public final class PastedConnection {
    /** As clickhouse-client takes them, these need no value. */
    private static final List<String> SECURE_SWITCHES = List.of("secure", "s", "ssl", "tls");

    private static final Pattern WORD = Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|[^\\s'\"]++)++");
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"]*)\"");
    private static final Pattern CLIENT = Pattern.compile("(?s)(\\S*/)?clickhouse[ -]client\\s.*");
    private static final Pattern BEFORE_QUERY =
            Pattern.compile("[^:]+://([^/?]*@)?(\\[[^]]*]|[^/?:@]*)(:\\d+)?(/[^?@]*)?(?=\\?(\\w+=|(?i:"
                    + String.join("|", SECURE_SWITCHES) + ")(&|$)))");
    /** What a console prints where the password belongs. */
    private static final Pattern PLACEHOLDER = Pattern.compile("<[\\w -]*password[\\w -]*>", Pattern.CASE_INSENSITIVE);

    private static final List<String> SECURE_SCHEMES = List.of("https", "clickhouses", "clickhouse+https");

    private static final List<String> OTHER_SCHEMES = List.of(
            "http",
            "clickhouse",
            "ch",
            "tcp",
            "clickhousedb",
            "clickhouse+http",
            "clickhouse+native",
            "clickhouse+connect",
            "clickhousedb+connect");

    private final Map<String, String> parts = new HashMap<>();

    private PastedConnection() {}

    /** Whether it describes a whole connection, and not only where the server is. */
    public static boolean isWhole(String text) {
        return text.contains("://") || CLIENT.matcher(text.strip()).matches();
    }

    /** No error repeats the text, which may hold a password. */
    public static ConnectionSettings parse(String text) {
        String line = text.strip().replaceFirst("^\\$ ", "").replaceFirst("(?s)^([\"'])(.*)\\1$", "$2");
        var pasted = new PastedConnection();
        if (line.matches("(?s)curl\\s.*")) {
            pasted.readCurl(wordsOf(line));
        } else if (CLIENT.matcher(line).matches()) {
            pasted.readClient(wordsOf(line));
        } else {
            pasted.readUri(line);
        }
        return pasted.settings();
    }

    /** The usual HTTP port for one of ClickHouse's usual native ports. Any other port is returned unchanged. */
    public static int httpPortFor(int port) {
        return port == 9000 ? ConnectionSettings.HTTP_PORT : port == 9440 ? ConnectionSettings.HTTPS_PORT : port;
    }

    static ConnectionSettings settingsOf(ConnectionUri uri) {
        var pasted = new PastedConnection();
        pasted.take(uri, uri.query());
        return pasted.settings();
    }

    private void readUri(String text) {
        String uri = text.replaceFirst("(?i)^jdbc:(?:(?:clickhouse|ch):(?=https?:))?", "");
        if (!uri.contains("://")) {
            uri = "clickhouse://" + (uri.contains(":") && ConnectionSettings.isHost(uri) ? "[" + uri + "]" : uri);
        }
        // JDBC puts the password into the query, @ and all. But a ? may also stand in a password before the host.
        Matcher plain = BEFORE_QUERY.matcher(uri);
        int query = plain.lookingAt() ? plain.end() : uri.length();
        ConnectionUri read = ConnectionUri.parse(uri.substring(0, query));
        take(read, uri.substring(Math.min(query + 1, uri.length())));
    }

    private void take(ConnectionUri read, String query) {
        if (!SECURE_SCHEMES.contains(read.scheme()) && !OTHER_SCHEMES.contains(read.scheme())) {
            throw new BadInput(
                    "Steward cannot connect through " + read.scheme() + "://.",
                    "Give ClickHouse's address, such as clickhouse://user@host:8123/database.");
        }
        for (String pair : query.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            String name = sides[0].toLowerCase(Locale.ROOT);
            String bare = SECURE_SWITCHES.contains(name) ? "true" : "";
            put(name, sides.length == 2 ? Percent.decoded(sides[1]) : bare);
        }
        put("host", read.host());
        put("port", read.port() == 0 ? "" : String.valueOf(read.port()));
        put("user", read.user());
        put("password", read.password().reveal());
        boolean page = read.scheme().startsWith("http") && read.database().matches("play|dashboard|ping");
        put("database", page ? "" : read.database().replaceFirst("/$", ""));
        put("secure", SECURE_SCHEMES.contains(read.scheme()) ? "true" : "");
    }

    private void readCurl(List<String> words) {
        readUri(words.stream()
                .filter(word -> word.matches("https?://.*"))
                .findFirst()
                .orElseThrow(() -> new BadInput("The curl command has no URL.", "Paste the server's address.")));
        String[] login = option(words, "--user", "-u").split(":", 2);
        put("user", login[0]);
        put("password", login.length == 2 ? login[1] : "");
        put("sslrootcert", option(words, "--cacert"));
        put("sslcert", option(words, "--cert", "-E"));
        put("sslkey", option(words, "--key"));
    }

    private void readClient(List<String> words) {
        words.stream()
                .filter(word -> word.startsWith("clickhouse://"))
                .findFirst()
                .ifPresent(this::readUri);
        put("host", option(words, "--host", "-h"));
        put("port", option(words, "--port"));
        put("user", option(words, "--user", "-u"));
        put("password", option(words, "--password"));
        put("database", option(words, "--database", "-d"));
        put("secure", words.contains("--secure") || words.contains("-s") ? "true" : "");
    }

    private ConnectionSettings settings() {
        String host = parts.getOrDefault("host", ConnectionSettings.DEFAULT_HOST);
        var tls = new TlsSettings(true, file("sslrootcert"), "", file("sslcert"), file("sslkey"), Secret.NONE, false);
        boolean secure = ConnectionSettings.isCloud(host)
                || tls.isCustom()
                || Stream.of("protocol", "interface").anyMatch(name -> "https".equalsIgnoreCase(parts.get(name)))
                || SECURE_SWITCHES.stream()
                        .anyMatch(name -> parts.getOrDefault(name, "").matches("(?i)true|1|yes|on|y|t"));
        String password = parts.getOrDefault("password", "");
        return new ConnectionSettings(
                host,
                parts.containsKey("port")
                        ? ConnectionSettings.parsePort(parts.get("port"))
                        : secure ? ConnectionSettings.HTTPS_PORT : ConnectionSettings.HTTP_PORT,
                secure,
                parts.getOrDefault("user", parts.getOrDefault("username", ConnectionSettings.DEFAULT_USER)),
                PLACEHOLDER.matcher(password).matches() ? Secret.NONE : new Secret(password),
                parts.getOrDefault("database", ConnectionSettings.DEFAULT_DATABASE),
                tls,
                null);
    }

    private @Nullable Path file(String name) {
        return TypedPath.optional(parts.getOrDefault(name, ""));
    }

    private void put(String name, String value) {
        if (!value.isEmpty()) {
            parts.put(name, value);
        }
    }

    private static String option(List<String> words, String... names) {
        for (int at = 0; at < words.size(); at++) {
            for (String name : names) {
                if (words.get(at).startsWith(name + "=")) {
                    return words.get(at).substring(name.length() + 1);
                }
                if (words.get(at).equals(name)
                        && at + 1 < words.size()
                        && !words.get(at + 1).startsWith("--")) {
                    return words.get(at + 1);
                }
            }
        }
        return "";
    }

    /** As a shell splits them, without the backslashes that join lines. */
    private static List<String> wordsOf(String command) {
        return WORD.matcher(command)
                .results()
                .map(MatchResult::group)
                .filter(word -> !word.equals("\\"))
                .map(word -> QUOTED.matcher(word).replaceAll("$1$2"))
                .toList();
    }
}
