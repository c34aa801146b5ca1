package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.ServerInfo;
import dev.steward.failure.Failure;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.MissingTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "connection", description = "Show or test the connection.")
final class ConnectionCommands {
    private final Invocation invocation;
    private final Output output;

    ConnectionCommands(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Command(name = "show", description = "Print the resolved settings without connecting.")
    void show(@Option(names = "--reveal", description = "Print the password too.") boolean reveal) {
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
        if (reveal) {
            json.put("password", settings.password().reveal());
        }
        output.result(
                () -> json,
                () -> json.propertyStream()
                        .map(field -> "%-9s %s"
                                .formatted(field.getKey(), field.getValue().asText()))
                        .collect(joining("\n")));
    }

    @Command(name = "test", description = "Log in, run a query and look for Meltano's tables.")
    void test() {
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
}
