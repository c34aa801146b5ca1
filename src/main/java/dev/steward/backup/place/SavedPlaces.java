package dev.steward.backup.place;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.profile.Secret;
import dev.steward.storage.NamedList;
import dev.steward.storage.S3Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The repositories that the user has named, in one file. Keys that were typed in are not saved. */
public final class SavedPlaces {
    private static final int FORMAT = 1;

    private final NamedList saved;

    /** A repository under the user's name for it. */
    public record Named(String name, Place place) {}

    public SavedPlaces(Path file) {
        saved = new NamedList(file, "repositories", FORMAT);
    }

    /** The one that was used last comes first. */
    public List<Named> list() {
        return saved.read().stream().map(SavedPlaces::fromJson).toList();
    }

    /** In place of one of that name. */
    public List<Named> save(Named named, Job job) {
        saved.put(toJson(named), job);
        return list();
    }

    public List<Named> forget(String name, Job job) {
        saved.remove(name, job);
        return list();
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
