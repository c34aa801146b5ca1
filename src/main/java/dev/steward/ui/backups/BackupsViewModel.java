package dev.steward.ui.backups;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.InterruptedBackup;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.job.Work;
import dev.steward.schema.ObjectId;
import dev.steward.serverside.BackupAddress;
import dev.steward.serverside.Location;
import dev.steward.serverside.ServerRestorer;
import dev.steward.text.Words;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.restore.RestoreWizard;
import dev.steward.ui.schedule.ScheduleContext;
import dev.steward.ui.schedule.SchedulesViewModel;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.MenuAction;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.screen.SearchResult;
import dev.steward.ui.serverside.OperationsViewModel;
import dev.steward.workbench.Feature;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The backups in one repository, and the schedules that make backups. */
public final class BackupsViewModel extends ConnectedModel implements Screen {
    public enum Part {
        BACKUPS,
        SCHEDULES
    }

    final ObjectProperty<Part> part = new SimpleObjectProperty<>(Part.BACKUPS);

    private final SchedulesViewModel schedules;
    private final RepositoryContext access;
    private final NewBackups making;
    private final PlanReviews reviews;

    private final ServerRestorer restorer;
    private final Repositories repositories;
    private final Loadable<List<BackupInfo>> all = loadable();
    private final SelectableRows<BackupInfo> backups = new SelectableRows<>(BackupInfo::name);
    private final ContentsViewModel contents;
    private @Nullable String awaited;

    public BackupsViewModel(
            RepositoryContext access,
            BackupMaker maker,
            RestoreWizard wizard,
            ServerRestorer restorer,
            ScheduleContext scheduling) {
        super(wizard.context());
        this.restorer = restorer;
        this.access = access;

        this.reviews = wizard.reviews();

        repositories = new Repositories(context, access);
        making = new NewBackups(context, access, maker, this);
        contents = new ContentsViewModel(wizard, access.checks(), this);
        schedules = new SchedulesViewModel(context, scheduling, new SchedulesOnPage(context, access, this));
        part.addListener((property, old, current) -> refresh());
        repositories.currentProperty().addListener((property, old, current) -> {
            all.clear();
            part.set(Part.BACKUPS);
        });
        repositories.open().onChange(current -> {
            all.clear();
            refreshList();
        });
        repositories.open().failureProperty().addListener((property, old, current) -> refreshList());
        all.onChange(this::showList);
        backups.selectedProperty()
                .addListener((property, old, current) ->
                        contents.open(repositories.open().get().orElse(null), current));
    }

    @Override
    public void refresh() {
        schedules.refresh();
        if (part.get() == Part.BACKUPS) {
            refreshList();
            contents.refresh();
        }
    }

    @Override
    public List<MenuAction> menuActions() {
        return List.of(
                new MenuAction(Messages.of("backups.newBackup"), "Shortcut+B", this::newBackup)
                        .deniedBecause(denial(Feature.BACK_UP)),
                new MenuAction(Messages.of("backups.showSchedules"), () -> part.set(Part.SCHEDULES)),
                new MenuAction(Messages.of("backups.addRepositoryOfBackups"), repositories::add),
                new MenuAction(Messages.of("backups.openFolderOfBackups"), repositories::chooseFolder),
                new MenuAction(Messages.of("backups.serverSideBackupsAnd"), this::showServerSide));
    }

    /** A table that has been dropped is still found, in the backup. */
    @Override
    public List<Work<List<SearchResult>>> searchSources() {
        String outcome = Messages.of("backups.backItUp");
        Work<List<SearchResult>> live = job -> BackupItem.allOn(context.session(job)).stream()
                .map(BackupItem::id)
                .filter(ObjectId::isTable)
                .map(id ->
                        SearchResult.ofTable(id, outcome, () -> making.ask(BackupForm.of(config(), Set.of(id), null))))
                .toList();
        return List.of(contents.findable(), live);
    }

