package dev.steward.ui.backups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupPlan;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupRequest.Permission;
import dev.steward.backup.Selection;
import dev.steward.failure.Failure;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.schema.ObjectId;
import dev.steward.ui.cluster.ClusterForm;
import dev.steward.ui.command.BackupCommands;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.objects.ObjectTree;
import dev.steward.ui.schedule.BackupChoice;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Asks what to back up and where. */
public final class NewBackupViewModel extends ConnectedDialog {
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

    final RowTicks rows;
    final ClusterForm cluster;
    final BooleanProperty globals;
    final BooleanProperty allowIncomplete = new SimpleBooleanProperty();
    final BooleanProperty incremental = new SimpleBooleanProperty();
    final BooleanProperty plainSecrets = new SimpleBooleanProperty();

    private final RepositoryContext access;
    private final Use use;
    private final Loadable<List<BackupItem>> objects = loadable();
    private final Loadable<Planned> planning = untilDismissed(loadable());
    private final ObjectTree tree = new ObjectTree();
    private final PlaceForm place;
    private final StringProperty name;

    NewBackupViewModel(ScreenContext context, RepositoryContext access, BackupForm form, Use use) {
        super(context);
        this.use = use;
        this.access = access;
        place = new PlaceForm(context, access, form.config());
        name = new SimpleStringProperty(form.name());
        globals = new SimpleBooleanProperty(form.globals());
        cluster = new ClusterForm(context, form.cluster());
        rows = new RowTicks(objects.orElse(List.of()), tree.tickedProperty());
        if (!isOnlyForSchedule()) {
            runs(this::asCommand);
        }
        allowIncomplete.set(form.permissions().contains(Permission.INCOMPLETE));
        incremental.set(form.incremental());
        plainSecrets.set(form.permissions().contains(Permission.PLAIN_SECRETS));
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

    public PlaceForm place() {
        return place;
    }

    public StringProperty nameProperty() {
        return name;
    }

    public boolean isOnlyForSchedule() {
        return use.backUp() == null;
    }

    public ReadOnlyObjectProperty<@Nullable Failure> problemProperty() {
        return planning.failureProperty();
    }

    public BooleanExpression ready() {
        return objects.loaded().and(planning.loadingProperty().not()).and(place.ready());
    }

    /** The choices of a warning that open another task. */
    public RemedyOffers remedies() {
        return context.taskRemedies(() -> {});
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
        if (place.admit(planned.plan())) {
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
                place.chosen(),
                name.get().strip(),
                tree.tickedProperty().get(),
                rows.chosen.getValue().stream().map(BackupItem::id).collect(toSet()),
                globals.get(),
                ScheduledBackup.permissionsOf(allowIncomplete.get(), plainSecrets.get(), false),
                incremental.get(),
                cluster.typed());
    }

    private List<BackupItem> listed() {
        return objects.get().orElse(List.of());
    }
}
