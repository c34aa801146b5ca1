package dev.steward.ui.connect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.workbench.Destination;
import java.util.Optional;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What the window shows while it has no connection, and the ways to get one. */
public final class WelcomeViewModel {
    final ConnectionAttempt attempt;
    final SavedProfiles saved;

    private final Connector connector;
    private final ConnectContext context;
    private final Loadable<Optional<Destination>> last;
    private Destination.@Nullable Remote lastTried;

    public WelcomeViewModel(ConnectContext context, Connector connector) {
        this.context = context;
        this.connector = connector;
        attempt = new ConnectionAttempt(connector, context);
        saved = new SavedProfiles(context.jobs(), context.profiles(), attempt::fail);
        saved.reload();
        last = new Loadable<>(context.jobs());
    }

    /**
     * Offers the last connection, but never opens it unasked. It may be production, or a Cloud service that costs
     * money while it is awake.
     */
    public void offerAgain(JsonNode remembered) {
        last.load(job -> context.profiles().recall(remembered));
    }

    public ObservableValue<@Nullable Destination> last() {
        return last.map(found -> found.orElse(null));
    }

    public void connectTo(Destination destination) {
        lastTried = destination instanceof Destination.Remote remote ? remote : lastTried;
        attempt.start(destination, context.access(), () -> lastTried = null, failure -> {
            if (destination instanceof Destination.Remote
                    && ConnectViewModel.secretFor(failure).isPresent()) {
                openForm().attempt().fail(failure);
            } else {
                attempt.fail(failure);
            }
        });
    }

    /** Each opens the connection that failed in the form, at the field that can mend it. */
    public RemedyOffers offers() {
        return ConnectionForm.offers(field -> openForm().focus.send(field));
    }

    /** Opens a connection in the form, at the fields that name Meltano's tables. */
    public void askForStateTables(Destination.Remote remote) {
        lastTried = remote;
        openForm().focus.send(ConnectionForm.Text.SCHEMA);
    }

    public void askForServer() {
        openForm();
    }

    public void askForProject() {
        attempt.forgetFailure();
        context.dialogs()
                .chooseFolder(Messages.of("welcome.openMeltanoProject"))
                .ifPresent(folder -> context.dialogs().open(new ProjectViewModel(context, connector, folder)));
    }

    private ConnectViewModel openForm() {
        attempt.forgetFailure();
        var form = new ConnectViewModel(context, connector, lastTried, saved::reload);
        lastTried = null;
        context.dialogs().open(form);
        return form;
    }
}
