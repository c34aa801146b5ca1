package dev.steward.ui.connect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Server;
import dev.steward.profile.Keychain;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.util.List;
import java.util.Optional;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What the window shows while it has no connection, and the ways to get one. */
public final class WelcomeViewModel {
    private final Connector connector;
    private final JobRunner jobs;
    private final Dialogs dialogs;
    private final Workbench workbench;
    private final Server.Access access;
    private final Attempt attempt;
    private final SavedProfiles saved;
    private final Loadable<Optional<Destination>> last;
    private Destination.@Nullable Remote lastTried;

    /** The access holds for connections whose form does not say otherwise. */
    public WelcomeViewModel(
            Connector connector, JobRunner jobs, Dialogs dialogs, Workbench workbench, Server.Access access) {
        this.connector = connector;
        this.jobs = jobs;
        this.dialogs = dialogs;
        this.workbench = workbench;
        this.access = access;
        attempt = new Attempt(connector, jobs, dialogs);
        saved = new SavedProfiles(jobs, workbench.profiles(), attempt::fail);
        saved.reload();
        last = new Loadable<>(jobs);
    }

    /** It is offered, and never opened unasked: it may be production, or a service that is paid for while it is awake. */
    public void offerAgain(JsonNode remembered) {
        last.load(job -> workbench.profiles().recall(remembered));
    }

    public ObservableValue<@Nullable Destination> last() {
        return last.valueProperty().map(found -> found.orElse(null));
    }

    public ObservableValue<List<Destination.Remote>> profiles() {
        return saved.all();
    }

    /** A reminder of each damaged file of profiles. */
    public ObservableValue<List<String>> setAside() {
        return saved.setAside();
    }

    public Attempt attempt() {
        return attempt;
    }

    public void connectTo(Destination destination) {
        lastTried = destination instanceof Destination.Remote remote ? remote : lastTried;
        attempt.start(destination, access, () -> lastTried = null, failure -> {
            if (destination instanceof Destination.Remote
                    && (failure instanceof Keychain.Shut
                            || Workbench.secretWantedBy(failure).isPresent())) {
                openForm().attempt().fail(failure);
            } else {
                attempt.fail(failure);
            }
        });
    }

    public void askForServer() {
        openForm();
    }

    public void askForProject() {
        attempt.forgetFailure();
        dialogs.chooseFolder(Messages.of("welcome.openMeltanoProject"))
                .ifPresent(folder ->
                        dialogs.open(new ProjectViewModel(jobs, dialogs, connector, workbench, folder, access)));
    }

    private ConnectViewModel openForm() {
        attempt.forgetFailure();
        var form = new ConnectViewModel(connector, jobs, dialogs, workbench, lastTried, access, saved::reload);
        lastTried = null;
        dialogs.open(form);
        return form;
    }
}
