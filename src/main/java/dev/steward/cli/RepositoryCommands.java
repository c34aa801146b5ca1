package dev.steward.cli;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.failure.BadInput;
import dev.steward.profile.KeychainSecrets;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "repository",
        addMethodSubcommands = false,
        description = "Save a repository's location and options, to use saved:NAME in place of REPO.")
record RepositoryCommands(Invocation invocation, Output output) {

    @Command(name = "save", description = "Save a repository with its options.")
    void save(
            @Parameters(paramLabel = "NAME", description = "The name to use as saved:NAME.") String name,
            @Parameters(paramLabel = "REPO", description = "A folder, s3://bucket/prefix or sftp://user@host/path.")
                    String location,
            @Option(
                            names = "--keychain",
                            description =
                                    "Keep AWS_SECRET_ACCESS_KEY, STEWARD_SSH_PASSWORD and STEWARD_BACKUP_KEY in the keychain.")
                    boolean keep) {
        RepositoryConfig config = invocation.repositoryConfig(location).forSaving(invocation.environment(), keep);
        if (keep
                && config.key().isEmpty()
                && config.s3().secretKey().isEmpty()
                && config.sftp().secret().isEmpty()) {
            throw new BadInput(
                    "There is no secret to keep.",
                    "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or STEWARD_SSH_PASSWORD, or "
                            + RepositoryConfig.KEY_VARIABLE + ".");
        }
        // So that a malformed key or address is not saved.
        invocation.questions().open(config, invocation.environment());
        var given = new SavedRepositories.Named(name, config);
        boolean real = !invocation.isDryRun();
        SavedRepositories.Named named = keep && real ? saved().keepSecrets(given, invocation.job()) : given;
        if (real) {
            saved().save(named, invocation.job());
        }
        output.result(
                () -> SavedRepositories.toJson(named),
                () -> (real ? "Saved" : "Would save") + " repository " + name + ".");
    }

    @Command(name = "list", description = "List the saved repositories.")
    void list() {
        var table = new TextTable<>(saved().list(), "No repositories.")
                .left("NAME", SavedRepositories.Named::name)
                .left("LOCATION", named -> named.place().location())
                .left("IN THE KEYCHAIN", named -> kindsOf(named.place().kept()));
        saved().setAside().forEach(output::warn);
        output.list(table, SavedRepositories::toJson);
    }

    @Command(
            name = "forget",
            description = "Remove a saved repository. Its backups stay, and so does its key in the keychain.")
    void forget(@Parameters(paramLabel = "NAME", description = "The repository.") String name) {
        SavedRepositories.Named named = saved().named(name);
        if (!invocation.isDryRun()) {
            saved().forget(name, invocation.job());
        }
        output.result(
                () -> SavedRepositories.toJson(named),
                () -> (invocation.isDryRun() ? "Would forget" : "Forgot") + " repository " + name + ".");
    }

    private SavedRepositories saved() {
        return invocation.workbench().places();
    }

    private static String kindsOf(KeychainSecrets kept) {
        return String.join(", ", kept.ids().keySet()).replace('_', ' ');
    }
}
