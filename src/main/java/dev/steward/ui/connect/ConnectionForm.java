package dev.steward.ui.connect;

import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.meltano.StateTables;
import dev.steward.profile.Colour;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.PastedConnection;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.profile.TlsSettings;
import dev.steward.profile.TypedPath;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.workbench.Destination;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What is typed into the connection dialog, and the destination that it stands for. */
public final class ConnectionForm {
    public enum Text {
        NAME,
        HOST,
        PORT,
        USER,
        PASSWORD,
        DATABASE,
        SCHEMA,
        TABLE,
        TLS_CA,
        TLS_NAME,
        TLS_CERT,
        TLS_KEY,
        TLS_PASSPHRASE,
        SSH_HOST,
        SSH_PORT,
        SSH_USER,
        SSH_KEY,
        SSH_SECRET
    }

    public enum Switch {
        PRODUCTION,
        READ_ONLY,
        SECURE,
        VERIFY,
        CERTIFICATE_LOGIN,
        TUNNEL,
        KEEP_SECRETS
    }

    static final Destination.Remote BLANK =
            new Destination.Remote(PastedConnection.parse(ConnectionSettings.DEFAULT_HOST), StateTables.DEFAULT);

    final ObjectProperty<Colour> colour = new SimpleObjectProperty<>(Colour.NONE);

    private final Map<Text, StringProperty> texts = new EnumMap<>(Text.class);
    private final Map<Switch, BooleanProperty> switches = new EnumMap<>(Switch.class);
    private final StringProperty remark = new SimpleStringProperty("");
    private final ObjectProperty<Destination.Remote> origin = new SimpleObjectProperty<>(BLANK);
    private String untouched = "";

    ConnectionForm() {
        flag(Switch.SECURE).addListener((property, old, tls) -> followWithUsualPort(tls));
        show(BLANK);
    }

    public StringProperty text(Text field) {
        return texts.computeIfAbsent(field, absent -> new SimpleStringProperty(""));
    }

    public BooleanProperty flag(Switch field) {
        return switches.computeIfAbsent(field, absent -> new SimpleBooleanProperty());
    }

    /** What was changed on the user's behalf. */
    public ObservableValue<String> remark() {
        return remark;
    }

    /** Whether the secret may be left empty, because the keychain has it. */
    public ObservableValue<Boolean> isKept(LoginSecret secret) {
        return origin.flatMap(profile ->
                flag(Switch.KEEP_SECRETS).map(keep -> keep && profile.kept().has(secret.word())));
    }

    /** The choices of a failure to connect. Each is a field of this form. */
    static RemedyOffers offers(Consumer<Text> goTo) {
        return RemedyOffers.NONE
                .on(Action.GIVE_PASSWORD, () -> goTo.accept(Text.PASSWORD))
                .on(Action.TLS_CA, () -> goTo.accept(Text.TLS_CA))
                .on(Action.TLS_NAME, () -> goTo.accept(Text.TLS_NAME))
                .on(Action.CLIENT_CERTIFICATE, () -> goTo.accept(Text.TLS_CERT));
    }

    static Text fieldOf(LoginSecret secret) {
        return Text.valueOf(secret.name());
    }

    void show(Destination.Remote profile) {
        origin.set(profile);
        remark.set("");
        Stream.of(Text.values()).forEach(field -> text(field).set(""));
        show(profile.settings());
        show(profile.settings().tls());
        SshSettings ssh = profile.settings().ssh();
        flag(Switch.TUNNEL).set(ssh != null);
        if (ssh != null) {
            show(ssh);
            text(Text.SSH_KEY).set(Objects.toString(ssh.key(), ""));
            text(Text.SSH_SECRET).set(ssh.secret().reveal());
        }
        text(Text.HOST).set(profile.equals(BLANK) ? "" : profile.settings().host());
        text(Text.SCHEMA).set(profile.tables().schema());
        text(Text.TABLE).set(profile.tables().table());
        text(Text.NAME).set(profile.name());
        flag(Switch.PRODUCTION).set(profile.production());
        flag(Switch.READ_ONLY).set(profile.readOnly());
        flag(Switch.KEEP_SECRETS).set(!profile.kept().ids().isEmpty());
        colour.set(profile.colour());
        untouched = contents();
    }

    boolean isEdited() {
        return !untouched.equals(contents());
    }

    /** Splits a connection string or an address in the two host fields into the other fields. */
    void splitHostFields() {
        String typed = text(Text.HOST).get().strip();
        if (PastedConnection.isWhole(typed)) {
            ConnectionSettings pasted = PastedConnection.parse(typed);
            show(pasted);
            if (pasted.tls().isCustom()) {
                show(pasted.tls());
            }
            avoidNativePort();
        } else if (!typed.isEmpty()) {
            splitAddress(typed);
        }
        if (flag(Switch.TUNNEL).get() && value(Text.SSH_HOST).matches(".*@.*|[^:]*:\\d+|\\[.*")) {
            String port = value(Text.SSH_HOST).matches(".*:\\d+/?") ? "" : value(Text.SSH_PORT);
            String user = value(Text.SSH_HOST).contains("@") ? "" : value(Text.SSH_USER);
            show(SshSettings.parse(value(Text.SSH_HOST), null));
            Map.of(Text.SSH_PORT, port, Text.SSH_USER, user)
                    .forEach((field, before) -> text(field).set(before.isEmpty() ? value(field) : before));
        }
    }

