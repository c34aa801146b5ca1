package dev.steward.ui.backups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Repository;
import dev.steward.backup.repository.KeyFile;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.backup.repository.SftpLogin;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.profile.KeyRefused;
import dev.steward.profile.Secret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.UnknownHostKey;
import dev.steward.storage.S3Settings;
import dev.steward.ui.connect.HostKeyViewModel;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Asks where a repository is and how it is opened, and tries to open it before the dialog closes. */
public final class RepositoryViewModel extends DialogModel {
    public enum Field {
        NAME,
        LOCATION,
        CONFIG,
        ENDPOINT,
        REGION,
        PROFILE,
        ACCESS_KEY,
        SECRET_KEY,
        SSH_KEY,
        SSH_SECRET,
        KEY_FILE,
        KEY,
        CHUNK_SIZE
    }

    private final ScreenContext context;
    private final RepositoryContext access;
    private final BiConsumer<SavedRepositories.Named, Boolean> done;
    private final Map<Field, StringProperty> fields = new EnumMap<>(Field.class);
    private final BooleanProperty pathStyle = new SimpleBooleanProperty();
    private final BooleanProperty needsSshLogin = new SimpleBooleanProperty();
    private final BooleanProperty remember;
    private final BooleanProperty keepSecrets;
    private final RepositoryConfig start;
    private final Loadable<Boolean> keychain;
    private final Loadable<SavedRepositories.Named> trial;
    private final Loadable<Path> newKey;
    private @Nullable Boolean chosenStyle;

    RepositoryViewModel(
            ScreenContext context,
            RepositoryContext access,
            SavedRepositories.Named start,
            boolean remember,
            BiConsumer<SavedRepositories.Named, Boolean> done) {
        this.context = context;
        this.access = access;
        this.done = done;
        this.remember = new SimpleBooleanProperty(remember);
        this.start = start.place();
        keepSecrets = new SimpleBooleanProperty(!start.place().kept().ids().isEmpty());
        keychain = context.loadable();
        keychain.load(job -> {
            access.profiles().requireKeychain(job);
            return true;
        });
        trial = context.loadable();
        newKey = context.loadable();
        fill(start.name(), start.place());
        field(Field.ENDPOINT)
                .addListener((property, old, endpoint) ->
                        pathStyle.set(requireNonNullElse(chosenStyle, !endpoint.isBlank())));
        trial.valueProperty()
                .addListener(
                        (property, old, named) -> Optional.ofNullable(named).ifPresent(this::finish));
        trial.failureProperty().addListener((property, old, failure) -> {
            if (failure instanceof UnknownHostKey key) {
                context.dialogs()
                        .open(new HostKeyViewModel(
                                context.jobs(),
                                key,
                                this::open,
                                refusal -> trial.load(job -> {
                                    throw refusal;
                                })));
            } else if (failure instanceof SecretRefused || failure instanceof KeyRefused) {
                needsSshLogin.set(true);
            }
        });
        newKey.valueProperty()
                .addListener((property, old, file) -> Optional.ofNullable(file).ifPresent(made -> {
                    field(Field.KEY_FILE).set(made.toString());
                    field(Field.KEY).set("");
                }));
    }

    public StringProperty field(Field field) {
        return fields.computeIfAbsent(field, absent -> new SimpleStringProperty(""));
    }

    public ReadOnlyBooleanProperty pathStyleProperty() {
        return pathStyle;
    }

    public void choosePathStyle(boolean chosen) {
        chosenStyle = chosen;
        pathStyle.set(chosen);
    }

    public BooleanProperty rememberProperty() {
        return remember;
    }

    public BooleanProperty keepSecretsProperty() {
        return keepSecrets;
    }

    /** Why secrets cannot be kept, or empty. */
    public ObservableValue<String> noKeychain() {
        return keychain.failureProperty().map(Failure::problem).orElse("");
    }

    /** Whether the field may be left empty, because the keychain has it. */
    public ObservableValue<Boolean> isKept(Field field) {
        return keepSecrets.map(keep -> keep
                && start.kept()
                        .has(
                                switch (field) {
                                    case KEY -> RepositoryConfig.BACKUP_KEY;
                                    case SECRET_KEY -> RepositoryConfig.S3_SECRET_KEY;
                                    case SSH_SECRET -> RepositoryConfig.SFTP_SECRET;
                                    default -> "";
                                }));
    }

    public ObservableValue<Boolean> inS3() {
        return field(Field.LOCATION).map(location -> location.strip().startsWith("s3:"));
    }

    /** Also where a configuration file has led to an SSH server that refused the login. */
    public ObservableValue<Boolean> overSftp() {
        return Bindings.createBooleanBinding(
                () -> field(Field.LOCATION).get().strip().startsWith("sftp:")
                        || (field(Field.LOCATION).get().isBlank() && needsSshLogin.get()),
                field(Field.LOCATION),
                needsSshLogin);
    }

    public ObservableValue<Boolean> hasNewKey() {
        return newKey.valueProperty().isNotNull();
    }

