package dev.steward.ui.connect;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Failure;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Messages;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * Whether a connection is alive, and getting it back when it is not. One failed request proves nothing, so each is followed by
 * a small query of its own.
 */
public final class ConnectionStatusViewModel {
    /** In polls, which come every two seconds. */
    private static final int HEARTBEAT = 5;

    private static final int LONGEST_WAIT = 8;

    private final JobRunner jobs;
    private final Server server;
    private final Runnable onReturn;
    private final ObjectProperty<@Nullable Failure> outage = new SimpleObjectProperty<>();
    private final BooleanProperty trying = new SimpleBooleanProperty();
    private int failures;
    private int polls;

    public ConnectionStatusViewModel(JobRunner jobs, Server server, Runnable onReturn) {
        this.jobs = jobs;
        this.server = server;
        this.onReturn = onReturn;
        server.onTrouble(() -> Platform.runLater(() -> {
            if (outage.get() == null) {
                tryNow();
            }
        }));
    }

    /** Null while the server answers. */
    public ReadOnlyObjectProperty<@Nullable Failure> outage() {
        return outage;
    }

    public ReadOnlyBooleanProperty trying() {
        return trying;
    }

    public ObservableValue<String> words() {
        return outage.map(why -> why.problem() + " "
                + (mayRetry(why)
                        ? Messages.of("connectionStatus.stewardKeepsTrying")
                        : why.remedy().advice()));
    }

    /**
     * Returns whether screens may poll. They may not during an outage, or where polling would keep a Cloud service
     * from going idle.
     */
    public boolean poll() {
        Failure why = outage.get();
        polls++;
        if (why == null
                ? !server.mayIdle() && polls >= HEARTBEAT
                : mayRetry(why) && polls >= Math.min(failures, LONGEST_WAIT)) {
            tryNow();
        }
        return why == null && !server.mayIdle();
    }

    public void tryNow() {
        if (trying.get()) {
            return;
        }
        trying.set(true);
        jobs.run(
                server::ping,
                () -> settle(null),
                failure -> settle(failure instanceof ServerFailure reply && reply.isOfConnection() ? failure : null));
    }

    private void settle(@Nullable Failure why) {
        boolean returned = why == null && outage.get() != null;
        logChange(outage.get(), why);
        failures = why == null ? 0 : failures + 1;
        polls = 0;
        outage.set(why);
        trying.set(false);
        if (returned) {
            onReturn.run();
        }
    }

    /** Logs each cause of an outage once, and not at every retry. */
    private void logChange(@Nullable Failure before, @Nullable Failure now) {
        if (now == null ? before != null : before == null || !before.problem().equals(now.problem())) {
            jobs.log("The connection to " + server.settings().address()
                    + (now == null ? " is back" : " is lost: " + now.problem()));
        }
    }

    /** Whether to retry by itself. A refused login is not retried, because that can lock the account. */
    private static boolean mayRetry(Failure why) {
        return !ServerFailure.is(why, ServerFailure.Kind.LOGIN, ServerFailure.Kind.TUNNEL_REFUSED);
    }
}
