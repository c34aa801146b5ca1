package dev.steward.workbench;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import dev.steward.json.FormatVersion;
import dev.steward.json.JsonRecords;
import dev.steward.json.JsonWriter;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;
import java.util.Optional;

/** The file with the window's layout. Nothing in it is worth an error, so a file that cannot be used counts as empty. */
public record SavedLayout(Path file) {
    private static final int FORMAT = 1;

    public WindowLayout read() {
        return readAs(FormatVersion.class)
                .filter(version -> version.format() == FORMAT)
                .flatMap(version -> readAs(WindowLayout.class))
                .orElse(WindowLayout.NONE);
    }

    /** A file that a newer Steward wrote is not overwritten. */
    public void write(WindowLayout layout) {
        if (readAs(FormatVersion.class)
                .filter(version -> version.format() > FORMAT)
                .isEmpty()) {
            LocalFiles.write(
                    file,
                    Content.of(JsonWriter.indented(JsonRecords.toJson(layout).put("format", FORMAT)) + "\n"));
        }
    }

    private <T> Optional<T> readAs(Class<T> type) {
        try {
            return LocalFiles.readText(file).map(text -> JsonRecords.read(text, type));
        } catch (BadInput | FileFailure unusable) {
            return Optional.empty();
        }
    }
}
