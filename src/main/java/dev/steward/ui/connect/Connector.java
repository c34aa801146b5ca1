package dev.steward.ui.connect;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.ui.jobs.JobItem;
import dev.steward.workbench.Destination;
import java.util.function.Consumer;

/** Opens connections on behalf of the pages that ask for one. */
public interface Connector {
    /** The window switches to the new connection only once it works. */
    JobItem connect(Destination destination, Server.Access access, Runnable onSuccess, Consumer<Failure> onFailure);
}
