package dev.steward.backup.place;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.profile.Secret;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.LockFile;
import dev.steward.storage.S3Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The repositories that the user has named, in one file. Keys that were typed in are not saved. */
public final class SavedPlaces {
    private static final int FORMAT = 1;

    private final Path file;

    /** A repository under the user's name for it. */
    public record Named(String name, Place place) {}

    public SavedPlaces(Path file) {
        this.file = file;
    }

    /** The one that was used last comes first. */
    public List<Named> list() {
        try {
            JsonNode json = JsonReader.read(LocalFiles.readText(file).orElse("{}"));
            if (json.path("format").asInt() > FORMAT) {
                throw new Failure("A newer Steward wrote " + file + ".", "Upgrade Steward to read it.");
            }
            return json.path("repositories")
                    .valueStream()
                    .map(SavedPlaces::fromJson)
                    .toList();
        } catch (InvalidJson e) {
            throw e.in(file.toString());
        }
    }

    /** In place of one of that name. */
    public List<Named> save(Named named, Job job) {
        return rewrite(Stream.of(named), named.name(), job);
    }

    public List<Named> forget(String name, Job job) {
        return rewrite(Stream.empty(), name, job);
    }

    private List<Named> rewrite(Stream<Named> first, String without, Job job) {
        synchronized (SavedPlaces.class) {
            return LockFile.exclusive(file.resolveSibling(file.getFileName() + ".lock"), job)
                    .during(() -> {
                        List<Named> all = Stream.concat(
                                        first,
                                        list().stream()
                                                .filter(other -> !other.name().equals(without)))
                                .toList();
                        LocalFiles.write(
                                file,
                                Content.of(JsonWriter.indented(JsonWriter.object()
                                                .put("format", FORMAT)
                                                .set("repositories", JsonWriter.array(all, SavedPlaces::toJson)))
                                        + "\n"));
                        return all;
                    });
        }
    }

    private static JsonNode toJson(Named named) {
        Place place = named.place();
        return JsonWriter.object()
                .put("name", named.name())
                .put("location", place.location())
                .put("endpoint", place.s3().endpoint())
                .put("region", place.s3().region())
                .put("path_style", place.s3().pathStyle())
                .put("aws_profile", place.s3().profile())
                .put("access_key_id", place.s3().accessKeyId())
                .put("key_file", Objects.toString(place.keyFile(), null))
                .put("chunk_size", place.chunkSize())
                .put("ch_backup_config", Objects.toString(place.chBackupConfig(), null));
    }

    private static Named fromJson(JsonNode json) {
        var s3 = new S3Settings(
                json.path("endpoint").asText(""),
                json.path("region").asText(""),
                json.path("path_style").isBoolean()
                        ? Boolean.valueOf(json.path("path_style").booleanValue())
                        : null,
                json.path("aws_profile").asText(""),
                json.path("access_key_id").asText(""),
                Secret.NONE);
        return new Named(
                json.path("name").asText(""),
                new Place(
                        json.path("location").asText(""),
                        s3,
                        Secret.NONE,
                        pathIn(json.path("key_file")),
                        json.path("chunk_size").asLong(),
                        pathIn(json.path("ch_backup_config"))));
    }

    private static @Nullable Path pathIn(JsonNode text) {
        return text.isTextual() ? Place.pathOf(text.textValue()) : null;
    }
}
