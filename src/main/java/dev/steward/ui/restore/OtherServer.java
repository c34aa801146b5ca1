package dev.steward.ui.restore;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.restore.compare.Presence;
import dev.steward.schema.ObjectId;
import dev.steward.ui.connect.Connector;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Connects to a second server for one restore. The window keeps its own connection. */
record OtherServer(RestoreWizard wizard, Backup backup, BiConsumer<RestoreWizard, Map<ObjectId, Presence>> arrived)
        implements Connector {
    @Override
    public JobItem connect(
            Destination destination, Server.Access access, Runnable onSuccess, Consumer<Failure> onFailure) {
        ScreenContext context = wizard.context();
        return context.jobs()
                .start(
                        Messages.of("otherServer.compareWithAnotherServer", backup.name()),
                        job -> {
                            Connection other = wizard.connecting()
                                    .connections()
                                    .connectWithGrants(
                                            destination, context.isReadOnly() ? Server.Access.READ_ONLY : access, job);
                            // A job or a follow-up may outlive the wizard, so its SSH tunnel ends with the window's
                            // connection.
                            context.server().adopt(other.server());
                            return Map.entry(
                                    other, Presence.of(backup, other.server().session(job), job));
                        },
                        found -> Messages.of(
                                "otherServer.connectedTo", found.getKey().name()),
                        found -> {
                            onSuccess.run();
                            arrived.accept(wizard.on(found.getKey()), found.getValue());
                        },
                        onFailure);
    }
}
