package dev.steward.workbench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.FileFailure;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;
import java.util.Optional;

/** How the user left the window. Nothing in it is worth an error, so a file that cannot be used counts as empty. */
public record SavedLayout(Path file) {
    private static final int FORMAT = 1;

    public ObjectNode read() {
        return stored().filter(json -> json.path("format").asInt() == FORMAT).orElseGet(JsonWriter::object);
    }

    /** A file that a newer Steward wrote is not overwritten. */
    public void write(ObjectNode layout) {
        if (stored().filter(json -> json.path("format").asInt() > FORMAT).isEmpty()) {
            LocalFiles.write(file, Content.of(JsonWriter.indented(layout.put("format", FORMAT)) + "\n"));
        }
    }

    private Optional<ObjectNode> stored() {
        try {
            return JsonReader.read(LocalFiles.readText(file).orElse("{}")) instanceof ObjectNode json
                    ? Optional.of(json)
                    : Optional.empty();
        } catch (InvalidJson | FileFailure unusable) {
            return Optional.empty();
        }
    }
}
