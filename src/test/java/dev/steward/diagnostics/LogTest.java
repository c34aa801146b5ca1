package dev.steward.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.failure.Failure;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogTest {
    @TempDir
    Path folder;

    @Test
    void itKeepsFiveFilesAndReportsTheNewestLines() {
        var log = new Log(folder.resolve("100% logs"));

        IntStream.range(0, 70).forEach(n -> log.note(n + " " + "x".repeat(100_000)));
        log.note("the last");

        assertThat(LocalFiles.list(log.folder(), "")).hasSize(5);
        assertThat(Diagnostics.of(log, null))
                .startsWith("Steward ")
                .contains("] 69 x")
                .endsWith("] the last");
    }

    @Test
    void neitherAnExceptionsNorAServersWordsAreKept() {
        var log = new Log(folder);

        log.failure("A job", Failure.from(new IllegalStateException("hunter2", new IOException("hunter2"))));
        log.failure("A job", new Failure("\"http://u:hunter2@h\" is\nno name.", "", "password = 'hunter2'"));

        assertThat(Diagnostics.of(log, null))
                .contains("java.io.IOException", "at dev.steward.diagnostics.LogTest", "is no name")
                .doesNotContain("hunter2");
    }

    @Test
    void aFolderThatCannotBeWrittenStopsNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("logs"), "mine");

        new Log(file).note("lost");

        assertThat(file).hasContent("mine");
    }
}
