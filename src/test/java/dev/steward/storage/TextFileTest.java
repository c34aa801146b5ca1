package dev.steward.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFileTest {
    private static final String TEXT = "a=1\r\nb=café\rc=3\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
    void readsUtf8AndWhatAByteOrderMarkNames(String charset, boolean marked) throws IOException {
        assertThat(TextFile.read(saved(charset, marked), 100)).isEqualTo("a=1\nb=café\nc=3\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            windows-1252 | false | is not UTF-8 at line 2, column 6
            UTF-16LE     | false | UTF-16 without a byte-order mark
            UTF-16BE     | false | has a zero byte at line 1, column 1
            UTF-32LE     | true  | it is UTF-32
            """)
    void refusesOtherEncodingsAndNamesTheCause(String charset, boolean marked, String cause) throws IOException {
        Path file = saved(charset, marked);

        assertThatThrownBy(() -> TextFile.read(file, 100))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll(file.toString(), cause, "Save the file as UTF-8");
    }

    @Test
    void namesAFileThatIsTooLargeMissingOrAFolder() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "12345");

        assertThat(TextFile.read(file, 5)).isEqualTo("12345");
        assertThatThrownBy(() -> TextFile.read(file, 4)).hasMessageContaining("larger than the limit of 4 B");
        assertThatThrownBy(() -> TextFile.read(folder.resolve("none"), 4)).hasMessageContaining("no such file");
        assertThatThrownBy(() -> TextFile.read(folder, 4)).hasMessageContaining("it is a folder");
    }

    private Path saved(String charset, boolean marked) throws IOException {
        return Files.writeString(folder.resolve("file"), (marked ? "\uFEFF" : "") + TEXT, Charset.forName(charset));
    }
}
