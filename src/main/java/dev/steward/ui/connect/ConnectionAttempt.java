package dev.steward.ui.connect;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.profile.UnknownHostKey;
import dev.steward.ui.jobs.JobItem;
import dev.steward.workbench.Destination;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** One attempt to connect: its progress and its failure, for the page or dialog that started it. */
public final class ConnectionAttempt {
    private final Connector connector;
    private final ConnectContext context;
    private final ObjectProperty<@Nullable JobItem> job = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Failure> failure = new SimpleObjectProperty<>();

    ConnectionAttempt(Connector connector, ConnectContext context) {
        this.connector = connector;
        this.context = context;
    }

    /** Null while no attempt is running. */
    public ReadOnlyObjectProperty<@Nullable JobItem> jobProperty() {
        return job;
    }

    public ReadOnlyObjectProperty<@Nullable Failure> failureProperty() {
        return failure;
    }

    void start(Destination destination, Server.Access access, Runnable onSuccess) {
        start(destination, access, onSuccess, this::fail);
    }

    void start(Destination destination, Server.Access access, Runnable onSuccess, Consumer<Failure> onFailure) {
        forgetFailure();
        job.set(connector.connect(
                destination,
                access,
                () -> {
                    job.set(null);
                    onSuccess.run();
                },
                why -> {
                    job.set(null);
                    if (why instanceof UnknownHostKey key) {
                        Runnable again = () -> start(destination, access, onSuccess, onFailure);
                        context.dialogs().open(new HostKeyViewModel(context.jobs(), key, again, this::fail));
                    } else {
                        onFailure.accept(why);
                    }
                }));
    }

    void fail(Failure why) {
        job.set(null);
        failure.set(why instanceof Cancelled ? null : why);
    }

    void forgetFailure() {
        failure.set(null);
    }

    void cancel() {
        Optional.ofNullable(job.get()).ifPresent(JobItem::cancel);
    }
}
