package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.project.MeltanoSettings;
import dev.steward.profile.Colour;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.LoginSecret;
import dev.steward.text.Words;
import dev.steward.workbench.ConnectionTest;
import dev.steward.workbench.Connections;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Profiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "connection", addMethodSubcommands = false, description = "Show, test or save a connection.")
record ConnectionCommands(Invocation invocation, Output output) {

    @Command(name = "show", description = "Print the resolved settings without connecting.")
    void show() {
        Destination destination = invocation.requiredDestination();
        Destination.Remote remote = invocation.options().reveal
                ? connections().unlock(destination, invocation.job())
                : connections().resolve(destination, invocation.job());
        ConnectionSettings settings = remote.settings();
        ObjectNode json = JsonWriter.object()
                .put("host", settings.host())
                .put("port", settings.port())
                .put("user", settings.user())
                .put("database", settings.database())
                .put("secure", settings.secure())
                .put("schema", remote.tables().schema())
                .put("table", remote.tables().table());
        json.setAll(Profiles.routeOf(settings));
        if (!remote.name().isEmpty()) {
            json.put("production", remote.production()).put("read_only", remote.readOnly());
        }
        if (invocation.options().reveal) {
            json.put("password", settings.password().reveal());
        }
        Map<String, String> sources = sourcesOf(remote);
        List<String> warnings = printMeltanoWarnings();
        Function<JsonNode, String> shown = value -> value.isObject() ? JsonWriter.compact(value) : value.asText();
        var table = new TextTable<>(List.copyOf(json.properties()), "")
                .left("SETTING", Map.Entry::getKey)
                .left("VALUE", field -> shown.apply(field.getValue()))
                .left(sources.isEmpty() ? "" : "FROM", field -> sources.get(field.getKey()));
        output.result(
                () -> json.<ObjectNode>set("sources", JsonObject.nodeOf(sources))
                        .set("warnings", JsonWriter.strings(warnings)),
                table::text);
    }

    @Command(
            name = "test",
            description = "Test step by step: name, TCP, SSH, TLS, login, version, Meltano's tables and grants.")
    void test() {
        printMeltanoWarnings();
        var latest = new AtomicReference<ConnectionTest.@Nullable Report>();
        try {
            invocation.questions().answering(invocation.requiredDestination(), destination -> {
                ConnectionTest.Report report =
                        connections().test(destination, invocation.options().access(), sofar -> {}, invocation.job());
                latest.set(report);
                Optional.ofNullable(report.failure()).ifPresent(Failure::raise);
                return report;
            });
        } finally {
            Optional.ofNullable(latest.get()).ifPresent(this::print);
        }
    }

    @Command(
            name = "save",
            description = "Save the connection as a profile. Settings that you do not give keep their saved values.")
    void save(
            @Parameters(paramLabel = "NAME", description = "The name to give to --profile later.") String name,
            @Option(
                            names = "--production",
                            negatable = true,
                            description =
                                    "Mark the server as production. To replace a table there, you must type its name.")
                    @Nullable
                    Boolean production,
            @Option(
                            names = "--writable",
                            description = "Allow changes again in a profile that was saved with --read-only.")
                    boolean writable,
            @Option(
                            names = {"--colour", "--color"},
                            paramLabel = "NAME",
                            description = "The profile's colour: blue, green, yellow, orange, red, purple or none.")
                    @Nullable
                    String colour,
            @Option(
                            names = "--keychain",
                            negatable = true,
                            description = "Keep the profile's passwords in the system's keychain.")
                    @Nullable
                    Boolean keep) {
        if (!(invocation.requiredDestination() instanceof Destination.Remote remote)) {
            throw new BadInput(
                    "The sandbox cannot be saved as a profile, because its address changes.",
                    "Connect to it with --sandbox.");
        }
        if (writable && invocation.options().readOnly) {
            throw new BadInput("--writable does not go with --read-only.", "Leave one of them out.");
        }
        Profiles profiles = invocation.workbench().profiles();
        Destination.Remote former = profiles.find(name).orElse(remote);
        Destination.Remote marked = (remote.name().isEmpty() ? former.with(remote.settings(), remote.tables()) : remote)
                .marked(
                        name,
                        requireNonNullElse(production, former.production()),
                        !writable && (invocation.options().readOnly || former.readOnly()),
                        colour == null ? former.colour() : Colour.named(colour));
        boolean real = !invocation.isDryRun();
        Destination.Remote profile =
                keep == null || !real ? marked : keep ? withSecretsKept(marked) : marked.keeping(KeychainSecrets.NONE);
        if (real) {
            profiles.save(profile, invocation.job());
        }
        String secrets = profile.kept().ids().isEmpty() ? "without any password" : "with its secrets in the keychain";
        output.result(
                () -> Profiles.toJson(profile),
                () -> (real ? "Saved" : "Would save") + " profile " + name + ", " + secrets + ".");
    }

