package dev.steward.workbench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.storage.NamedList;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** The connections that the user has named. Passwords are not saved. */
public final class Profiles {
    private static final int FORMAT = 1;

    private final NamedList saved;

    public Profiles(Path file) {
        saved = new NamedList(file, "profiles", FORMAT);
    }

    public List<Destination.Remote> list() {
        return saved.read().stream()
                .map(Profiles::fromJson)
                .sorted(Comparator.comparing(Destination.Remote::name))
                .toList();
    }

    public Destination.Remote named(String name) {
        return list().stream()
                .filter(profile -> profile.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new BadInput("There is no profile named " + name + ".", "steward connection list shows them."));
    }

    public void save(Destination.Remote profile, Job job) {
        if (profile.name().isBlank()) {
            throw new BadInput("A profile needs a name.", "Give it one, such as prod-eu.");
        }
        saved.put(toJson(profile), job);
    }

    public void forget(String name, Job job) {
        saved.remove(named(name).name(), job);
    }

    public static ObjectNode toJson(Destination.Remote profile) {
        ConnectionSettings settings = profile.settings();
        return JsonWriter.object()
                .put("name", profile.name())
                .put("host", settings.host())
                .put("port", settings.port())
                .put("secure", settings.secure())
                .put("user", settings.user())
                .put("database", settings.database())
                .put("production", profile.production())
                .setAll(profile.tables().toJson());
    }

    private static Destination.Remote fromJson(JsonNode json) {
        return new Destination.Remote(
                new ConnectionSettings(
                        json.path("host").asText(),
                        json.path("port").asInt(),
                        json.path("secure").asBoolean(),
                        json.path("user").asText(),
                        Secret.NONE,
                        json.path("database").asText()),
                StateTables.fromJson(json),
                json.path("name").asText(),
                json.path("production").asBoolean());
    }
}
