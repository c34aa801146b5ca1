package dev.steward.storage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Objects that each have a {@code name}, in one versioned JSON file. A file that cannot be read is reported, and never replaced. */
public record NamedList(Path file, String field, int format) {
    /** The one that was saved last comes first. */
    public List<JsonNode> read() {
        try {
            JsonNode json = JsonReader.read(LocalFiles.readText(file).orElse("{}"));
            if (json.path("format").asInt() > format) {
                throw new Failure("A newer Steward wrote " + file + ".", "Upgrade Steward to read it.");
            }
            return json.path(field).valueStream().toList();
        } catch (InvalidJson e) {
            throw e.in(file.toString());
        }
    }

    /** In place of one of that name. */
    public void put(JsonNode entry, Job job) {
        rewrite(Stream.of(entry), entry.path("name").asText(), job);
    }

    public void remove(String name, Job job) {
        rewrite(Stream.empty(), name, job);
    }

    private void rewrite(Stream<JsonNode> first, String without, Job job) {
        synchronized (NamedList.class) {
            LockFile.exclusive(file.resolveSibling(file.getFileName() + ".lock"), job)
                    .during(() -> {
                        List<JsonNode> all = Stream.concat(
                                        first,
                                        read().stream()
                                                .filter(other -> !other.path("name")
                                                        .asText()
                                                        .equals(without)))
                                .toList();
                        LocalFiles.write(
                                file,
                                Content.of(JsonWriter.indented(JsonWriter.object()
                                                .put("format", format)
                                                .set(field, JsonWriter.array(all, entry -> entry)))
                                        + "\n"));
                    });
        }
    }
}
