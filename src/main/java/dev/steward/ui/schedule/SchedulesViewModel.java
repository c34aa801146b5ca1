package dev.steward.ui.schedule;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Work;
import dev.steward.protect.schedule.Installation;
import dev.steward.protect.schedule.Installer;
import dev.steward.protect.schedule.Run;
import dev.steward.protect.schedule.Schedule;
import dev.steward.protect.schedule.ScheduleRunner;
import dev.steward.protect.schedule.ScheduleStatus;
import dev.steward.text.Times;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.dialog.ReportViewModel;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Destination;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The schedules on this machine, whichever server they back up. */
public final class SchedulesViewModel extends ConnectedModel {
    /** Reading the installation starts a program, so it is repeated less often. */
    private static final Duration INSTALLATION_AGE = Duration.ofMinutes(1);

    final Loadable<List<ScheduleStatus>> all = loadable();
    final Loadable<Installation> installation = loadable();
    final SelectableRows<Run> runs = new SelectableRows<>(Run::id);

    private final ScheduleContext features;
    private final BackupsPage page;
    private final Loadable<Optional<Failure>> damage = loadable();
    private final SelectableRows<ScheduleStatus> schedules =
            new SelectableRows<>(status -> status.schedule().name());
    private final BooleanProperty runningHere = new SimpleBooleanProperty();
    private final ObjectProperty<@Nullable String> alert = new SimpleObjectProperty<>();
    private final Set<List<?>> announced = new HashSet<>();
    private @Nullable String awaited;

    public SchedulesViewModel(ScreenContext context, ScheduleContext features, BackupsPage page) {
        super(context);
        this.features = features;
        this.page = page;
        all.onChange(current -> show(requireNonNullElse(current, List.of())));
        schedules.selectedProperty().addListener((property, old, current) -> {
            runs.setRows(current == null ? null : current.runs());
            runs.selectSomething();
        });
        readStatuses();
    }

    public void refresh() {
        readStatuses();
        readInstallation();
        damage.update(job -> features.schedules().damage());
    }

    /** Runs begin and end in other processes. */
    public void poll() {
        if (!all.isLoading() && all.failureProperty().get() == null) {
            readStatuses();
        }
        if (installation
                        .get()
                        .filter(known -> known.now().plus(INSTALLATION_AGE).isBefore(clock().instant()))
                        .isPresent()
                && !installation.isLoading()) {
            readInstallation();
        }
    }

    public ObservableValue<@Nullable Failure> damage() {
        return damage.map(found -> found.orElse(null));
    }

    public SelectableRows<ScheduleStatus> schedules() {
        return schedules;
    }

    /** A read-only profile does not count, because it is the usual kind for backups. */
    public boolean isReadOnly() {
        return context.isReadOnly()
                && !(context.connection().destination() instanceof Destination.Remote remote && remote.readOnly());
    }

    public ObservableValue<Long> needingAttention() {
        return schedules
                .rows()
                .map(statuses ->
                        statuses.stream().filter(ScheduleStatus::needsAttention).count());
    }

    /** Changes once for each failed or overdue run. */
    public ObservableValue<@Nullable String> alert() {
        return alert;
    }

    /** "next run in 14 h", or nothing. */
    public ObservableValue<String> nextRun() {
        return schedules
                .rows()
                .map(statuses -> statuses.stream()
                        .flatMap(status -> status.next().stream())
                        .min(Comparator.naturalOrder())
                        .map(next -> next.isAfter(clock().instant())
                                ? Messages.of("schedules.nextRunIn", ScheduleWords.until(next, clock().instant()))
                                : Messages.of("schedules.aRunIsDue"))
                        .orElse(""));
    }

    /** Whether any schedule is running, during which no other can begin. */
    public ObservableValue<Boolean> busy() {
        return runningHere.flatMap(here ->
                schedules.rows().map(statuses -> here || statuses.stream().anyMatch(ScheduleStatus::isRunning)));
    }

    public void select(String name) {
        awaited = name;
        page.showSchedules();
        refresh();
    }

    public void add() {
        page.choose(null, this::add);
    }

    public void add(BackupChoice chosen) {
        Set<String> taken = schedules.rows().getValue().stream()
                .map(status -> status.schedule().name())
                .collect(toSet());
        String name = Stream.iterate(1, number -> number + 1)
                .map(number -> number == 1 ? "nightly" : "nightly-" + number)
                .filter(free -> !taken.contains(free))
                .findFirst()
                .orElseThrow();
        edit(null, chosen, name);
    }

