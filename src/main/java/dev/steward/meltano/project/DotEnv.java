package dev.steward.meltano.project;

import static java.util.Objects.requireNonNullElse;

import dev.steward.storage.TextFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@code .env} file as python-dotenv does. The Java dotenv libraries follow other rules. */
final class DotEnv {
    private static final int LARGEST = 4_000_000;
    private static final Pattern GAP = Pattern.compile("(?:\\s++|#.*+)*+");
    private static final Pattern BINDING = Pattern.compile("""
            (?:export\\h+)?+ (?:'(?<quotedName>[^']++)'|(?<name>[^=\\#\\s'][^=\\#\\s]*+)) \\h*+
            (?:(?<assigned>=) \\h*+ (?: '(?<single>(?:[^'\\\\]++|\\\\(?s:.))*+)'
                                     | "(?<double>(?:[^"\\\\]++|\\\\(?s:.))*+)"
                                     | (?!['"])(?<bare>.*+) ))?
            \\h*+ (?:\\#.*+)? (?:\\n|\\z)""", Pattern.COMMENTS | Pattern.UNIX_LINES);
    private static final Pattern ESCAPE_IN_DOUBLE_QUOTES = Pattern.compile("\\\\([\\\\'\"abfnrtv])");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(?<name>[^}:]*+)(?::-(?<fallback>[^}]*+))?}");

    private DotEnv() {}

    /** Skips a line that cannot be read, as Meltano does, and warns about it. */
    static Map<String, SourcedValue> read(Path file, Map<String, String> process, Consumer<String> warn) {
        String text = TextFile.read(file, LARGEST);
        var variables = new HashMap<String, SourcedValue>();
        Matcher gap = GAP.matcher(text);
        Matcher binding = BINDING.matcher(text);
        int line = 1;
        int counted = 0;
        int position = 0;
        while (gap.region(position, text.length()).lookingAt() && gap.end() < text.length()) {
            for (; counted < gap.end(); counted++) {
                line += text.charAt(counted) == '\n' ? 1 : 0;
            }
            String origin = file.getFileName() + ", line " + line;
            if (binding.region(gap.end(), text.length()).lookingAt()) {
                String name = requireNonNullElse(binding.group("quotedName"), binding.group("name"));
                if (binding.group("assigned") == null) {
                    variables.remove(name);
                } else {
                    variables.put(name, new SourcedValue(expanded(valueOf(binding), variables, process), origin));
                }
                position = binding.end();
            } else {
                warn.accept(origin + " is not NAME=value, and is ignored.");
                int lineEnd = text.indexOf('\n', gap.end());
                position = lineEnd < 0 ? text.length() : lineEnd;
            }
        }
        return variables;
    }

    private static String valueOf(Matcher binding) {
        if (binding.group("single") != null) {
            return binding.group("single").replaceAll("\\\\([\\\\'])", "$1");
        }
        if (binding.group("double") != null) {
            return ESCAPE_IN_DOUBLE_QUOTES
                    .matcher(binding.group("double"))
                    .replaceAll(escape -> Matcher.quoteReplacement(
                            String.valueOf("\\'\"\007\b\f\n\r\t\013".charAt("\\'\"abfnrtv".indexOf(escape.group(1))))));
        }
        return binding.group("bare").replaceFirst("\\s#.*", "").stripTrailing();
    }

    private static String expanded(String value, Map<String, SourcedValue> earlier, Map<String, String> process) {
        return VARIABLE.matcher(value).replaceAll(use -> {
            SourcedValue own = earlier.get(use.group(1));
            return Matcher.quoteReplacement(
                    own != null
                            ? own.value()
                            : process.getOrDefault(use.group(1), requireNonNullElse(use.group(2), "")));
        });
    }
}
