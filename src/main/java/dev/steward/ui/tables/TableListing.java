package dev.steward.ui.tables;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.activity.ListedTable;
import dev.steward.activity.LiveTables;
import dev.steward.activity.SavedTable;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.NamedRepository;
import dev.steward.backup.BackupItem;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.protect.coverage.CheckLog;
import dev.steward.protect.coverage.CoverageCheck;
import dev.steward.protect.coverage.CoverageReport;
import dev.steward.protect.schedule.ScheduleStatus;
import dev.steward.protect.schedule.Schedules;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.ui.backups.Repositories;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.Ticker;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.beans.value.WeakChangeListener;
import org.jspecify.annotations.Nullable;

/** The tables, their backups in all repositories, their coverage, and the schedules. Tables and Overview both show it. */
public final class TableListing extends ConnectedModel {
    /** The schedules are read again about once a minute, because their runs happen in another process. */
    private static final int TICKS_PER_POLL = 6;

    final RepositoryReadings repositories;

    private final CoverageCheck check;
    private final Schedules schedules;
    private final BiConsumer<Set<ObjectId>, Set<ObjectId>> backingUp;
    private final Loadable<LiveTables> live = loadable();
    private final Loadable<Listing> listing = loadable();
    private final Loadable<List<ScheduleStatus>> statuses = loadable();
    private final Loadable<Optional<Failure>> damage = loadable();
    private final ChangeListener<Number> ticking = (property, old, step) -> tick();
    private List<Object> latestRuns = List.of();
    private int ticks;

    /** @param backingUp opens the form of a new backup, with the first tables ticked and the rows of the second */
    public TableListing(
            ScreenContext context,
            CoverageCheck check,
            Schedules schedules,
            Repositories saved,
            BiConsumer<Set<ObjectId>, Set<ObjectId>> backingUp) {
        super(context);
        this.check = check;
        this.schedules = schedules;
        this.backingUp = backingUp;
        repositories = new RepositoryReadings(context, saved);
        live.loadingProperty().addListener((property, old, loading) -> merge());
        repositories.state().addListener((property, old, current) -> merge());
        statuses.onChange(current -> follow(requireNonNullElse(current, List.of())));
        Ticker.steps().addListener(new WeakChangeListener<>(ticking));
    }

    public void refresh() {
        live.update(job -> LiveTables.read(context.connection().tables(), context.session(job))
                .withoutMaskedRows(context.session(job)));
        repositories.refresh();
        readSchedules();
    }

    public Loadable<LiveTables> live() {
        return live;
    }

    public Loadable<Listing> listing() {
        return listing;
    }

    /** Those of this connection. */
    public Loadable<List<ScheduleStatus>> schedules() {
        return statuses;
    }

    /** Why some schedules are not known. Null if all are. */
    public ObservableValue<@Nullable Failure> scheduleDamage() {
        return Bindings.createObjectBinding(
                () -> damage.get()
                        .flatMap(found -> found)
                        .orElse(statuses.failureProperty().get()),
                damage.valueProperty(),
                statuses.failureProperty());
    }

    /** How many tables need attention. It is 0 until all repositories have answered. */
    public ObservableValue<Long> unprotected() {
        return listing.map(current -> current.reading().isEmpty() ? current.needingAttention() : 0L)
                .orElse(0L);
    }

    public ObservableValue<Set<ObjectId>> toBackUp() {
        return listing.map(Listing::toBackUp).orElse(Set.of());
    }

    /** A table that the user ticks in addition gets its rows too. */
    public void backUp(Set<ObjectId> tables) {
        backingUp.accept(
                tables,
                live.get().stream()
                        .flatMap(all -> all.tables().stream())
                        .map(BackupItem::id)
                        .collect(toSet()));
    }

    void mark(TableName table, boolean needsNoBackup) {
        jobs.run(
                job -> check.mark(List.of(table), needsNoBackup, context.session(job)),
                this::merge,
                context.showing(Messages.of("coverage.notMarked")));
    }

    /** For any thread. Empty if the record of its checks cannot be read. */
    Optional<CheckLog.Checks> checksOf(SavedTable saved) {
        try {
            return Optional.of(check.checks().of(saved.repository(), saved.backup()));
        } catch (Failure unreadable) {
            return Optional.empty();
        }
    }

    /** The table's backup, as a command names it. Empty if its repository has been forgotten since. */
    public Optional<BackupSource> sourceOf(SavedTable saved) {
        return repositories.sourceOf(saved);
    }

    /** Each with the way in which a command names it. */
    public Map<NamedRepository, BackupSource> searchedRepositories() {
        return repositories.all().stream()
                .collect(toMap(
                        named -> new NamedRepository(named.name(), job -> repositories.open(named, job)),
                        named -> BackupSource.of(named.place())));
    }

    boolean isLoading() {
        return live.isLoading() || listing.isLoading() || repositories.isReading();
    }

    private void readSchedules() {
        statuses.update(job -> schedules.statuses().stream()
                .filter(status -> status.schedule().isOf(context.connection().profile()))
                .toList());
        damage.update(job -> schedules.damage());
    }

    private void tick() {
        Instant now = clock().instant();
        if (!isLoading()
                && listing.get().filter(all -> all.coverage().isStaleAt(now)).isPresent()) {
            refresh();
        } else if (++ticks % TICKS_PER_POLL == 0) {
            readSchedules();
        }
    }

    /** The repositories are read again when a run has begun or ended. */
    private void follow(List<ScheduleStatus> all) {
        List<Object> runs = all.stream()
                .<Object>map(status -> List.of(status.schedule(), status.last()))
                .toList();
        if (!runs.equals(latestRuns)) {
            latestRuns = runs;
            repositories.include(all.stream()
                    .flatMap(status -> CoverageCheck.repositoryOf(status).stream())
                    .toList());
            repositories.refresh();
        }
    }

    /** In the background, because there may be thousands of tables in hundreds of backups. */
    private void merge() {
        RepositoryReadings.State state = repositories.state().getValue();
        live.get().ifPresentOrElse(tables -> listing.update(job -> listingOf(tables, state, job)), listing::clear);
    }

    private Listing listingOf(LiveTables tables, RepositoryReadings.State state, Job job) {
        List<ListedTable> listed = tables.with(state.read());
        CoverageReport coverage =
                check.assess(tables.server(), listed, state.gaps(), CoverageCheck.USUAL_MAX_AGE, context.session(job));
        List<BackupInfo> failed = state.read().stream()
                .flatMap(read -> read.failed().stream())
                .filter(backup -> tables.server().isThisHost(backup.host()))
                .toList();
        return new Listing(listed, coverage, failed, state.reading());
    }
}
