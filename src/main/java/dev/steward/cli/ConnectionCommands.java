package dev.steward.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.ServerInfo;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.MissingTables;
import dev.steward.meltano.project.MeltanoSettings;
import dev.steward.profile.ConnectionSettings;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Profiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "connection", description = "Show, test or save a connection.")
final class ConnectionCommands {
    private final Invocation invocation;
    private final Output output;

    ConnectionCommands(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Command(name = "show", description = "Print the resolved settings without connecting.")
    void show() {
        Destination.Remote remote = invocation.workbench().resolve(invocation.requiredDestination(), invocation.job());
        ConnectionSettings settings = remote.settings();
        ObjectNode json = JsonWriter.object()
                .put("host", settings.host())
                .put("port", settings.port())
                .put("user", settings.user())
                .put("database", settings.database())
                .put("secure", settings.secure())
                .put("schema", remote.tables().schema())
                .put("table", remote.tables().table());
        if (invocation.options().reveal) {
            json.put("password", settings.password().reveal());
        }
        Map<String, String> sources = sourcesOf(remote);
        List<String> warnings = warnOfTraps();
        output.result(
                () -> {
                    ObjectNode origins = json.putObject("sources");
                    sources.forEach(origins::put);
                    return json.set("warnings", JsonWriter.strings(warnings));
                },
                () -> new TextTable<>(List.copyOf(json.properties()))
                        .left("SETTING", Map.Entry::getKey)
                        .left("VALUE", field -> field.getValue().asText())
                        .left(sources.isEmpty() ? "" : "FROM", field -> sources.getOrDefault(field.getKey(), ""))
                        .orElse(""));
    }

    @Command(name = "test", description = "Log in, run a query and look for Meltano's tables.")
    void test() {
        warnOfTraps();
        Connection connection = invocation.connection();
        ServerInfo info = connection.server().info();
        boolean meltano = hasMeltanoTables(connection);
        output.result(
                () -> JsonWriter.object()
                        .put("ok", true)
                        .put("version", info.version())
                        .put("user", info.user())
                        .put("server_id", info.id())
                        .put("read_only", connection.server().isReadOnly())
                        .put("meltano_tables", meltano),
                () -> "Connected to %s as %s%s: ClickHouse %s.%s"
                        .formatted(
                                connection.name(),
                                info.user(),
                                connection.server().isReadOnly() ? " (read-only)" : "",
                                info.version(),
                                meltano
                                        ? "\nMeltano's tables are in place: "
                                                + connection.tables().states() + "."
                                        : ""));
    }

    @Command(name = "save", description = "Save the connection as a profile, without its password.")
    void save(
            @Parameters(paramLabel = "NAME", description = "For --profile.") String name,
            @Option(names = "--production", description = "Replacing a table there needs its name typed.")
                    boolean production) {
        if (!(invocation.requiredDestination() instanceof Destination.Remote remote)) {
            throw new BadInput("The sandbox has no lasting address.", "Use --sandbox for it.");
        }
        var profile = new Destination.Remote(remote.settings(), remote.tables(), name, production);
        if (!invocation.options().dryRun) {
            invocation.workbench().profiles().save(profile, invocation.job());
        }
        output.result(
                () -> Profiles.toJson(profile),
                () -> (invocation.options().dryRun ? "Would save" : "Saved") + " profile " + name + ".");
    }

    @Command(name = "list", description = "List the profiles.")
    void list() {
        List<Destination.Remote> all = invocation.workbench().profiles().list();
        output.result(
                () -> JsonWriter.array(all, Profiles::toJson),
                () -> new TextTable<>(all)
                        .left("NAME", Destination.Remote::name)
                        .left("SERVER", profile -> profile.settings().address())
                        .left("USER", profile -> profile.settings().user())
                        .left("", profile -> profile.production() ? "production" : "")
                        .orElse("No profiles."));
    }

    @Command(name = "forget", description = "Remove a profile.")
    void forget(@Parameters(paramLabel = "NAME", description = "The profile.") String name) {
        Destination.Remote profile = invocation.workbench().profiles().named(name);
        if (!invocation.options().dryRun) {
            invocation.workbench().profiles().forget(name, invocation.job());
        }
        output.result(
                () -> Profiles.toJson(profile),
                () -> (invocation.options().dryRun ? "Would forget" : "Forgot") + " profile " + name + ".");
    }

    /** Their absence is only a warning: backups need no Meltano. */
    private boolean hasMeltanoTables(Connection connection) {
        try {
            connection.states(invocation.job()).checkReadable();
            connection.locks(invocation.job()).list();
            return true;
        } catch (Failure failure) {
            if (!(failure instanceof MissingTables) && !ServerFailure.is(failure, ServerFailure.Kind.MISSING_GRANT)) {
                throw failure;
            }
            output.warn(failure.problem() + " " + failure.remedy());
            return false;
        }
    }

    private List<String> warnOfTraps() {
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
}
