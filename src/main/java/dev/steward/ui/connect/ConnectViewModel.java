package dev.steward.ui.connect;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.job.Work;
import dev.steward.profile.Keychain;
import dev.steward.profile.LoginSecret;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.FocusRequest;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.SelectableRows;
import dev.steward.workbench.Connections;
import dev.steward.workbench.Destination;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * The saved profiles beside the connection form. A connection with a name is saved once it has worked, or when the
 * user asks.
 */
public final class ConnectViewModel extends DialogModel {
    final FocusRequest<ConnectionForm.Text> focus = new FocusRequest<>();

    private final ConnectContext context;
    private final ConnectionAttempt attempt;
    private final ConnectionForm form = new ConnectionForm();
    private final SavedProfiles saved;
    private final SelectableRows<Destination.Remote> profiles = new SelectableRows<>(Destination.Remote::name);
    private final Loadable<Boolean> keychain;
    private final BooleanProperty saving = new SimpleBooleanProperty();
    private final Runnable onChange;
    /** The profile that the form was filled from, or empty. */
    private String editing = "";

    private boolean fillingList;

    /** @param start what the form is filled with, or null for an empty form */
    public ConnectViewModel(ConnectContext context, Connector connector, Destination.@Nullable Remote start) {
        this(context, connector, start, () -> {});
    }

    ConnectViewModel(
            ConnectContext context, Connector connector, Destination.@Nullable Remote start, Runnable onChange) {
        this.context = context;
        this.onChange = onChange;
        attempt = new ConnectionAttempt(connector, context);
        attempt.failureProperty()
                .addListener((property, old, failure) -> Optional.ofNullable(failure)
                        .flatMap(ConnectViewModel::secretFor)
                        .map(ConnectionForm::fieldOf)
                        .ifPresent(focus::send));
        if (start != null) {
            edit(start);
        }
        saved = new SavedProfiles(context.jobs(), context.profiles(), attempt::fail);
        saved.all().addListener((property, old, all) -> list(all));
        profiles.selectedProperty().addListener((property, old, profile) -> {
            if (!fillingList && profile != null && !profile.name().equals(editing)) {
                leaveForm(() -> edit(profile));
            }
        });
        saved.reload();
        keychain = untilDismissed(Loadable.checking(context.jobs(), context.profiles()::requireKeychain));
    }

    public ConnectionForm form() {
        return form;
    }

    public SelectableRows<Destination.Remote> profiles() {
        return profiles;
    }

    public ConnectionAttempt attempt() {
        return attempt;
    }

    public BooleanExpression busy() {
        return attempt.jobProperty().isNotNull().or(saving);
    }

    /** Why secrets cannot be kept, or empty. */
    public ObservableValue<String> noKeychain() {
        return keychain.failureProperty().map(Failure::problem).orElse("");
    }

    public RemedyOffers offers() {
        return ConnectionForm.offers(focus::send);
    }

    /** The secret that the user can type in after this failure. */
    static Optional<LoginSecret> secretFor(Failure failure) {
        return failure instanceof Keychain.Shut
                ? Optional.of(LoginSecret.PASSWORD)
                : Connections.secretWantedBy(failure);
    }

    /** Called after a paste into a host field, and when the user leaves one. */
    public void splitHostFields() {
        try {
            form.splitHostFields();
            if (attempt.failureProperty().get() instanceof BadInput) {
                attempt.forgetFailure();
            }
        } catch (BadInput mistake) {
            attempt.fail(mistake);
        }
    }

    public void chooseFile(ConnectionForm.Text field, String title) {
        context.dialogs().chooseFile(title).map(Path::toString).ifPresent(form.text(field)::set);
    }

    public void startNew() {
        leaveForm(() -> edit(ConnectionForm.BLANK));
    }

    /** Keeps what is in the form, as a new profile that is not saved yet. */
    public void duplicate() {
        editing = "";
        form.text(ConnectionForm.Text.NAME)
                .set(Messages.of(
                        "connect.copy", form.text(ConnectionForm.Text.NAME).get()));
        selectEdited();
    }

