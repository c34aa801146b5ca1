package dev.steward.ui.connect;

import dev.steward.clickhouse.Server;
import dev.steward.failure.BadInput;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.ConnectionUri;
import dev.steward.profile.Secret;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Profiles;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The connection form. A URI pasted into the host field fills in the rest. */
public final class ConnectViewModel extends DialogModel {
    private final Attempt attempt;
    private final StringProperty host = new SimpleStringProperty(ConnectionSettings.DEFAULT_HOST);
    private final StringProperty port = new SimpleStringProperty(String.valueOf(ConnectionSettings.HTTP_PORT));
    private final BooleanProperty secure = new SimpleBooleanProperty();
    private final StringProperty user = new SimpleStringProperty(ConnectionSettings.DEFAULT_USER);
    private final StringProperty password = new SimpleStringProperty("");
    private final StringProperty database = new SimpleStringProperty(ConnectionSettings.DEFAULT_DATABASE);
    private final StringProperty schema = new SimpleStringProperty(StateTables.DEFAULT.schema());
    private final StringProperty table = new SimpleStringProperty(StateTables.DEFAULT.table());
    private final BooleanProperty readOnly = new SimpleBooleanProperty();

    private final JobRunner jobs;
    private final Profiles profiles;
    private final Loadable<List<Destination.Remote>> saved;
    private final StringProperty name = new SimpleStringProperty("");
    private final BooleanProperty production = new SimpleBooleanProperty();

    public ConnectViewModel(
            Connector connector,
            JobRunner jobs,
            Profiles profiles,
            Destination.@Nullable Remote start,
            Server.Access access) {
        attempt = new Attempt(connector);
        this.jobs = jobs;
        this.profiles = profiles;
        saved = new Loadable<>(jobs);
        saved.load(job -> profiles.list());
        saved.failureProperty()
                .addListener(
                        (property, old, failure) -> Optional.ofNullable(failure).ifPresent(attempt::fail));
        readOnly.set(access == Server.Access.READ_ONLY);
        secure.addListener((property, old, tls) -> followWithUsualPort(tls));
        if (start != null) {
            take(start);
        }
    }

    public ObservableValue<List<Destination.Remote>> saved() {
        return saved.valueProperty().orElse(List.of());
    }

    public void take(Destination.Remote profile) {
        password.set("");
        fill(profile.settings());
        schema.set(profile.tables().schema());
        table.set(profile.tables().table());
        name.set(profile.name());
        production.set(profile.production());
    }

    /** With a name, the connection is saved once it is proven. */
    public StringProperty nameProperty() {
        return name;
    }

    public BooleanProperty productionProperty() {
        return production;
    }

    public StringProperty hostProperty() {
        return host;
    }

    public StringProperty portProperty() {
        return port;
    }

    public BooleanProperty secureProperty() {
        return secure;
    }

    public StringProperty userProperty() {
        return user;
    }

    public StringProperty passwordProperty() {
        return password;
    }

    public StringProperty databaseProperty() {
        return database;
    }

    public StringProperty schemaProperty() {
        return schema;
    }

    public StringProperty tableProperty() {
        return table;
    }

    public BooleanProperty readOnlyProperty() {
        return readOnly;
    }

    public Attempt attempt() {
        return attempt;
    }

    /** Called when the user leaves the host field. */
    public void spreadUri() {
        reportingMistakes(this::fillFromUri);
    }

    public void connect() {
        reportingMistakes(() -> {
            fillFromUri();
            var settings = new ConnectionSettings(
                    host.get().strip(),
                    ConnectionSettings.parsePort(port.get()),
                    secure.get(),
                    orElse(user, ConnectionSettings.DEFAULT_USER),
                    new Secret(password.get()),
                    orElse(database, ConnectionSettings.DEFAULT_DATABASE));
            var tables = new StateTables(
                    orElse(schema, StateTables.DEFAULT.schema()), orElse(table, StateTables.DEFAULT.table()));
            var remote = new Destination.Remote(settings, tables, name.get().strip(), production.get());
            attempt.start(
                    remote, readOnly.get() ? Server.Access.READ_ONLY : Server.Access.READ_WRITE, () -> keep(remote));
        });
    }

    @Override
    public void dismiss() {
        attempt.cancel();
        close();
    }

    /** If it cannot be saved, the form stays open to say so. */
    private void keep(Destination.Remote remote) {
        if (remote.name().isEmpty()) {
            close();
            return;
        }
        jobs.read(
                job -> {
                    profiles.save(remote, job);
                    return remote;
                },
                kept -> close(),
                attempt::fail);
    }

    private void reportingMistakes(Runnable action) {
        try {
            attempt.forgetFailure();
            action.run();
        } catch (BadInput mistake) {
            attempt.fail(mistake);
        }
    }

    private void fillFromUri() {
        if (host.get().contains("://")) {
            fill(ConnectionUri.parse(host.get()).toSettings());
        }
    }

    private void fill(ConnectionSettings settings) {
        host.set(settings.host());
        secure.set(settings.secure());
        port.set(String.valueOf(settings.port()));
        user.set(settings.user());
        database.set(settings.database());
        if (!settings.password().isEmpty()) {
            password.set(settings.password().reveal());
        }
    }

    private void followWithUsualPort(boolean tls) {
        if (port.get().equals(String.valueOf(tls ? ConnectionSettings.HTTP_PORT : ConnectionSettings.HTTPS_PORT))) {
            port.set(String.valueOf(tls ? ConnectionSettings.HTTPS_PORT : ConnectionSettings.HTTP_PORT));
        }
    }

    private static String orElse(StringProperty field, String fallback) {
        return field.get().isBlank() ? fallback : field.get().strip();
    }
}
