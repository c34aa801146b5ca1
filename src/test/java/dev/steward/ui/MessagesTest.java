package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.storage.LocalFiles;
import dev.steward.ui.model.Messages;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessagesTest {
    private static final Pattern FLAG_OR_COMMAND =
            Pattern.compile("[ (]--[a-z]|^--[a-z-]+ |(^|[ (])steward (?!key id)[a-z]");

    @Test
    void everyKeyThatIsUsedHasWordsAndNoneIsLeftOver() throws IOException {
        var used = new TreeSet<>(found("Messages\\.(?:of|count)\\(\\s*\"([^\"]+)\"", "src/main/java"));
        used.addAll(found("=\"%([^\"]+)\"", "src/main/resources"));

        assertThat(used).containsExactlyInAnyOrderElementsOf(Messages.BUNDLE.keySet());
    }

    @Test
    void noEntryIsAPieceToBeGluedToAnother() {
        assertThat(Messages.BUNDLE.keySet().stream().map(Messages::of)).allMatch(text -> text.equals(text.strip()));
    }

    @Test
    void noLayoutHasWordsOfItsOwn() throws IOException {
        assertThat(found(
                        "\\b(?:text|promptText|accessibleText|caption|title)=\"(?!%)([^\"]*[A-Za-z]{2}[^\"]*)\"",
                        "src/main/resources"))
                .isEmpty();
    }

    @Test
    void aValueIsPutInAsItIs() {
        assertThat(Messages.of("welcome.backTo", "$1 {0} 'x'")).isEqualTo("Back to $1 {0} 'x'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Replace it (--replace).",
                "Add --force.",
                "--yes accepts that.",
                "Run steward recover.",
                "(steward undo "
            })
    void aFlagOrACommandIsRecognised(String sentence) {
        assertThat(sentence).containsPattern(FLAG_OR_COMMAND);
    }

    /** The window shows a feature's sentences as they are. A flag or a command belongs in a remedy's choices. */
    @Test
    void noSentenceOfAFeatureNamesAFlagOrACommand() throws IOException {
        List<String> sentences =
                found("\"((?:[^\"\\\\\\n]|\\\\.)*)\"", Path.of("src/main/java"), "(?!.*/(cli|app|ui)/).*\\.java");

        assertThat(sentences.size()).isGreaterThan(1000);
        // The AWS command is another program, which the window cannot offer as a button.
        assertThat(sentences.stream()
                        .filter(FLAG_OR_COMMAND.asPredicate())
                        .filter(sentence -> !sentence.contains(" aws ")))
                .isEmpty();
    }

    private static List<String> found(String regex, String root) throws IOException {
        return found(regex, Path.of(root, "dev/steward/ui"), ".*\\.(java|fxml)");
    }

    private static List<String> found(String regex, Path root, String names) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file ->
                            file.toString().replace(File.separatorChar, '/').matches(names))
                    .flatMap(file -> Pattern.compile(regex)
                            .matcher(LocalFiles.readText(file).orElseThrow())
                            .results())
                    .map(match -> match.group(1))
                    .toList();
        }
    }
}
