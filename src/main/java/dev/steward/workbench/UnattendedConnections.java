package dev.steward.workbench;

import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.profile.LoginSecret;
import dev.steward.protect.schedule.RunAccess;
import dev.steward.protect.schedule.RunSecrets;
import dev.steward.sandbox.Sandbox;
import java.util.List;
import java.util.stream.Stream;

/** Connects for a scheduled run, with the secrets that the run has. */
record UnattendedConnections(Profiles profiles, Sandbox sandbox) implements RunAccess.Servers {

    @Override
    public RunAccess.Connected connect(String profile, RunSecrets secrets, Job job) {
        var connections = new Connections(sandbox, profiles, secrets.environment());
        if (profile.isEmpty()) {
            return connect(connections, Destination.SANDBOX, job);
        }
        Destination.Remote saved = profiles.named(profile);
        List<String> variables = Stream.of(LoginSecret.values())
                .filter(secret -> secret.isMissingFrom(saved.settings()))
                .map(LoginSecret::variable)
                .toList();
        return secrets.needing(
                variables, () -> connect(connections, saved.keeping(secrets.stillNeeded(saved.kept())), job));
    }

    private static RunAccess.Connected connect(Connections connections, Destination destination, Job job) {
        Connection connection = connections.connect(destination, Server.Access.READ_WRITE, job);
        return new RunAccess.Connected(connection.server(), connection.tables());
    }
}