    public void forget() {
        String name = editing;
        context.dialogs()
                .open(new ConfirmViewModel(
                        Messages.of("connect.deleteProfile", name),
                        Messages.of("connect.itsSecretsAreRemoved"),
                        Messages.of("common.delete"),
                        () -> change(
                                job -> {
                                    context.profiles().forget(name, job);
                                    return ConnectionForm.BLANK;
                                },
                                this::edit)));
    }

    public void test() {
        withDestination(remote -> context.dialogs().open(new ConnectionTestViewModel(context, remote, offers())));
    }

    public void save() {
        withDestination(remote -> keep(remote, this::edit, attempt::fail));
    }

    public void connect() {
        String former = editing;
        boolean keeping = form.flag(ConnectionForm.Switch.KEEP_SECRETS).get();
        withDestination(remote -> change(
                job -> {
                    if (!remote.name().isEmpty()) {
                        context.profiles().requireFree(remote.name(), former);
                    } else if (keeping) {
                        throw new BadInput(
                                Messages.of("connect.onlyProfileCanKeep"),
                                Messages.of("connect.giveThisConnectionName"));
                    }
                    return remote;
                },
                checked -> attempt.start(remote, context.access(), () -> saveIfChanged(remote, former))));
    }

    /** If the connection cannot be saved, the form stays open to say so. */
    private void saveIfChanged(Destination.Remote remote, String former) {
        boolean hasSecrets = Stream.of(LoginSecret.values())
                .anyMatch(secret -> !secret.in(remote.settings()).isEmpty());
        if (remote.name().isEmpty() || (remote.name().equals(former) && !form.isEdited() && !hasSecrets)) {
            close();
        } else {
            keep(
                    remote,
                    kept -> close(),
                    why -> attempt.fail(new Failure(
                            Messages.of("connect.youAreConnectedBut", why.problem()), why.remedy(), why.detail())));
        }
    }

    @Override
    public void dismiss() {
        attempt.cancel();
        super.dismiss();
    }

    private void edit(Destination.Remote profile) {
        editing = profile.name();
        attempt.forgetFailure();
        form.show(profile);
        selectEdited();
    }

    private void leaveForm(Runnable next) {
        if (!form.isEdited()) {
            next.run();
            return;
        }
        var question = new ConfirmViewModel(
                Messages.of("connect.discardWhatYouTyped"),
                Messages.of("connect.connectionInFormHas"),
                Messages.of("common.discard"),
                next);
        question.closedProperty().addListener((property, old, closed) -> selectEdited());
        context.dialogs().open(question);
    }

    private void list(List<Destination.Remote> all) {
        fillingList = true;
        profiles.setRows(all);
        fillingList = false;
        selectEdited();
    }

    private void selectEdited() {
        profiles.selectFirst(profile -> profile.name().equals(editing));
    }

    private void keep(Destination.Remote remote, Consumer<Destination.Remote> then, Consumer<Failure> onFailure) {
        boolean withSecrets = form.flag(ConnectionForm.Switch.KEEP_SECRETS).get();
        String former = editing;
        change(
                job -> {
                    context.profiles().requireFree(remote.name(), former);
                    Destination.Remote profile =
                            withSecrets ? context.profiles().keepSecrets(remote, job) : remote;
                    context.profiles().saveEdited(profile, former, job);
                    return profile;
                },
                then,
                onFailure);
    }

    private void change(Work<Destination.Remote> work, Consumer<Destination.Remote> then) {
        change(work, then, attempt::fail);
    }

    private void change(Work<Destination.Remote> work, Consumer<Destination.Remote> then, Consumer<Failure> onFailure) {
        saving.set(true);
        Runnable after = () -> {
            saving.set(false);
            saved.reload();
            onChange.run();
        };
        context.jobs()
                .read(
                        work,
                        result -> {
                            if (!closedProperty().get()) {
                                then.accept(result);
                            }
                            after.run();
                        },
                        failure -> {
                            onFailure.accept(failure);
                            after.run();
                        });
    }

    private void withDestination(Consumer<Destination.Remote> action) {
        attempt.forgetFailure();
        try {
            action.accept(form.destination());
        } catch (BadInput mistake) {
            attempt.fail(mistake);
        }
    }
}
