package dev.steward.ui.connect;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobItem;
import dev.steward.workbench.Destination;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** What the window shows while it has no connection. */
public final class WelcomeViewModel {
    private final Connector connector;
    private final Dialogs dialogs;
    private final Server.Access access;
    private final ObjectProperty<@Nullable JobItem> attempt = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Failure> failure = new SimpleObjectProperty<>();
    private Destination.@Nullable Remote lastTried;

    /** The access holds for connections whose form does not say otherwise. */
    public WelcomeViewModel(Connector connector, Dialogs dialogs, Server.Access access) {
        this.connector = connector;
        this.dialogs = dialogs;
        this.access = access;
    }

    public ReadOnlyObjectProperty<@Nullable JobItem> attemptProperty() {
        return attempt;
    }

    public ReadOnlyObjectProperty<@Nullable Failure> failureProperty() {
        return failure;
    }

    public void connectTo(Destination destination) {
        lastTried = destination instanceof Destination.Remote remote ? remote : lastTried;
        failure.set(null);
        attempt.set(connector.connect(destination, access, () -> attempt.set(null), why -> {
            attempt.set(null);
            failure.set(why instanceof Cancelled ? null : why);
        }));
    }

    public void askForServer() {
        failure.set(null);
        dialogs.open(new ConnectViewModel(connector, lastTried, access));
    }
}
