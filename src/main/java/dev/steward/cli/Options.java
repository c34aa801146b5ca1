package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;

import dev.steward.clickhouse.Server;
import dev.steward.failure.BadInput;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.project.MeltanoProject;
import dev.steward.meltano.project.MeltanoSettings;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.ConnectionUri;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.PastedConnection;
import dev.steward.profile.Secret;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Profiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, before or after its name. */
final class Options {
    @Option(
            names = "--uri",
            paramLabel = "URI",
            scope = ScopeType.INHERIT,
            description =
                    "The server: clickhouse://user@host:8123/database, https://... for TLS, or a JDBC URL. STEWARD_PASSWORD gives the password.")
    @Nullable
    String uri;

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            description = "A saved connection. Its password is in the keychain or STEWARD_PASSWORD.")
    @Nullable
    String profile;

    @Option(names = "--meltano-project", paramLabel = "DIR", description = "Connect as Meltano would in this project.")
    @Nullable
    Path project;

    @Option(
            names = "--meltano-environment",
            paramLabel = "NAME",
            description = "The Meltano environment, like Meltano's --environment.")
    @Nullable
    String projectEnvironment;

    @Option(names = "--env-file", paramLabel = "F", description = "Read this file instead of the project's .env.")
    @Nullable
    Path envFile;

    @Option(names = "--sandbox", description = "Use the embedded sample server.")
    boolean sandbox;

    @Option(
            names = "--state-schema",
            paramLabel = "DB",
            description = "The database with Meltano's tables (default: meltano).")
    @Nullable
    String stateSchema;

    @Option(names = "--state-table", paramLabel = "NAME", description = "Meltano's state table (default: state).")
    @Nullable
    String stateTable;

    @Option(names = "--read-only", description = "Refuse every change to the server.")
    boolean readOnly;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Option(names = "--dry-run", description = "Print the plan and change nothing.")
    boolean dryRun;

    @Option(names = "--yes", description = "Apply the plan without asking.")
    boolean yes;

    @Option(names = "--verbose", description = "Show the stack trace of an internal error.")
    boolean verbose;

    @Option(names = "--reveal", description = "Print passwords and keys, too.")
    boolean reveal;

    @Mixin
    RouteOptions route = new RouteOptions();

    @Mixin
    RepositoryOptions repository = new RepositoryOptions(route);

    /** The whole command line. */
    List<String> arguments = List.of();

    private final Map<String, String> environment;

    Options(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Adds these options to the root command, from which every other command inherits them. */
    void addTo(CommandSpec root) {
        for (OptionSpec option : CommandSpec.forAnnotatedObject(this).options()) {
            root.addOption(option.toBuilder().scopeType(ScopeType.INHERIT).build());
        }
    }

    /** The given tables, unless the options name others. */
    StateTables tablesOr(StateTables usual) {
        return new StateTables(
                requireNonNullElse(stateSchema, usual.schema()), requireNonNullElse(stateTable, usual.table()));
    }

    /** Counts how many of some options that exclude each other are given. */
    static int given(Boolean... options) {
        return Collections.frequency(List.of(options), true);
    }

    Server.Access access() {
        return readOnly ? Server.Access.READ_ONLY : Server.Access.READ_WRITE;
    }

    boolean namesDestination() {
        return sandbox || profile != null || uri != null || project != null;
    }

    /** Meltano's settings, if the connection comes from them. */
    Optional<MeltanoSettings> meltano() {
        if (project == null) {
            return namesDestination() ? Optional.empty() : MeltanoSettings.fromEnvironment(environment);
        }
        Path variables = envFile == null ? null : envFile.toAbsolutePath();
        var meltano = new MeltanoProject(project, requireNonNullElse(projectEnvironment, ""), variables);
        return Optional.of(meltano.resolve(environment));
    }

    /** From the options, or else from Meltano's variables. */
    Optional<Destination> destination(Profiles profiles, Consumer<String> warn) {
        requireOneDestination();
        if (sandbox) {
            return Optional.of(Destination.SANDBOX);
        }
        if (profile != null) {
            return Optional.of(adjusted(profiles.named(profile)));
        }
        if (uri == null) {
            return meltano().map(meltano -> remote(meltano.connection(), meltano.tables()));
        }
        // A single word is more likely a typing mistake than a host name.
        ConnectionSettings settings = uri.matches("(?s)localhost|.*[.:].*")
                ? PastedConnection.parse(uri)
                : ConnectionUri.parse(uri).toSettings();
        if (!settings.password().isEmpty()) {
            warn.accept("Others on this machine can see a password inside --uri. Prefer STEWARD_PASSWORD.");
        }
        return Optional.of(remote(settings, StateTables.DEFAULT));
    }

    private boolean mayUseSftp() {
        return arguments.stream().anyMatch(repository::mayUseSftp);
    }

    private void requireOneDestination() {
        if (given(sandbox, profile != null, uri != null, project != null) > 1) {
            throw new BadInput(
                    "Only one of --uri, --profile, --meltano-project and --sandbox can be given.",
                    "Leave the others out.");
        }
        if (sandbox && (stateSchema != null || stateTable != null)) {
            throw new BadInput("--sandbox does not go with --state-schema or --state-table.", "Leave one of them out.");
        }
        if (sandbox && route.areGiven(mayUseSftp())) {
            throw new BadInput("--sandbox does not go with the TLS and SSH options.", "Leave them out.");
        }
        if (project == null && (projectEnvironment != null || envFile != null)) {
            throw new BadInput(
                    "--meltano-environment and --env-file need --meltano-project.", "Name the project's folder.");
        }
    }

    private Destination.Remote remote(ConnectionSettings settings, StateTables tables) {
        return adjusted(new Destination.Remote(settings, tables));
    }

    /** The variables give the secrets that are not in the keychain. The keychain itself is opened only to connect. */
    private Destination.Remote adjusted(Destination.Remote given) {
        Destination.Remote remote = given.with(route.applyTo(given.settings(), mayUseSftp()), tablesOr(given.tables()));
        for (LoginSecret secret : LoginSecret.values()) {
            if (secret.isMissingFrom(remote.settings()) && !remote.kept().has(secret.word())) {
                remote = remote.with(secret, new Secret(environment.getOrDefault(secret.variable(), "")));
            }
        }
        return remote;
    }
}