    Destination.Remote destination() {
        splitHostFields();
        boolean secure = flag(Switch.SECURE).get();
        TlsSettings tls = secure
                ? new TlsSettings(
                        flag(Switch.VERIFY).get(),
                        flag(Switch.VERIFY).get() ? file(Text.TLS_CA) : null,
                        value(Text.TLS_NAME),
                        file(Text.TLS_CERT),
                        file(Text.TLS_KEY),
                        secret(Text.TLS_PASSPHRASE),
                        flag(Switch.CERTIFICATE_LOGIN).get())
                : TlsSettings.USUAL;
        var settings = new ConnectionSettings(
                valueOr(Text.HOST, ConnectionSettings.DEFAULT_HOST),
                ConnectionSettings.parsePort(value(Text.PORT)),
                secure,
                valueOr(Text.USER, ConnectionSettings.DEFAULT_USER),
                secret(Text.PASSWORD),
                valueOr(Text.DATABASE, ConnectionSettings.DEFAULT_DATABASE),
                tls,
                flag(Switch.TUNNEL).get() ? tunnel() : null);
        Destination.Remote remote = origin.get()
                .with(
                        settings,
                        new StateTables(
                                valueOr(Text.SCHEMA, StateTables.DEFAULT.schema()),
                                valueOr(Text.TABLE, StateTables.DEFAULT.table())))
                .marked(
                        value(Text.NAME),
                        flag(Switch.PRODUCTION).get(),
                        flag(Switch.READ_ONLY).get(),
                        colour.get());
        return flag(Switch.KEEP_SECRETS).get() ? remote : remote.keeping(KeychainSecrets.NONE);
    }

    private SshSettings tunnel() {
        if (value(Text.SSH_HOST).isEmpty()) {
            throw new BadInput(
                    Messages.of("connectionForm.tunnelHasNoSsh"), Messages.of("connectionForm.nameOneOrTurn"));
        }
        String port = value(Text.SSH_PORT);
        return new SshSettings(
                value(Text.SSH_HOST),
                port.isEmpty() ? SshSettings.NO_PORT : port.matches("\\d{1,5}") ? Integer.parseInt(port) : 0,
                value(Text.SSH_USER),
                file(Text.SSH_KEY),
                secret(Text.SSH_SECRET));
    }

    /** What {@code user@host:port/database} does not say stays as it is. */
    private void splitAddress(String typed) {
        ConnectionSettings pasted = PastedConnection.parse(typed);
        text(Text.HOST).set(pasted.host());
        if (pasted.secure()) {
            flag(Switch.SECURE).set(true);
        }
        if (typed.matches(".*:\\d+(/.*)?") && !typed.equalsIgnoreCase(pasted.host())) {
            text(Text.PORT).set(String.valueOf(pasted.port()));
            avoidNativePort();
        }
        if (typed.contains("@")) {
            showLogin(pasted);
        }
        if (typed.matches(".*/.+")) {
            text(Text.DATABASE).set(pasted.database());
        }
    }

    private void avoidNativePort() {
        int port = ConnectionSettings.parsePort(value(Text.PORT));
        int http = PastedConnection.httpPortFor(port);
        remark.set(http == port ? "" : Messages.of("connectionForm.portIsUsuallyClickhouse", port));
        flag(Switch.SECURE).set(flag(Switch.SECURE).get() || http == ConnectionSettings.HTTPS_PORT);
        text(Text.PORT).set(String.valueOf(http));
    }

    private void show(ConnectionSettings settings) {
        text(Text.HOST).set(settings.host());
        flag(Switch.SECURE).set(settings.secure());
        text(Text.PORT).set(String.valueOf(settings.port()));
        text(Text.DATABASE).set(settings.database());
        showLogin(settings);
    }

    private void showLogin(ConnectionSettings settings) {
        text(Text.USER).set(settings.user());
        if (!settings.password().isEmpty()) {
            text(Text.PASSWORD).set(settings.password().reveal());
        }
    }

    private void show(TlsSettings tls) {
        flag(Switch.VERIFY).set(tls.verify());
        flag(Switch.CERTIFICATE_LOGIN).set(tls.login());
        text(Text.TLS_CA).set(Objects.toString(tls.authority(), ""));
        text(Text.TLS_NAME).set(tls.name());
        text(Text.TLS_CERT).set(Objects.toString(tls.certificate(), ""));
        text(Text.TLS_KEY).set(Objects.toString(tls.key(), ""));
        text(Text.TLS_PASSPHRASE).set(tls.passphrase().reveal());
    }

    private void show(SshSettings ssh) {
        text(Text.SSH_HOST).set(ssh.host());
        text(Text.SSH_PORT).set(ssh.port() == SshSettings.NO_PORT ? "" : String.valueOf(ssh.port()));
        text(Text.SSH_USER).set(ssh.user());
    }

    private void followWithUsualPort(boolean tls) {
        if (value(Text.PORT)
                .equals(String.valueOf(tls ? ConnectionSettings.HTTP_PORT : ConnectionSettings.HTTPS_PORT))) {
            text(Text.PORT).set(String.valueOf(tls ? ConnectionSettings.HTTPS_PORT : ConnectionSettings.HTTP_PORT));
        }
    }

    private String contents() {
        return Stream.of(Text.values()).map(this::value).toList() + " "
                + Stream.of(Switch.values()).map(field -> flag(field).get()).toList() + colour.get();
    }

    private String value(Text field) {
        return text(field).get().strip();
    }

    private String valueOr(Text field, String fallback) {
        return value(field).isEmpty() ? fallback : value(field);
    }

    private Secret secret(Text field) {
        return new Secret(text(field).get());
    }

    private @Nullable Path file(Text field) {
        return TypedPath.optional(value(field));
    }
}
