package dev.steward.journal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.FileFailure;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What a long step has finished so far. It is added to a line at a time, where an entry would be rewritten whole. */
public final class Ledger {
    private static final int FORMAT = 1;

    private final UUID id;
    private final Path file;

    Ledger(Path folder, UUID id) {
        this.id = id;
        file = folder.resolve(id + ".jsonl");
    }

    public UUID id() {
        return id;
    }

    /** A line that a crash has torn, or that a newer Steward wrote, counts as not there: its work is done again. */
    public List<JsonNode> lines() {
        var lines = new ArrayList<JsonNode>();
        for (String line : LocalFiles.readText(file).orElse("").lines().toList()) {
            try {
                Optional.of(JsonReader.read(line))
                        .filter(json -> json.path("format").asInt() == FORMAT)
                        .ifPresent(lines::add);
            } catch (InvalidJson torn) {
                // As above.
            }
        }
        return lines;
    }

    /** The line is on disk when this returns. */
    public synchronized void add(ObjectNode line) {
        LocalFiles.createFolders(LocalFiles.parentOf(file));
        try {
            Files.writeString(
                    file,
                    "\n" + JsonWriter.compact(line.put("format", FORMAT)),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND,
                    StandardOpenOption.DSYNC);
        } catch (IOException e) {
            throw new FileFailure("write", file, e);
        }
    }
}
