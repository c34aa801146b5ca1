package dev.steward.ssh;

import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.storage.LocalFiles;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.sshd.common.NamedResource;
import org.jspecify.annotations.Nullable;

/** What {@code ~/.ssh/config} says about one host. As in OpenSSH, what was typed wins, and then the first line. */
record HostConfig(SshSettings typed, Path folder, List<ConfigLine> lines) {
    private static final Pattern PLACEHOLDER = Pattern.compile("%.?|\\$\\{|^~");

    /** Refuses a host that OpenSSH would reach or check in a way that Steward cannot. */
    static HostConfig read(SshSettings typed, Path folder) {
        var config = new HostConfig(typed, folder, ConfigReader.linesFor(typed, folder));
        for (String keyword : List.of("CanonicalizeHostname", "BindAddress", "BindInterface", "RevokedHostKeys")) {
            config.first(keyword)
                    .filter(line -> !line.says("no", "false", "none"))
                    .ifPresent(line -> {
                        throw config.unsupported(line, "Limit that line to other hosts.");
                    });
        }
        return config;
    }

    /** The settings with the real host, port and user. */
    SshSettings server() {
        return new SshSettings(host(), port(), user(), typed.key(), typed.secret());
    }

    String host() {
        return first("HostName")
                .map(line -> hostIn(line, fill(line, line.value(), Map.of("%h", typed.host()))))
                .orElse(typed.host());
    }

    String user() {
        return typed.user().isEmpty()
                ? first("User").map(line -> fill(line, line.value(), Map.of())).orElseGet(SshSettings::localUser)
                : typed.user();
    }

    /** The jump hosts as they are written, the nearest first. */
    List<SshSettings> jumps() {
        ConfigLine line = first("ProxyJump", "ProxyCommand").orElse(null);
        if (line == null || line.says("none")) {
            return List.of();
        }
        if (line.is("ProxyCommand")) {
            throw unsupported(line, "Use ProxyJump in its place, or put ProxyCommand none for this host above it.");
        }
        String hosts = fill(line, line.value(), placeholders());
        try {
            return Stream.of(hosts.split(",", -1))
                    .map(jump -> SshSettings.parse(jump, null))
                    .toList();
        } catch (BadInput unreadable) {
            throw line.mistake("is not a list of [user@]host[:port]");
        }
    }

    /** The host and port under which the host key is known. */
    SshSettings knownAs() {
        return first("HostKeyAlias")
                .map(line -> new SshSettings(hostIn(line, line.value()), SshSettings.USUAL_PORT, "", null, Secret.NONE))
                .orElseGet(this::server);
    }

    List<Path> knownHostsFiles() {
        return pathsIn(first("UserKnownHostsFile").stream());
    }

    List<Path> identityFiles() {
        return pathsIn(all("IdentityFile"));
    }

    List<Path> certificateFiles() {
        return pathsIn(all("CertificateFile"));
    }

    boolean identitiesOnly() {
        return flag("IdentitiesOnly", false);
    }

    boolean usesKeys() {
        return flag("PubkeyAuthentication", true);
    }

    Optional<Path> agent(@Nullable Path usual) {
        ConfigLine line = first("IdentityAgent").orElse(null);
        if (line == null || line.says("SSH_AUTH_SOCK", "$SSH_AUTH_SOCK", "${SSH_AUTH_SOCK}")) {
            return Optional.ofNullable(usual);
        }
        if (line.value().startsWith("$")) {
            throw line.unsupported("names a variable that Steward does not read", "Write the path out.");
        }
        return pathsIn(Stream.of(line)).stream().findFirst();
    }

    boolean allows(InetAddress address) {
        return first("AddressFamily")
                .map(line -> !line.says(address.getAddress().length == 4 ? "inet6" : "inet"))
                .orElse(true);
    }

    /** Leaves out the algorithms that the file rules out. It never adds one that the library has switched off. */
    <T extends NamedResource> List<T> allowed(List<T> algorithms, String... keywords) {
        ConfigLine line = first(keywords).orElse(null);
        if (line == null || line.value().matches("[+^].*")) {
            return algorithms;
        }
        boolean removes = line.value().startsWith("-");
        List<String> patterns = List.of(line.value().substring(removes ? 1 : 0).split(",", -1));
        List<T> left = algorithms.stream()
                .filter(algorithm -> ConfigReader.matches(patterns, algorithm.getName()) != removes)
                .toList();
        if (left.isEmpty()) {
            throw line.unsupported(
                    "allows no algorithm that Steward has", "Allow one of " + NamedResource.getNames(algorithms) + ".");
        }
        return left;
    }

    private int port() {
        return typed.port() != SshSettings.NO_PORT
                ? typed.port()
                : first("Port").map(HostConfig::portIn).orElse(SshSettings.USUAL_PORT);
    }

    private static int portIn(ConfigLine line) {
        int port = line.value().matches("\\d{1,5}") ? Integer.parseInt(line.value()) : 0;
        if (port < 1 || port > 65_535) {
            throw line.mistake("is not a number from 1 to 65535");
        }
        return port;
    }

    private static String hostIn(ConfigLine line, String host) {
        try {
            return new SshSettings(host.toLowerCase(Locale.ROOT), SshSettings.NO_PORT, "", null, Secret.NONE).host();
        } catch (BadInput notAHost) {
            throw line.mistake("is not a name or an address");
        }
    }

    private boolean flag(String keyword, boolean usual) {
        return first(keyword).map(line -> !line.says("no", "false")).orElse(usual);
    }

    private List<Path> pathsIn(Stream<ConfigLine> given) {
        return given.filter(line -> !line.says("none"))
                .flatMap(line -> line.words().stream().map(word -> Path.of(fill(line, word, placeholders()))))
                .distinct()
                .toList();
    }

    private Map<String, String> placeholders() {
        String home = LocalFiles.parentOf(folder).toString();
        String alias = first("HostKeyAlias").map(ConfigLine::value).orElse(typed.host());
        return Map.of(
                "~", home,
                "%d", home,
                "%h", host(),
                "%n", typed.host(),
                "%p", String.valueOf(port()),
                "%r", user(),
                "%u", SshSettings.localUser(),
                "%k", alias);
    }

    private static String fill(ConfigLine line, String text, Map<String, String> values) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            String value = found.group().equals("%%") ? "%" : values.get(found.group());
            if (value == null || text.matches("~[^/\\\\].*")) {
                throw line.unsupported("has a placeholder that Steward cannot fill in", "Write the value out.");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    private Optional<ConfigLine> first(String... keywords) {
        return lines.stream()
                .filter(line -> Stream.of(keywords).anyMatch(line::is))
                .findFirst()
                .map(this::requireCertain);
    }

    private Stream<ConfigLine> all(String keyword) {
        return lines.stream().filter(line -> line.is(keyword)).map(this::requireCertain);
    }

    private ConfigLine requireCertain(ConfigLine line) {
        if (!line.certain()) {
            throw line.unsupported(
                    "may apply to " + typed.host() + ", under a Match that Steward cannot decide",
                    "Set it for this host in a Host section above, or limit the Match to other hosts.");
        }
        return line;
    }

    private Refusal unsupported(ConfigLine line, String remedy) {
        return line.unsupported(
                "applies to " + typed.host() + ". Steward cannot follow it, and so did not connect", remedy);
    }
}
