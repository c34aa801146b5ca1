package dev.steward.ui.backups;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.serverside.BackupAddress;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.dialog.PromptViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Which repository is open, and those that the user has saved. */
public final class Repositories extends ConnectedModel {
    private final RepositoryContext access;
    private final Loadable<List<Named>> saved = loadable();
    private final ObjectProperty<@Nullable Named> current = new SimpleObjectProperty<>();
    private final Loadable<Repository> open = loadable();

    /** Keys that were typed in last as long as the connection. */
    private final Map<String, Named> typed = new HashMap<>();

    /** The passwords of zips and the places of bases, which the user gave for a repository. They last as long as the connection. */
    private final Map<RepositoryConfig, Secret> archivePasswords = new HashMap<>();

    private final Map<RepositoryConfig, List<RepositoryConfig>> bases = new HashMap<>();

    Repositories(ScreenContext context, RepositoryContext access) {
        super(context);
        this.access = access;
        saved.valueProperty().addListener((property, old, all) -> {
            if (old == null && all != null && current.get() == null) {
                all.stream().findFirst().ifPresent(this::show);
            }
        });
        builtIn().forEach(this::show);
        saved.load(job -> access.saved().list());
    }

    private ObservableValue<List<Named>> saved() {
        return saved.orElse(List.of());
    }

    public ObservableValue<List<Named>> offered() {
        return saved().map(
                        all -> Stream.concat(builtIn().stream(), all.stream()).toList());
    }

    /** Why the saved repositories cannot be listed. */
    public ReadOnlyObjectProperty<@Nullable Failure> damage() {
        return saved.failureProperty();
    }

    public ReadOnlyObjectProperty<@Nullable Named> currentProperty() {
        return current;
    }

    public ObservableValue<Boolean> currentIsSaved() {
        return current.flatMap(named ->
                        saved().map(all -> all.stream().anyMatch(other -> RepositoryContext.isSame(other, named))))
                .orElse(false);
    }

    public Loadable<Repository> open() {
        return open;
    }

    /** The variables with which a repository is read. It reads files, so it is not for JavaFX's thread. */
    public Map<String, String> environmentFor(RepositoryConfig config) {
        return access.environmentFor(config);
    }

    /** The open repository, as a command names it. */
    BackupSource source() {
        RepositoryConfig config = requireNonNull(current.get()).place();
        return new BackupSource(
                config, List.copyOf(bases.getOrDefault(config, List.of())), archivePasswords.containsKey(config), "");
    }

    public void choose(Named named) {
        if (builtIn().contains(named)) {
            show(named);
        } else {
            save(withTypedKeys(named));
        }
    }

    public void chooseFolder() {
        context.dialogs()
                .chooseFolder(Messages.of("repositories.openFolderOfBackups"))
                .ifPresent(this::openPath);
    }

    public void chooseTarball() {
        context.dialogs()
                .chooseFile(Messages.of("repositories.openDatabaseTarball"))
                .ifPresent(this::openPath);
    }

    public void openPath(Path path) {
        show(new Named(String.valueOf(path.getFileName()), RepositoryConfig.at(path.toString())));
    }

    public void add() {
        ask(new Named("", RepositoryConfig.at("")), true);
    }

    public void edit() {
        Optional.ofNullable(current.get())
                .ifPresent(named -> ask(named, currentIsSaved().getValue()));
    }

    /** Its backups stay where they are. */
    public void forget() {
        Optional.ofNullable(current.get())
                .ifPresent(named -> change(job -> access.saved().forget(named.name(), job)));
    }

    void show(Named named) {
        current.set(named);
        Secret password = archivePasswords.getOrDefault(
                named.place(), new Secret(access.environment().getOrDefault(Repository.ARCHIVE_PASSWORD_VARIABLE, "")));
        List<RepositoryConfig> elsewhere = List.copyOf(bases.getOrDefault(named.place(), List.of()));
        open.load(job -> elsewhere.stream()
                .map(base -> access.open(base, job))
                .reduce(access.browse(named.place(), job).withArchivePassword(password), Repository::withBasesIn));
    }

