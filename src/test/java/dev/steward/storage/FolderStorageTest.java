package dev.steward.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderStorageTest {
    @TempDir
    Path folder;

    @Test
    void aFailedWriteLeavesTheOldObjectAndNoLitter() throws IOException {
        var storage = new FolderStorage(folder);
        storage.write("b/x", Content.of("old"));

        assertThatThrownBy(() -> storage.write("b/x", out -> {
                    out.write(new byte[100_000]);
                    throw new IOException("No space left on device");
                }))
                .hasMessageContaining("the disk is full");

        assertThat(folder.resolve("b/x")).hasContent("old");
        assertThat(folder.resolve("b").toFile().list()).containsExactly("x");
    }

    @Test
    void whatItWritesIsPrivate() throws IOException {
        new FolderStorage(folder).write("b/x", Content.of(""));

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("b"))))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("b/x"))))
                .isEqualTo("rw-------");
    }

    @Test
    void oneOfManyClaimsWins() {
        assertThat(IntStream.range(0, 16)
                        .parallel()
                        .filter(i -> new FolderStorage(folder).claim("b"))
                        .count())
                .isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "b/../../x", "/etc/x", "b\\..\\x", ""})
    void noKeyLeavesTheFolder(String key) {
        assertThatThrownBy(() -> new FolderStorage(folder).write(key, Content.of("")))
                .isInstanceOf(BadInput.class);
    }

    @Test
    void aDeniedFolderNamesCauseAndRemedy() {
        assertThat(new FileFailure("write to", folder, new AccessDeniedException(folder.toString())))
                .hasMessageContaining("permission denied")
                .hasMessageContaining("another folder");
    }
}
