package dev.steward.ui.backups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupPlan;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupRequest.Permission;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.schema.ObjectId;
import dev.steward.ui.cluster.ClusterForm;
import dev.steward.ui.command.BackupCommands;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.objects.ObjectTree;
import dev.steward.ui.schedule.BackupChoice;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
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
     * What becomes of the form.
     *
     * @param backUp null if the form is only for a schedule
     * @param earlier what that schedule has backed up so far, which then decides the ticks
     */
    record Use(
            @Nullable BiConsumer<BackupForm, BackupRequest> backUp,
            Consumer<BackupChoice> schedule,
            @Nullable ScheduledBackup earlier) {}

    /** @param proceed hands the plan on, once the user has accepted its risks */
    private record Planned(BackupPlan plan, Runnable proceed) {}

    private final ScreenContext context;
    private final RepositoryContext access;
    private final Use use;
    private final Loadable<List<BackupItem>> objects;
    private final Loadable<Planned> planning;
    private final Loadable<Boolean> altinity;
    private final ObjectBinding<List<Note>> sharingRisks;
    private final ObjectTree tree = new ObjectTree();
    private final RowTicks rows;
    private final ClusterForm cluster;
    private final ObjectProperty<RepositoryConfig> config;
    private final StringProperty location = new SimpleStringProperty("");
    private final StringProperty name;
    private final BooleanProperty globals;
    private final BooleanProperty plainSecrets = new SimpleBooleanProperty();
    private final BooleanProperty allowIncomplete = new SimpleBooleanProperty();
    private final BooleanProperty incremental = new SimpleBooleanProperty();
    private final BooleanProperty shared = new SimpleBooleanProperty();
    private final BooleanProperty sharingAccepted = new SimpleBooleanProperty();

    NewBackupViewModel(ScreenContext context, RepositoryContext access, BackupForm form, Use use) {
        this.use = use;
        this.context = context;
        this.access = access;
        config = new SimpleObjectProperty<>(form.config());
        name = new SimpleStringProperty(form.name());
        globals = new SimpleBooleanProperty(form.globals());
        cluster = new ClusterForm(context, form.cluster());
        objects = context.loadable();
        planning = untilDismissed(context.loadable());
        altinity = context.loadable();
        altinity.load(job -> form.config().hasAltinityConfig());
        config.addListener((property, old, current) -> altinity.load(job -> current.hasAltinityConfig()));
        rows = new RowTicks(objects.orElse(List.of()), tree.tickedProperty());
        location.set(
                form.config().location().isBlank() && form.config().chBackupConfig() == null
                        ? access.usualFolder().toString()
                        : form.config().location());
        if (!isOnlyForSchedule()) {
            runs(this::asCommand);
        }
        sharingRisks = Bindings.createObjectBinding(
                this::findSharingRisks, shared, altinity.valueProperty(), location, config);
        allowIncomplete.set(form.permissions().contains(Permission.INCOMPLETE));
        incremental.set(form.incremental());
        plainSecrets.set(form.permissions().contains(Permission.PLAIN_SECRETS));
        location.addListener((property, old, current) -> {
            shared.set(false);
            sharingAccepted.set(false);
        });
        objects.onChange(all -> tick(form, requireNonNullElse(all, List.of())));
        planning.onValue(this::proceedUnlessShared);
        objects.load(job -> BackupItem.allOn(context.session(job)));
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

    public ClusterForm cluster() {
        return cluster;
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

    public BooleanProperty incrementalProperty() {
        return incremental;
    }

    public boolean isOnlyForSchedule() {
        return use.backUp() == null;
    }

    public BooleanProperty plainSecretsProperty() {
        return plainSecrets;
    }

    /** ch-backup's configuration may or may not have a key, and clickhouse-backup's has none. */
    public ObservableValue<String> encryption() {
        return config.flatMap(current -> altinity.orElse(false)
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
        return objects.loaded()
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
        context.open(new RepositoryViewModel(
                context, access, new SavedRepositories.Named("", chosenConfig()), false, this::usePlace));
    }

    public void backUp() {
        plan((form, plan) -> () -> requireNonNull(use.backUp()).accept(form, plan.confirmed()));
    }

    public void schedule() {
        List<BackupItem> all = listed();
        plan((form, plan) -> {
            BackupChoice chosen = Ticks.choiceOf(plan.confirmed(), all, form.config(), access, context.connection());
            return () -> use.schedule().accept(chosen);
        });
    }

    private void tick(BackupForm form, List<BackupItem> all) {
        ScheduledBackup earlier = use.earlier();
        tree.show(all);
        rows.start(all, earlier == null ? form.withRows() : Ticks.ofRows(earlier.rows(), all));
        Set<ObjectId> ticked = earlier == null ? form.ticked() : Ticks.of(earlier.selection(), all);
        if (ticked == null) {
            tree.tickAll(true);
        } else {
            tree.tickedProperty().set(ticked);
        }
    }

    private void usePlace(SavedRepositories.Named named, boolean remember) {
        config.set(named.place());
        location.set(named.place().location());
        if (remember) {
            context.jobs()
                    .run(
                            job -> access.saved().save(named, job),
                            () -> {},
                            context.showing(Messages.of("newBackup.repositoryWasNotSaved")));
        }
    }

    private List<Note> findSharingRisks() {
        var risks = new ArrayList<Note>();
        if (shared.get()) {
            risks.add(BackupPlan.SHARING_WARNING);
        }
        if (altinity.get().orElse(false)
                && location.get().strip().equals(config.get().location())) {
            risks.add(Note.risk(Messages.of("newBackup.notAltinitysFormat")));
        }
        return risks;
    }

    /** {@code next} is called in the background, and returns what to do once the plan is accepted. */
    private void plan(BiFunction<BackupForm, BackupPlan, Runnable> next) {
        BackupForm form = entered();
        Selection withRows = rows.selection();
        List<BackupItem> all = listed();
        planning.load(job -> {
            Selection selection = form.selectionAmong(all);
            var request = new BackupRequest(
                    access.open(form.config(), job),
                    form.name(),
                    selection,
                    withRows,
                    form.permissions(),
                    form.incremental(),
                    form.cluster().choice());
            BackupPlan plan = BackupPlan.of(request, context.server(), job);
            return new Planned(plan, next.apply(form, plan));
        });
    }

    private void proceedUnlessShared(Planned planned) {
        if (planned.plan().needsConfirmation() && !(shared.get() && sharingAccepted.get())) {
            shared.set(true);
            sharingAccepted.set(false);
        } else {
            close();
            planned.proceed().run();
        }
    }

    @Override
    public ObservableValue<Boolean> commandReady() {
        return objects.loaded();
    }

    private Command asCommand() {
        BackupForm form = entered();
        return BackupCommands.create(
                        form.config(),
                        form.selectionAmong(listed()),
                        rows.selection(),
                        form.permissions(),
                        form.incremental(),
                        form.cluster().choice())
                .option("--name", form.name())
                .on(context.connection());
    }

    private BackupForm entered() {
        return new BackupForm(
                chosenConfig(),
                name.get().strip(),
                tree.tickedProperty().get(),
                rows.chosen().getValue().stream().map(BackupItem::id).collect(toSet()),
                globals.get(),
                ScheduledBackup.permissionsOf(allowIncomplete.get(), plainSecrets.get(), false),
                incremental.get(),
                cluster.typed());
    }

    private List<BackupItem> listed() {
        return objects.get().orElse(List.of());
    }

    private RepositoryConfig chosenConfig() {
        return config.get().movedTo(location.get().strip());
    }
}
