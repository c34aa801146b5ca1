package dev.steward.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.net.URL;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Ends each help page with the examples of its command and subcommands. */
final class Examples {
    private static final int MOST = 8;

    private Examples() {}

    static void addTo(CommandLine root) {
        Map<String, CommandLine.IHelpSectionRenderer> sections = new LinkedHashMap<>(root.getHelpSectionMap());
        sections.put(UsageMessageSpec.SECTION_KEY_FOOTER, Examples::footerOf);
        root.setHelpSectionMap(sections);
    }

    static List<String> all() {
        URL file = requireNonNull(Examples.class.getResource("examples.txt"));
        String text = Uncheck.get(() -> IOUtils.toString(file, UTF_8));
        return text.lines().filter(line -> !line.isBlank()).toList();
    }

    private static String footerOf(Help help) {
        String command = help.commandSpec().qualifiedName() + " ";
        return all().stream()
                .filter(example -> (example + " ").startsWith(command))
                .limit(MOST)
                .map(example -> "  " + example + System.lineSeparator())
                .collect(joining("", "%nExamples:%n".formatted(), ""));
    }
}