    public void refreshList() {
        Loadable<Repository> open = repositories.open();
        Named named = repositories.currentProperty().get();
        open.get().ifPresent(repository -> all.update(repository::listIfThere));
        if (named != null && open.failureProperty().get() != null) {
            // Opens the repository again, so that the list shows the failure. If it opens now, showList retries the
            // real opening.
            all.update(job -> access.browse(named.place(), job).listIfThere(job));
        }
    }

    public SchedulesViewModel schedules() {
        return schedules;
    }

    public Repositories repositories() {
        return repositories;
    }

    public ObservableValue<String> location() {
        return all.valueProperty()
                .flatMap(list -> repositories
                        .open()
                        .map(repository -> Words.listed(
                                Messages.count("noun.backup", list.size()),
                                repository.encrypts() ? Messages.of("backups.openedWithKey") : "")))
                .orElse("");
    }

    public Loadable<List<BackupInfo>> all() {
        return all;
    }

    public SelectableRows<BackupInfo> backups() {
        return backups;
    }

    public ContentsViewModel contents() {
        return contents;
    }

    public ObservableValue<Boolean> prunable() {
        return all.map(list -> !context.isReadOnly() && list.stream().anyMatch(BackupInfo::isStewards))
                .orElse(false);
    }

    public void prune() {
        List<BackupInfo> listed = all.get().orElse(List.of());
        withRepository(repository -> context.open(new PruneViewModel(
                context, reviews.journal(), repository, repositories.source(), listed, this::refreshList)));
    }

    public void newBackup() {
        making.ask();
    }

    /** Opens the form with these tables ticked, and with rows whatever their size. */
    public void newBackupOf(Set<ObjectId> tables, Set<ObjectId> withRows) {
        making.ask(BackupForm.of(config(), tables, withRows));
    }

    /** Resumes the selected backup, which was interrupted. */
    public void resume() {
        backups.selected().ifPresent(backup -> withRepository(repository -> making.resume(backup, repository)));
    }

    public ObservableValue<Boolean> resumable() {
        return backups.selectedProperty().map(InterruptedBackup::is).orElse(false);
    }

    public void locateBase() {
        repositories.locateBase(this::keepSelection);
    }

    public void showServerSide() {
        context.open(new OperationsViewModel(reviews, restorer, (place, found) -> browse(context, place, found)));
    }

    /** Shows a backup that the server of {@code owner} wrote. {@code found} runs first, once its address is known. */
    public void browse(ScreenContext owner, String place, Runnable found) {
        jobs.read(
                job -> {
                    var address = BackupAddress.of(Location.parse(place), owner.session(job));
                    return Map.entry(address, address.onThisMachine());
                },
                located -> {
                    found.run();
                    awaited = located.getKey().name();
                    repositories.show(located.getKey(), located.getValue());
                },
                context.showing(Messages.of("backups.notBrowsed")));
    }

    /** For a backup that could not be opened. */
    RemedyOffers remedies() {
        return repositories.remedies(this::keepSelection);
    }

    public void select(String name) {
        backups.selectFirst(backup -> backup.name().equals(name));
    }

    RepositoryConfig config() {
        Named named = repositories.currentProperty().get();
        return named == null ? RepositoryConfig.at("") : named.place();
    }

    void showBackup(RepositoryConfig config, String name) {
        part.set(Part.BACKUPS);
        awaited = name;
        repositories.show(config);
    }

    /** The repository is saved, or the next start of Steward would know of no backup. */
    void showNew(RepositoryConfig config, String name) {
        showBackup(config, name);
        repositories.saveCurrent();
    }

    private void withRepository(Consumer<Repository> action) {
        repositories.open().get().ifPresent(action);
    }

    private void keepSelection() {
        awaited = backups.selected().map(BackupInfo::name).orElse(null);
    }

    private void showList(@Nullable List<BackupInfo> list) {
        if (list != null && repositories.open().failureProperty().get() != null) {
            repositories.open().retry();
        }
        backups.setRows(list);
        if (list != null && awaited != null) {
            select(awaited);
            awaited = null;
        }
        backups.selectSomething();
    }
}
