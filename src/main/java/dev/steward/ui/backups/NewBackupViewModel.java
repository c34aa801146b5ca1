package dev.steward.ui.backups;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupPlan;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.schema.ObjectId;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.objects.ObjectTree;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Asks what to back up and where. */
public final class NewBackupViewModel extends DialogModel {
    /**
     * What the form holds.
     *
     * @param ticked null for everything
     * @param withRows null until the user has seen the sizes
     */
    record Form(
            RepositoryConfig config,
            String name,
            @Nullable Set<ObjectId> ticked,
            @Nullable Set<ObjectId> withRows,
            boolean globals,
            boolean allowIncomplete) {
        static Form fresh(RepositoryConfig config) {
            return new Form(config, "", null, null, true, false);
        }

        Form allowingIncomplete() {
            return new Form(config, name, ticked, withRows, globals, true);
        }
    }

    private record Planned(Form form, BackupPlan plan) {}

    private final ScreenContext context;
    private final RepositoryContext access;
    private final Loadable<List<BackupItem>> objects;
    private final Loadable<Planned> planning;
    private final Loadable<Boolean> altinity;
    private final ObjectBinding<List<Note>> sharingRisks;
    private final ObjectTree tree = new ObjectTree();
    private final RowTicks rows;
    private final ObjectProperty<RepositoryConfig> config;
    private final StringProperty location = new SimpleStringProperty("");
    private final StringProperty name;
    private final BooleanProperty globals;
    private final BooleanProperty plainSecrets = new SimpleBooleanProperty();
    private final BooleanProperty allowIncomplete = new SimpleBooleanProperty();
    private final BooleanProperty shared = new SimpleBooleanProperty();
    private final BooleanProperty sharingAccepted = new SimpleBooleanProperty();

    NewBackupViewModel(
            ScreenContext context, RepositoryContext access, Form form, BiConsumer<Form, BackupRequest> start) {
        this.context = context;
        this.access = access;
        config = new SimpleObjectProperty<>(form.config());
        name = new SimpleStringProperty(form.name());
        globals = new SimpleBooleanProperty(form.globals());
        objects = context.loadable();
        planning = context.loadable();
        altinity = context.loadable();
        altinity.load(job -> form.config().hasAltinityConfig());
        config.addListener((property, old, current) -> altinity.load(job -> current.hasAltinityConfig()));
        rows = new RowTicks(objects.valueProperty().orElse(List.of()), tree.tickedProperty());
        location.set(form.config().location());
        sharingRisks = Bindings.createObjectBinding(
                () -> Stream.concat(
                                Stream.of(BackupPlan.SHARING_WARNING).filter(risk -> shared.get()),
                                Stream.of(Note.risk(Messages.of("newBackup.notAltinitysFormat")))
                                        .filter(risk -> altinity.get().orElse(false)
                                                && location.get()
                                                        .strip()
                                                        .equals(config.get().location())))
                        .toList(),
                shared,
                altinity.valueProperty(),
                location,
                config);
        allowIncomplete.set(form.allowIncomplete());
        location.addListener((property, old, current) -> {
            shared.set(false);
            sharingAccepted.set(false);
        });
        objects.valueProperty().addListener((property, old, all) -> {
            tree.show(requireNonNullElse(all, List.of()));
            rows.start(requireNonNullElse(all, List.of()), form.withRows());
            if (form.ticked() == null) {
                tree.tickAll(true);
            } else {
                tree.tickedProperty().set(form.ticked());
            }
        });
        planning.valueProperty().addListener((property, old, planned) -> {
            if (planned != null && planned.plan().needsConfirmation() && !(shared.get() && sharingAccepted.get())) {
                shared.set(true);
                sharingAccepted.set(false);
            } else if (planned != null) {
                close();
                start.accept(planned.form(), planned.plan().confirmed());
            }
        });
        objects.load(job -> BackupItem.allOn(context.connection().server().session(job)));
    }

    public Loadable<List<BackupItem>> objects() {
        return objects;
    }

    public ObjectTree tree() {
        return tree;
    }

    public RowTicks rows() {
        return rows;
    }

    public StringProperty locationProperty() {
        return location;
    }

    public StringProperty nameProperty() {
        return name;
    }

    public BooleanProperty globalsProperty() {
        return globals;
    }

    public BooleanProperty allowIncompleteProperty() {
        return allowIncomplete;
    }

    public BooleanProperty plainSecretsProperty() {
        return plainSecrets;
    }

