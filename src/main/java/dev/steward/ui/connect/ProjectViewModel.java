package dev.steward.ui.connect;

import static java.util.Objects.requireNonNullElse;

import dev.steward.clickhouse.Server;
import dev.steward.meltano.project.MeltanoProject;
import dev.steward.meltano.project.MeltanoSettings;
import dev.steward.profile.Colour;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.workbench.Destination;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Shows the connection that Meltano would make in a project, and where each value comes from, before it is made. */
public final class ProjectViewModel extends DialogModel {
    /** Stands for no {@code --environment}. */
    public static final String NO_ENVIRONMENT = "(none)";

    final Loadable<MeltanoSettings> settings;
    final ObjectProperty<@Nullable String> environment = new SimpleObjectProperty<>(NO_ENVIRONMENT);
    final BooleanProperty readOnly = new SimpleBooleanProperty();
    final ConnectionAttempt attempt;
    final Path folder;

    private final ConnectContext context;
    private final Connector connector;
    private final Loadable<List<String>> environments;
    private final ObjectProperty<@Nullable Path> envFile = new SimpleObjectProperty<>();

    ProjectViewModel(ConnectContext context, Connector connector, Path folder) {
        this.context = context;
        this.connector = connector;
        this.folder = folder;
        attempt = new ConnectionAttempt(connector, context);
        settings = new Loadable<>(context.jobs());
        environments = new Loadable<>(context.jobs());
        readOnly.set(isStartedReadOnly());
        environment.addListener((property, old, current) -> resolve());
        envFile.addListener((property, old, current) -> resolve());
        resolve();
        environments.load(job -> Stream.concat(
                        Stream.of(NO_ENVIRONMENT), new MeltanoProject(folder, "", null).environments().stream())
                .toList());
    }

    public ObservableValue<List<String>> environments() {
        return environments.orElse(List.of(NO_ENVIRONMENT));
    }

    public ObservableValue<String> envFileName() {
        return envFile.map(file -> String.valueOf(file.getFileName())).orElse(".env");
    }

    boolean isStartedReadOnly() {
        return context.access() == Server.Access.READ_ONLY;
    }

    public void chooseEnvFile() {
        context.dialogs().chooseFile(Messages.of("project.readVariablesFrom")).ifPresent(envFile::set);
    }

    public void connect() {
        destination().ifPresent(remote -> attempt.start(remote, access(), this::close));
    }

    /** For a password or a tunnel that the project does not know of. */
    public void adjust() {
        openForm();
    }

    public RemedyOffers offers() {
        return ConnectionForm.offers(field -> openForm().ifPresent(form -> form.focus.send(field)));
    }

    @Override
    public void dismiss() {
        attempt.cancel();
        close();
    }

    private Optional<ConnectViewModel> openForm() {
        return destination().map(remote -> {
            dismiss();
            var form = new ConnectViewModel(context, connector, remote.marked("", false, readOnly.get(), Colour.NONE));
            context.dialogs().open(form);
            return form;
        });
    }

    private void resolve() {
        String chosen = requireNonNullElse(environment.get(), NO_ENVIRONMENT);
        var project = new MeltanoProject(folder, chosen.equals(NO_ENVIRONMENT) ? "" : chosen, envFile.get());
        attempt.forgetFailure();
        settings.load(job -> context.connections().settingsOf(project));
    }

    private Optional<Destination.Remote> destination() {
        return settings.get().map(found -> new Destination.Remote(found.connection(), found.tables()));
    }

    private Server.Access access() {
        return readOnly.get() ? Server.Access.READ_ONLY : context.access();
    }
}
