package dev.steward.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.FileFailure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderStorageTest extends StorageContract {
    @TempDir
    Path folder;

    @Override
    protected Storage emptyStorage() {
        return new FolderStorage(folder);
    }

    @Test
    void whatItWritesIsPrivate() throws IOException {
        storage.write("b/x", Content.of(""));

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("b"))))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("b/x"))))
                .isEqualTo("rw-------");
    }

    @Test
    void aFullDiskAndADeniedFolderAreNamed() {
        assertThatThrownBy(() -> storage.write("b/x", out -> {
                    throw new IOException("No space left on device");
                }))
                .hasMessageContaining("the disk is full");
        assertThat(new FileFailure("write to", folder, new AccessDeniedException(folder.toString())))
                .hasMessageContaining("permission denied")
                .hasMessageContaining("another folder");
    }
}