    public ReadOnlyBooleanProperty trying() {
        return trial.loadingProperty();
    }

    public ObservableValue<@Nullable Failure> failure() {
        return Bindings.createObjectBinding(
                () -> Optional.ofNullable(trial.failureProperty().get())
                        .orElse(newKey.failureProperty().get()),
                trial.failureProperty(),
                newKey.failureProperty());
    }

    public void chooseFolder() {
        context.dialogs()
                .chooseFolder(Messages.of("place.folderThatHoldsBackups"))
                .map(Path::toString)
                .ifPresent(field(Field.LOCATION)::set);
    }

    public void chooseFile(Field field) {
        context.dialogs()
                .chooseFile(
                        switch (field) {
                            case CONFIG -> Messages.of("place.chBackupConfiguration");
                            case SSH_KEY -> Messages.of("connect.privateSshKeyTitle");
                            default -> Messages.of("place.keyFile");
                        })
                .map(Path::toString)
                .ifPresent(field(field)::set);
    }

    public void generateKey() {
        context.dialogs()
                .chooseFileToSave(Messages.of("place.saveNewKey"), "backup.key")
                .ifPresent(file -> newKey.load(job -> {
                    KeyFile.create(file);
                    return file;
                }));
    }

    public void open() {
        var values = new EnumMap<Field, String>(Field.class);
        Stream.of(Field.values())
                .forEach(field -> values.put(field, field(field).get()));
        Boolean style = chosenStyle;
        boolean useKept = keepSecrets.get();
        boolean keep = useKept && remember.get();
        trial.load(job -> {
            RepositoryConfig typed = configOf(field -> requireNonNull(values.get(field)), style);
            RepositoryConfig config = useKept ? typed.withSecretsOf(start) : typed;
            Repository repository = access.open(config, job);
            repository.listIfThere(job);
            String name = requireNonNull(values.get(Field.NAME)).strip();
            var named = new SavedRepositories.Named(name.isEmpty() ? repository.location() : name, config);
            return keep ? access.saved().keepSecrets(named, job) : named;
        });
    }

    @Override
    public void dismiss() {
        trial.clear();
        close();
    }

    private void finish(SavedRepositories.Named named) {
        close();
        done.accept(named, remember.get());
    }

    private void fill(String name, RepositoryConfig config) {
        S3Settings s3 = config.s3();
        Map.of(
                        Field.NAME,
                        name,
                        Field.LOCATION,
                        config.location(),
                        Field.CONFIG,
                        Objects.toString(config.chBackupConfig(), ""),
                        Field.ENDPOINT,
                        s3.endpoint(),
                        Field.REGION,
                        s3.region(),
                        Field.PROFILE,
                        s3.profile(),
                        Field.ACCESS_KEY,
                        s3.accessKeyId(),
                        Field.SECRET_KEY,
                        s3.secretKey().reveal(),
                        Field.KEY_FILE,
                        Objects.toString(config.keyFile(), ""),
                        Field.KEY,
                        config.key().reveal())
                .forEach((field, value) -> field(field).set(value));
        field(Field.SSH_KEY).set(Objects.toString(config.sftp().key(), ""));
        field(Field.SSH_SECRET).set(config.sftp().secret().reveal());
        needsSshLogin.set(config.sftp().key() != null || config.kept().has(RepositoryConfig.SFTP_SECRET));
        field(Field.CHUNK_SIZE).set(config.chunkSize() == 0 ? "" : String.valueOf(config.chunkSize()));
        chosenStyle = s3.pathStyle();
        pathStyle.set(requireNonNullElse(chosenStyle, !s3.endpoint().isEmpty()));
    }

    private static RepositoryConfig configOf(Function<Field, String> typed, @Nullable Boolean pathStyle) {
        Function<Field, String> text = typed.andThen(String::strip);
        String chunkSize = text.apply(Field.CHUNK_SIZE);
        if (!chunkSize.matches("\\d{0,12}")) {
            throw new BadInput(Messages.of("place.chunkSizeIsNot"), Messages.of("place.writePlainWholeNumber"));
        }
        var s3 = new S3Settings(
                text.apply(Field.ENDPOINT),
                text.apply(Field.REGION),
                pathStyle,
                text.apply(Field.PROFILE),
                text.apply(Field.ACCESS_KEY),
                new Secret(text.apply(Field.SECRET_KEY)));
        return new RepositoryConfig(
                        text.apply(Field.LOCATION),
                        s3,
                        new Secret(typed.apply(Field.KEY)),
                        pathOf(text.apply(Field.KEY_FILE)),
                        chunkSize.isEmpty() ? 0 : Long.parseLong(chunkSize),
                        pathOf(text.apply(Field.CONFIG)))
                .with(new SftpLogin(pathOf(text.apply(Field.SSH_KEY)), new Secret(typed.apply(Field.SSH_SECRET))));
    }

    private static @Nullable Path pathOf(String text) {
        return text.isEmpty() ? null : RepositoryConfig.pathOf(text).toAbsolutePath();
    }
}