    @Command(name = "list", description = "List the profiles.")
    void list() {
        List<Destination.Remote> all = invocation.workbench().profiles().list();
        invocation.workbench().profiles().setAside().forEach(output::warn);
        var table = new TextTable<>(all, "No profiles.")
                .left("NAME", Destination.Remote::name)
                .left("SERVER", Destination.Remote::summary)
                .left("", ConnectionCommands::marksOf);
        output.list(table, Profiles::toJson);
    }

    @Command(name = "forget", description = "Remove a profile, and its secrets in the keychain.")
    void forget(@Parameters(paramLabel = "NAME", description = "The profile.") String name) {
        Destination.Remote profile = invocation.workbench().profiles().named(name);
        if (!invocation.isDryRun()) {
            invocation.workbench().profiles().forget(name, invocation.job());
        }
        output.result(
                () -> Profiles.toJson(profile),
                () -> (invocation.isDryRun() ? "Would forget" : "Forgot") + " profile " + name + ".");
    }

    private Connections connections() {
        return invocation.workbench().connections();
    }

    private void print(ConnectionTest.Report report) {
        output.result(() -> CheckupText.json(report), () -> CheckupText.text(report));
        // Repeated here for scripts that read only standard error.
        report.checks().stream()
                .filter(check -> check.step() == ConnectionTest.Step.MELTANO
                        && check.outcome() == ConnectionTest.Outcome.WARNING)
                .forEach(check -> output.warn(check.words()));
    }

    /** A secret in a variable replaces the one in the keychain. On a terminal, it asks for a secret that is in neither. */
    private Destination.Remote withSecretsKept(Destination.Remote given) {
        Profiles profiles = invocation.workbench().profiles();
        profiles.requireKeychain(invocation.job());
        Destination.Remote profile = given.keeping(KeychainSecrets.NONE)
                .unlocked(invocation.environment(), invocation.job())
                .keeping(given.kept());
        for (LoginSecret secret : LoginSecret.values()) {
            if (output.canAsk() && secret.isMissingFrom(profile.settings())) {
                profile = invocation.questions().ask(secret, profile);
            }
        }
        Destination.Remote kept = profiles.keepSecrets(profile, invocation.job());
        if (kept.kept().ids().isEmpty()) {
            throw new BadInput("There is no password to keep.", "Set STEWARD_PASSWORD, or run this on a terminal.");
        }
        return kept;
    }

    private List<String> printMeltanoWarnings() {
        List<String> warnings =
                invocation.options().meltano().map(MeltanoSettings::warnings).orElse(List.of());
        warnings.forEach(output::warn);
        return warnings;
    }

    private Map<String, String> sourcesOf(Destination.Remote remote) {
        var sources = new LinkedHashMap<String, String>();
        invocation.options().meltano().ifPresent(meltano -> {
            meltano.origins().forEach((setting, origin) -> sources.put(setting.word(), origin));
            if (!remote.settings().password().equals(meltano.connection().password())) {
                sources.put("password", "variable STEWARD_PASSWORD");
            }
            if (invocation.options().stateSchema != null) {
                sources.put("schema", "--state-schema");
            }
            if (invocation.options().stateTable != null) {
                sources.put("table", "--state-table");
            }
        });
        return sources;
    }

    private static String marksOf(Destination.Remote profile) {
        return Words.listed(
                profile.production() ? "production" : "",
                profile.readOnly() ? "read-only" : "",
                profile.kept().ids().isEmpty() ? "" : "keychain");
    }
}