    public void edit() {
        selected()
                .ifPresent(schedule -> edit(
                        schedule,
                        new BackupChoice(schedule.backup(), schedule.backup().selection()),
                        schedule.name()));
    }

    private void edit(@Nullable Schedule former, BackupChoice start, String name) {
        context.open(new ScheduleEditorViewModel(
                context, features, page, former, start, name, saved -> afterSaving(saved, former == null)));
    }

    public void runNow() {
        selected().ifPresent(schedule -> {
            ScheduleRunner runner = schedule.isOf(context.connection().profile())
                    ? features.runner().knowing(context.server().settings())
                    : features.runner();
            runningHere.set(true);
            JobItem running = jobs.start(
                    Messages.of("schedules.runNamed", schedule.name()),
                    job -> requireSuccess(runner.run(schedule.name(), job)),
                    Run::message,
                    run -> afterRun(),
                    context.showing(Messages.of("schedules.runFailed"), this::afterRun));
            running.messageProperty().addListener((property, old, activity) -> poll());
        });
    }

    public void togglePause() {
        selected()
                .ifPresent(schedule ->
                        change(job -> features.schedules().pause(schedule.name(), !schedule.paused(), job)));
    }

    public void remove() {
        selected()
                .ifPresent(schedule -> context.open(new ConfirmViewModel(
                                Messages.of("schedules.removeQuestion", schedule.name()),
                                Messages.of("schedules.removeConsequence"),
                                Messages.of("schedules.removeVerb"),
                                () -> change(job -> features.schedules().remove(schedule.name(), job)))
                        .runs(() -> Command.of("schedule remove", schedule.name()))));
    }

    public void install() {
        context.open(new InstallViewModel(context, features.installer(), this::refresh));
    }

    public void showBackup() {
        selected()
                .ifPresent(
                        schedule -> runs.selected().ifPresent(run -> page.showBackup(schedule.backup(), run.backup())));
    }

    /** The whole message of the selected run, with its warnings. */
    public void showDetails() {
        runs.selected()
                .ifPresent(run -> context.open(new ReportViewModel(
                        Messages.of("schedules.runOf", Times.exact(run.startedAt())), ScheduleWords.notesOn(run))));
    }

    private void readStatuses() {
        all.update(job -> features.schedules().statuses());
    }

    private void readInstallation() {
        installation.update(job -> features.installer().get().installation());
    }

    private Optional<Schedule> selected() {
        return schedules.selected().map(ScheduleStatus::schedule);
    }

    private void show(List<ScheduleStatus> statuses) {
        schedules.setRows(statuses);
        if (awaited != null) {
            schedules.selectFirst(status -> status.schedule().name().equals(awaited));
            awaited = null;
        }
        schedules.selectSomething();
        // Whoever starts a run by hand is told its result at once.
        String news = statuses.stream()
                .filter(status -> status.state() == ScheduleStatus.State.OVERDUE
                        || (status.needsAttention()
                                && status.last().filter(Run::manual).isEmpty()))
                .filter(status -> announced.add(List.of(
                        status.schedule().id(), status.state(), status.last().map(Run::id))))
                .map(ScheduleStatus::headline)
                .collect(joining(" "));
        if (!news.isEmpty()) {
            alert.set(null);
            alert.set(news);
        }
    }

    /** A schedule that could not run tonight should say so now. */
    private void afterSaving(Schedule saved, boolean isNew) {
        select(saved.name());
        Work<Boolean> needsInstalling = job -> {
            Installer installer = features.installer().get();
            return installer.installation().isInstalled()
                    ? installer.plan("", job).refusal().isPresent()
                    : isNew;
        };
        jobs.read(
                needsInstalling,
                needed -> {
                    if (needed) {
                        install();
                    }
                },
                context.showing(Messages.of("schedules.notChecked")));
    }

    private void afterRun() {
        runningHere.set(false);
        refresh();
        page.refreshList();
    }

    private void change(Work<Schedule> work) {
        jobs.read(work, changed -> refresh(), context.showing(Messages.of("schedules.notChanged"), this::refresh));
    }

    private static Run requireSuccess(ScheduleRunner.Ended ended) {
        if (ended.run().outcome() == Run.Outcome.CANCELLED) {
            throw new Cancelled();
        }
        ended.failure().ifPresent(Failure::raise);
        return ended.run();
    }
}
