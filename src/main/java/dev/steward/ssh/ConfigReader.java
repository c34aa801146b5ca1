package dev.steward.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.FileFailure;
import dev.steward.failure.Refusal;
import dev.steward.profile.SshSettings;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.common.util.SelectorUtils;

/**
 * Finds the lines of {@code ~/.ssh/config} that apply to one host, and follows {@code Include}.
 *
 * <p>The library matches the wildcards. Its {@code HostConfigEntry} is not used, because it skips {@code Include}, fails on any
 * {@code Match}, and splits quoted paths. It would miss a {@code ProxyJump}, or shut the user out of every host.
 */
final class ConfigReader {
    private static final Pattern LINE = Pattern.compile("\\s*(\\w+)(?:\\s*=\\s*|\\s+)(.*)");
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\\\ |\\S)++");
    private static final int MAX_DEPTH = 16;

    /** From the weakest to the strongest. */
    private enum Applies {
        NO,
        UNKNOWN,
        YES;

        static Applies when(boolean condition) {
            return condition ? YES : NO;
        }

        Applies and(Applies other) {
            return compareTo(other) < 0 ? this : other;
        }
    }

    private final SshSettings typed;
    private final Path folder;
    private final List<ConfigLine> found = new ArrayList<>();
    private boolean wantsFinalPass;
    private boolean finalPass;

    private ConfigReader(SshSettings typed, Path folder) {
        this.typed = typed;
        this.folder = folder;
    }

    /** In the order of the files. */
    static List<ConfigLine> linesFor(SshSettings typed, Path folder) {
        var reader = new ConfigReader(typed, folder);
        reader.read(folder.resolve("config"), Applies.YES, 0);
        if (reader.wantsFinalPass) {
            reader.finalPass = true;
            reader.read(folder.resolve("config"), Applies.YES, 0);
        }
        return reader.found;
    }

    /** Whether a pattern matches, and none of those that begin with an exclamation mark. */
    static boolean matches(List<String> patterns, String name) {
        List<String> matching = patterns.stream()
                .filter(pattern -> SelectorUtils.match(pattern.replaceFirst("^!", ""), name, false))
                .toList();
        return !matching.isEmpty() && matching.stream().noneMatch(pattern -> pattern.startsWith("!"));
    }

    private void read(Path file, Applies outer, int depth) {
        List<String> lines = textOf(file).lines().toList();
        Applies block = outer;
        for (int at = 0; at < lines.size(); at++) {
            Matcher parts = LINE.matcher(lines.get(at));
            if (!parts.matches()) {
                continue;
            }
            var line = new ConfigLine(file, at + 1, parts.group(1), wordsOf(parts.group(2)), block == Applies.YES);
            if (line.is("Host")) {
                block = outer.and(Applies.when(matches(line.words(), finalPass ? hostName() : typed.host())));
            } else if (line.is("Match")) {
                block = outer.and(match(line));
            } else if (block != Applies.NO && line.is("Include")) {
                include(line, block, depth + 1);
            } else if (block != Applies.NO) {
                found.add(line);
            }
        }
    }

    private void include(ConfigLine line, Applies block, int depth) {
        if (depth > MAX_DEPTH) {
            throw line.mistake("includes files that include each other");
        }
        for (String word : line.words()) {
            if (word.contains("%") || word.contains("${") || word.matches("~[^/].*")) {
                throw line.unsupported("has a placeholder that Steward cannot fill in", "Write the path out.");
            }
            String pattern = word.startsWith("~/") ? "../" + word.substring(2) : word;
            List<Path> paths =
                    List.of(pattern.startsWith("/") ? folder.toAbsolutePath().getRoot() : folder);
            for (String name : pattern.split("/", -1)) {
                paths = paths.stream()
                        .flatMap(parent -> childrenOf(parent, name, line).stream())
                        .toList();
            }
            paths.forEach(path -> read(path, block, depth));
        }
    }

    private List<Path> childrenOf(Path parent, String name, ConfigLine line) {
        if (!name.matches(".*[*?\\[].*")) {
            // The folder .ssh may be a link, so its parent is found by name.
            return List.of(parent.resolve(name).normalize());
        }
        var children = new ArrayList<Path>();
        if (Files.isDirectory(parent)) {
            try (DirectoryStream<Path> listed = Files.newDirectoryStream(parent, name)) {
                listed.forEach(children::add);
            } catch (IOException e) {
                throw new FileFailure("read", parent, e);
            } catch (IllegalArgumentException e) {
                throw line.mistake("has a pattern that cannot be read");
            }
        }
        return children.stream()
                .filter(child ->
                        name.startsWith(".") || !child.getFileName().toString().startsWith("."))
                .sorted()
                .toList();
    }

    /** Steward runs no command from the file, so it cannot decide {@code exec}. */
    private Applies match(ConfigLine line) {
        Applies all = Applies.YES;
        Iterator<String> words = line.words().iterator();
        while (words.hasNext()) {
            // Only a criterion is split. Its value may have equal signs of its own.
            String[] sides = words.next().split("=", 2);
            String word = sides[0].toLowerCase(Locale.ROOT);
            String criterion = word.replaceFirst("^!", "");
            boolean bare = List.of("all", "canonical", "final").contains(criterion);
            if (!bare && sides.length == 1 && !words.hasNext()) {
                throw line.mistake("has no value after " + criterion);
            }
            List<String> patterns =
                    bare ? List.of() : List.of((sides.length == 2 ? sides[1] : words.next()).split(",", -1));
            wantsFinalPass |= criterion.equals("final");
            Applies one = switch (criterion) {
                case "all" -> Applies.YES;
                case "canonical", "final" -> Applies.when(finalPass);
                case "host" -> Applies.when(matches(patterns, hostName()));
                case "originalhost" -> Applies.when(matches(patterns, typed.host()));
                case "user" -> Applies.when(matches(patterns, soFar().user()));
                case "localuser" -> Applies.when(matches(patterns, SshSettings.localUser()));
                default -> Applies.UNKNOWN;
            };
            all = all.and(word.startsWith("!") && one != Applies.UNKNOWN ? Applies.when(one == Applies.NO) : one);
        }
        return all;
    }

    private String hostName() {
        return soFar().host();
    }

    private HostConfig soFar() {
        return new HostConfig(typed, folder, found);
    }

    private static List<String> wordsOf(String text) {
        return WORD.matcher(text)
                .results()
                .map(MatchResult::group)
                .takeWhile(word -> !word.startsWith("#"))
                .map(word -> word.replaceAll("\"([^\"]*)\"|'([^']*)'|\\\\( )", "$1$2$3"))
                .toList();
    }

    private static String textOf(Path file) {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try {
            PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            if (view != null && view.readAttributes().permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
                throw new Refusal(
                        "Every user of this machine may change " + file + ", which decides where SSH connects.",
                        "Let only your user write that file, with chmod 600.");
            }
            return new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }
}
