package dev.steward.ui.connect;

import dev.steward.clickhouse.Server;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.workbench.Connections;
import dev.steward.workbench.Profiles;

/**
 * What the screens that make a connection work with.
 *
 * @param access if it is read-only, that holds whatever a form says
 */
public record ConnectContext(
        JobRunner jobs, Dialogs dialogs, Profiles profiles, Connections connections, Server.Access access) {
    public ConnectContext with(Server.Access other) {
        return new ConnectContext(jobs, dialogs, profiles, connections, other);
    }
}
