package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.storage.LocalFiles;
import dev.steward.ui.model.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessagesTest {
    @Test
    void everyKeyThatIsUsedHasWordsAndNoneIsLeftOver() throws IOException {
        var used = new TreeSet<>(found("Messages\\.of\\(\\s*\"([^\"]+)\"", "src/main/java"));
        used.addAll(found("=\"%([^\"]+)\"", "src/main/resources"));

        assertThat(used).containsExactlyInAnyOrderElementsOf(Messages.BUNDLE.keySet());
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

    private static List<String> found(String regex, String root) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(root, "dev/steward/ui"))) {
            return files.filter(file -> file.toString().matches(".*\\.(java|fxml)"))
                    .flatMap(file -> Pattern.compile(regex)
                            .matcher(LocalFiles.readText(file).orElseThrow())
                            .results())
                    .map(match -> match.group(1))
                    .toList();
        }
    }
}
