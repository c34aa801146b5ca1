package dev.steward.ui.backups;

import dev.steward.archive.Repository;
import dev.steward.backup.repository.KeyFile;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.failure.Failure;
import dev.steward.profile.KeyRefused;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.UnknownHostKey;
import dev.steward.ui.backups.RepositoryForm.Field;
import dev.steward.ui.connect.HostKeyViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Asks where a repository is and how it is opened, and tries to open it before the dialog closes. */
public final class RepositoryViewModel extends ConnectedDialog {
    /** @param remember as it was ticked when the name was checked */
    private record Tried(Named named, boolean remember) {}

    final RepositoryForm form;
    final BooleanProperty remember;
    final BooleanProperty keepSecrets;

    private final RepositoryContext access;
    private final BiConsumer<Named, Boolean> done;
    private final BooleanProperty needsSshLogin = new SimpleBooleanProperty();
    private final Named start;
    private final Loadable<Boolean> keychain;
    private final Loadable<Tried> trial = untilDismissed(loadable());
    private final Loadable<Path> newKey = loadable();

    RepositoryViewModel(
            ScreenContext context,
            RepositoryContext access,
            Named start,
            boolean remember,
            BiConsumer<Named, Boolean> done) {
        super(context);
        this.access = access;
        this.done = done;
        this.remember = new SimpleBooleanProperty(remember);
        this.start = start;
        keepSecrets = new SimpleBooleanProperty(!start.place().kept().ids().isEmpty());
        keychain = Loadable.checking(jobs, access.profiles()::requireKeychain);
        form = new RepositoryForm(start);
        needsSshLogin.set(
                start.place().sftp().key() != null || start.place().kept().has(RepositoryConfig.SFTP_SECRET));
        trial.onValue(this::finish);
        trial.failureProperty().addListener((property, old, failure) -> {
            if (failure instanceof UnknownHostKey key) {
                context.open(new HostKeyViewModel(
                        jobs,
                        key,
                        this::open,
                        refusal -> trial.load(job -> {
                            throw refusal;
                        })));
            } else if (failure instanceof SecretRefused || failure instanceof KeyRefused) {
                needsSshLogin.set(true);
            }
        });
        newKey.onValue(made -> {
            form.field(Field.KEY_FILE).set(made.toString());
            form.field(Field.KEY).set("");
        });
    }

    /** Why secrets cannot be kept, or empty. */
    public ObservableValue<String> noKeychain() {
        return keychain.failureProperty().map(Failure::problem).orElse("");
    }

    /** Whether the field may be left empty, because the keychain has it. */
    public ObservableValue<Boolean> isKept(Field field) {
        return keepSecrets.map(keep -> keep
                && start.place()
                        .kept()
                        .has(
                                switch (field) {
                                    case KEY -> RepositoryConfig.BACKUP_KEY;
                                    case SECRET_KEY -> RepositoryConfig.S3_SECRET_KEY;
                                    case SSH_SECRET -> RepositoryConfig.SFTP_SECRET;
                                    default -> "";
                                }));
    }

    public ObservableValue<Boolean> inS3() {
        return form.field(Field.LOCATION).map(location -> location.strip().startsWith("s3:"));
    }

    /** Also where a configuration file has led to an SSH server that refused the login. */
    public ObservableValue<Boolean> overSftp() {
        return Bindings.createBooleanBinding(
                () -> form.field(Field.LOCATION).get().strip().startsWith("sftp:")
                        || (form.field(Field.LOCATION).get().isBlank() && needsSshLogin.get()),
                form.field(Field.LOCATION),
                needsSshLogin);
    }

    public ObservableValue<Boolean> hasNewKey() {
        return newKey.loaded();
    }

    public ReadOnlyBooleanProperty trying() {
        return trial.loadingProperty();
    }

    public ObservableValue<@Nullable Failure> failure() {
        return Bindings.createObjectBinding(
                () -> trial.failure().or(newKey::failure).orElse(null),
                trial.failureProperty(),
                newKey.failureProperty());
    }

    public void chooseFolder() {
        context.dialogs()
                .chooseFolder(Messages.of("place.folderThatHoldsBackups"))
                .map(Path::toString)
                .ifPresent(form.field(Field.LOCATION)::set);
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
                .ifPresent(form.field(field)::set);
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
        Supplier<RepositoryConfig> entered = form.config();
        String name = form.field(Field.NAME).get().strip();
        boolean useKept = keepSecrets.get();
        boolean saving = remember.get();
        trial.load(job -> {
            RepositoryConfig typed = entered.get();
            RepositoryConfig config = useKept ? typed.withSecretsOf(start.place()) : typed;
            Repository repository = access.open(config, job);
            repository.listIfThere(job);

            var named = new Named(name.isEmpty() ? repository.location() : name, config);
            if (saving) {
                access.requireFree(named, start);
            }
            return new Tried(saving && useKept ? access.saved().keepSecrets(named, job) : named, saving);
        });
    }

    private void finish(Tried tried) {
        close();
        done.accept(tried.named(), tried.remember());
    }
}
