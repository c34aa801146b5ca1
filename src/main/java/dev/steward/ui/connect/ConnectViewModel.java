package dev.steward.ui.connect;

import dev.steward.clickhouse.Server;
import dev.steward.failure.BadInput;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.ConnectionUri;
import dev.steward.profile.Secret;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.JobItem;
import dev.steward.workbench.Destination;
import java.util.Optional;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The connection form. A URI pasted into the host field fills in the rest. */
public final class ConnectViewModel extends DialogModel {
    private final Connector connector;
    private final StringProperty host = new SimpleStringProperty(ConnectionSettings.DEFAULT_HOST);
    private final StringProperty port = new SimpleStringProperty(String.valueOf(ConnectionSettings.HTTP_PORT));
    private final BooleanProperty secure = new SimpleBooleanProperty();
    private final StringProperty user = new SimpleStringProperty(ConnectionSettings.DEFAULT_USER);
    private final StringProperty password = new SimpleStringProperty("");
    private final StringProperty database = new SimpleStringProperty(ConnectionSettings.DEFAULT_DATABASE);
    private final StringProperty schema = new SimpleStringProperty(StateTables.DEFAULT.schema());
    private final StringProperty table = new SimpleStringProperty(StateTables.DEFAULT.table());
    private final BooleanProperty readOnly = new SimpleBooleanProperty();
    private final ObjectProperty<@Nullable JobItem> attempt = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Failure> failure = new SimpleObjectProperty<>();

    public ConnectViewModel(Connector connector, Destination.@Nullable Remote start, Server.Access access) {
        this.connector = connector;
        readOnly.set(access == Server.Access.READ_ONLY);
        secure.addListener((property, old, tls) -> followWithUsualPort(tls));
        if (start != null) {
            fill(start.settings());
            schema.set(start.tables().schema());
            table.set(start.tables().table());
        }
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

    public BooleanExpression connecting() {
        return attempt.isNotNull();
    }

    public ReadOnlyObjectProperty<@Nullable Failure> failureProperty() {
        return failure;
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
            attempt.set(connector.connect(
                    new Destination.Remote(settings, tables),
                    readOnly.get() ? Server.Access.READ_ONLY : Server.Access.READ_WRITE,
                    this::close,
                    this::failed));
        });
    }

    @Override
    public void dismiss() {
        Optional.ofNullable(attempt.get()).ifPresent(JobItem::cancel);
        close();
    }

    private void failed(Failure why) {
        attempt.set(null);
        failure.set(why instanceof Cancelled ? null : why);
    }

    private void reportingMistakes(Runnable action) {
        try {
            failure.set(null);
            action.run();
        } catch (BadInput mistake) {
            failure.set(mistake);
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