    /** ch-backup's configuration may or may not have a key, and clickhouse-backup's has none. */
    public ObservableValue<String> encryption() {
        return config.flatMap(current -> altinity.valueProperty()
                .orElse(false)
                .map(hasNoKey -> !current.key().isEmpty() || current.keyFile() != null
                        ? Messages.of("newBackup.encrypted")
                        : current.chBackupConfig() != null && !hasNoKey
                                ? Messages.of("newBackup.asChBackupConfiguration")
                                : Messages.of("newBackup.notEncryptedSoPasswords")));
    }

    public ObservableValue<String> defaultLocation() {
        return config.map(
                current -> current.chBackupConfig() == null ? "" : Messages.of("newBackup.placeInConfiguration"));
    }

    public ObservableValue<Boolean> keyless() {
        return config.map(current -> current.key().isEmpty() && current.keyFile() == null);
    }

    /** The risks of a place that another tool uses too. That of ch-backup is known only after the user has pressed the button once. */
    public ObservableValue<List<Note>> sharingRisks() {
        return sharingRisks;
    }

    public BooleanProperty sharingAcceptedProperty() {
        return sharingAccepted;
    }

    public ReadOnlyObjectProperty<@Nullable Failure> problemProperty() {
        return planning.failureProperty();
    }

    public BooleanExpression ready() {
        return objects.valueProperty()
                .isNotNull()
                .and(planning.loadingProperty().not())
                .and(altinity.loadingProperty().not())
                .and(sharingRisks.isEqualTo(List.of()).or(sharingAccepted));
    }

    /** The choices of a warning that open another task. */
    public RemedyOffers remedies() {
        return context.taskRemedies(() -> {});
    }

    public void chooseFolder() {
        context.dialogs()
                .chooseFolder(Messages.of("newBackup.backUpInto"))
                .map(Path::toString)
                .ifPresent(location::set);
    }

    public void editPlace() {
        context.dialogs()
                .open(new RepositoryViewModel(
                        context, access, new SavedRepositories.Named("", chosenConfig()), false, (named, remember) -> {
                            config.set(named.place());
                            location.set(named.place().location());
                            if (remember) {
                                context.jobs()
                                        .read(
                                                job -> access.saved().save(named, job),
                                                saved -> {},
                                                failure -> context.dialogs()
                                                        .showFailure(
                                                                Messages.of("newBackup.repositoryWasNotSaved"),
                                                                failure));
                            }
                        }));
    }

    public void backUp() {
        Set<ObjectId> ticked = tree.tickedProperty().get();
        var form = new Form(
                chosenConfig(),
                name.get().strip(),
                ticked,
                rows.chosen().getValue().stream().map(BackupItem::id).collect(toSet()),
                globals.get(),
                allowIncomplete.get());
        Selection withRows = rows.selection();
        List<BackupItem> all = objects.get().orElse(List.of());
        boolean withPlainSecrets = plainSecrets.get();
        planning.load(job -> {
            Selection selection = selectionOf(ticked, all, form.globals());
            BackupRequest request = new BackupRequest(
                            access.open(form.config(), job), form.name(), selection, withRows, Set.of())
                    .allowing(BackupRequest.Permission.PLAIN_SECRETS, withPlainSecrets)
                    .allowing(BackupRequest.Permission.INCOMPLETE, form.allowIncomplete());
            return new Planned(form, BackupPlan.of(request, context.connection().server(), job));
        });
    }

    @Override
    public void dismiss() {
        planning.clear();
        close();
    }

    private RepositoryConfig chosenConfig() {
        return config.get().movedTo(location.get().strip());
    }

    private static Selection selectionOf(Set<ObjectId> ticked, List<BackupItem> all, boolean globals) {
        if (ticked.isEmpty()) {
            throw new BadInput(Messages.of("newBackup.nothingIsTicked"), Messages.of("newBackup.tickAtLeastOne"));
        }
        if (all.stream().map(BackupItem::id).allMatch(ticked::contains)) {
            return new Selection(List.of(), List.of(), globals);
        }
        return new Selection(
                ticked.stream()
                        .filter(id -> !id.isTable())
                        .map(ObjectId::database)
                        .sorted()
                        .toList(),
                ticked.stream()
                        .filter(id -> id.isTable() && !ticked.contains(ObjectId.ofDatabase(id.database())))
                        .map(ObjectId::table)
                        .sorted()
                        .toList(),
                globals);
    }
}
