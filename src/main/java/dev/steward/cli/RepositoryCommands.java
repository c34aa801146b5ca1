package dev.steward.cli;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.failure.BadInput;
import dev.steward.json.JsonWriter;
import dev.steward.profile.Secret;
import dev.steward.profile.TypedPath;
import dev.steward.storage.S3Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "repository", description = "Save where backups are kept, for saved:NAME in place of REPO.")
final class RepositoryCommands {
    private final Invocation invocation;
    private final Output output;

    RepositoryCommands(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Command(name = "save", description = "Save a repository with its options.")
    void save(
            @Parameters(paramLabel = "NAME", description = "For saved:NAME.") String name,
            @Parameters(paramLabel = "REPO", description = "A folder, or s3://bucket/prefix.") String location,
            @Option(
                            names = "--keychain",
                            description = "Keep AWS_SECRET_ACCESS_KEY and STEWARD_BACKUP_KEY in the keychain.")
                    boolean keep) {
        RepositoryConfig place = fromAnywhere(invocation.place(location), keep);
        if (keep && place.key().isEmpty() && place.s3().secretKey().isEmpty()) {
            throw new BadInput(
                    "There is no secret to keep.",
                    "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or " + RepositoryConfig.KEY_VARIABLE + ".");
        }
        // So that a malformed key or address is not saved.
        place.open(invocation.workbench().environment(), invocation.job());
        var given = new SavedRepositories.Named(name, place);
        boolean real = !invocation.options().dryRun;
        SavedRepositories.Named named = keep && real ? places().keepSecrets(given, invocation.job()) : given;
        if (real) {
            places().save(named, invocation.job());
        }
        output.result(
                () -> SavedRepositories.toJson(named),
                () -> (real ? "Saved" : "Would save") + " repository " + name + ".");
    }

    @Command(name = "list", description = "List the saved repositories.")
    void list() {
        List<SavedRepositories.Named> all = places().list();
        places().setAside().forEach(output::warn);
        output.result(
                () -> JsonWriter.array(all, SavedRepositories::toJson),
                () -> new TextTable<>(all)
                        .left("NAME", SavedRepositories.Named::name)
                        .left("LOCATION", named -> named.place().location())
                        .left(
                                "IN THE KEYCHAIN",
                                named -> String.join(
                                                ", ", named.place().kept().ids().keySet())
                                        .replace('_', ' '))
                        .orElse("No repositories."));
    }

    @Command(
            name = "forget",
            description = "Remove a saved repository. Its backups stay, and so does its key in the keychain.")
    void forget(@Parameters(paramLabel = "NAME", description = "The repository.") String name) {
        SavedRepositories.Named named = places().named(name);
        if (!invocation.options().dryRun) {
            places().forget(name, invocation.job());
        }
        output.result(
                () -> SavedRepositories.toJson(named),
                () -> (invocation.options().dryRun ? "Would forget" : "Forgot") + " repository " + name + ".");
    }

    private SavedRepositories places() {
        return invocation.workbench().places();
    }

    /** Without what depends on this run's folder and variables. A session's S3 keys would expire, so they are not taken. */
    private RepositoryConfig fromAnywhere(RepositoryConfig place, boolean withS3Keys) {
        Map<String, String> environment = invocation.workbench().environment();
        boolean inS3 = place.location().startsWith("s3://");
        S3Settings s3 = place.s3();
        if (withS3Keys
                && inS3
                && s3.profile().isEmpty()
                && environment.containsKey("AWS_ACCESS_KEY_ID")
                && !environment.containsKey("AWS_SESSION_TOKEN")) {
            s3 = new S3Settings(
                    s3.endpoint(),
                    s3.region(),
                    s3.pathStyle(),
                    "",
                    environment.get("AWS_ACCESS_KEY_ID"),
                    new Secret(environment.getOrDefault("AWS_SECRET_ACCESS_KEY", "")));
        }
        var key = new Secret(
                place.keyFile() == null && place.chBackupConfig() == null
                        ? environment.getOrDefault(RepositoryConfig.KEY_VARIABLE, "")
                        : "");
        return new RepositoryConfig(
                inS3 || place.location().isBlank()
                        ? place.location()
                        : RepositoryConfig.pathOf(place.location())
                                .toAbsolutePath()
                                .toString(),
                s3,
                key,
                TypedPath.optional(Objects.toString(place.keyFile(), "")),
                place.chunkSize(),
                TypedPath.optional(Objects.toString(place.chBackupConfig(), "")),
                place.kept(),
                place.needsKey());
    }
}
