package dev.steward.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HelpTest extends CliCase {
    @Test
    void everyExampleParsesAndEveryCommandHasOne() {
        Set<String> shown = new HashSet<>();
        for (String example : Examples.all()) {
            String[] words = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)")
                    .matcher(example)
                    .results()
                    .skip(1)
                    .map(word -> word.group().replaceAll("^[\"']|[\"']$", ""))
                    .toArray(String[]::new);
            commandsFor(words)
                    .parseArgs(words)
                    .asCommandLineList()
                    .forEach(command -> shown.add(command.getCommandSpec().qualifiedName()));
        }

        assertThat(shown).containsAll(namesUnder(commandsFor("--help")).toList());
    }

    @Test
    void helpEndsWithTheExamplesOfItsCommand() {
        assertThat(steward("locks", "clear", "--help").exits(0).out())
                .contains("Examples:\n  steward locks clear --stale")
                .doesNotContain("steward locks list");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        Path script = Files.writeString(
                home.resolve("completion"), steward("completion").exits(0).out());
        String typing =
                "source \"$0\"; try() { COMP_LINE=$*; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); _complete_steward; echo \"${COMPREPLY[@]}\"; }; try steward backup reh; try steward restore --with-d";

        Process bash = new ProcessBuilder("bash", "-c", typing, script.toString()).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo("rehearse\n--with-dependencies\n");
    }

    @Test
    void aFailedCommandIsInTheDiagnosticsWithoutItsArguments() {
        steward("backup", "list", home.resolve("absent").toString(), "--uri", "http://u:hunter2@127.0.0.1")
                .exits(1);

        assertThat(steward("diagnostics").exits(0).out())
                .contains("steward backup list: Cannot read")
                .doesNotContain("hunter2");
    }

    private CommandLine commandsFor(String... words) {
        var silence = new PrintWriter(Writer.nullWriter());
        return new Cli(
                        Wiring.workbench(environment, Clock.systemUTC()),
                        environment,
                        new Terminal(new BufferedReader(Reader.nullReader()), silence, silence, false),
                        (destination, access) -> {})
                .commandLine(List.of(words));
    }

    private static Stream<String> namesUnder(CommandLine command) {
        return Stream.concat(
                Stream.of(command.getCommandSpec().qualifiedName()),
                command.getSubcommands().values().stream().flatMap(HelpTest::namesUnder));
    }
}