    /** Under the name that it is open or saved under, or else under the last part of its location. */
    void show(RepositoryConfig config) {
        String name = Stream.concat(Stream.ofNullable(current.get()), offered().getValue().stream())
                .filter(named -> named.place().equals(config))
                .map(Named::name)
                .findFirst()
                .orElse(config.location().replaceFirst(".*[/\\\\](?=.)", ""));
        show(new Named(name, config));
    }

    /** Saves the open repository, unless its place is saved already. It never replaces another. */
    void saveCurrent() {
        Named named = requireNonNull(current.get());
        if (!context.connection().isSandbox()) {
            change(job -> access.saveIfNew(named, job));
        }
    }

    /** Opens the folder at once if this machine or a saved repository has it. Otherwise the user completes the form first. */
    void show(BackupAddress address, Optional<RepositoryConfig> local) {
        String name = address.folder().substring(address.folder().lastIndexOf('/') + 1);
        local.map(config -> new Named(name, config))
                .or(() -> saved().getValue().stream()
                        .map(this::withTypedKeys)
                        .filter(named -> address.isIn(named.place()))
                        .findFirst())
                .ifPresentOrElse(this::show, () -> ask(new Named(name, address.remote()), true));
    }

    /** What the user can do when a backup of the open repository needs a password or its base. */
    RemedyOffers remedies(Runnable beforeReopening) {
        Named named = current.get();
        if (named == null) {
            return RemedyOffers.NONE;
        }

        return RemedyOffers.NONE
                .on(
                        Action.GIVE_ARCHIVE_PASSWORD,
                        () -> context.open(new ArchivePasswordViewModel(password -> {
                            archivePasswords.put(named.place(), password);
                            beforeReopening.run();
                            show(named);
                        })))
                .on(Action.LOCATE_BASE, () -> locateBase(beforeReopening));
    }

    /** Asks for another place in which the bases of the open repository's increments may lie. */
    void locateBase(Runnable beforeReopening) {
        Named named = requireNonNull(current.get());
        context.open(new PromptViewModel(
                jobs,
                new PromptViewModel.Question(
                        Messages.of("base.title"),
                        Messages.of("base.explanation"),
                        Messages.of("base.location"),
                        Messages.of("base.look")),
                "",
                List.of(),
                (location, close) -> addBase(named.place(), named.place().movedTo(location.strip()), () -> {
                    close.run();
                    beforeReopening.run();
                    show(named);
                })));
    }

    /** A location with a typing mistake is not kept. */
    private void addBase(RepositoryConfig repository, RepositoryConfig base, Runnable afterwards) {
        jobs.read(
                job -> access.open(base, job).list(job),
                listed -> {
                    bases.computeIfAbsent(repository, absent -> new ArrayList<>())
                            .add(base);
                    afterwards.run();
                },
                context.showing(Messages.of("base.notOpened")));
    }

    private void ask(Named start, boolean remember) {
        context.open(new RepositoryViewModel(context, access, start, remember, (named, keep) -> {
            if (keep) {
                save(named);
            } else {
                show(named);
            }
        }));
    }

    private Named withTypedKeys(Named named) {
        Named known = typed.get(named.name());
        return known != null && RepositoryContext.isSame(known, named) ? known : named;
    }

    private void save(Named named) {
        typed.put(named.name(), named);
        show(named);
        change(job -> access.saved().save(named, job));
    }

    /** Not as a read of the list, because a read waits for its turn, and is dropped if another one follows it. */
    private void change(Consumer<Job> writing) {
        jobs.run(
                writing,
                () -> saved.update(job -> access.saved().list()),
                failure -> saved.update(job -> {
                    throw failure;
                }));
    }

    private List<Named> builtIn() {
        return context.connection().isSandbox()
                ? List.of(new Named(
                        Messages.of("repositories.sandboxBackups"),
                        RepositoryConfig.at(access.sandboxBackups().toString())))
                : List.of();
    }
}
