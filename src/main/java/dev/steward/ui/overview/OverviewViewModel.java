package dev.steward.ui.overview;

import dev.steward.archive.BackupSummary;
import dev.steward.clickhouse.ServerInfo;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.state.StateFlag;
import dev.steward.sandbox.SampleShop;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.overview.Finding.Level;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.state.Catalogue;
import dev.steward.ui.state.StateRow;
import dev.steward.ui.state.StateViewModel;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;

/** Sums up what the other screens have read. */
public final class OverviewViewModel implements Screen {
    private static final Finding LOADING = new Finding("Loading…", "", Level.UNKNOWN);

    private final ScreenContext context;
    private final StateViewModel state;
    private final LocksViewModel locks;
    private final BackupsViewModel backups;
    private final Consumer<Page> navigate;
    private final Emergencies emergencies;

    public OverviewViewModel(
            ScreenContext context,
            StateViewModel state,
            LocksViewModel locks,
            BackupsViewModel backups,
            Consumer<Page> navigate) {
        this.context = context;
        this.state = state;
        this.locks = locks;
        this.backups = backups;
        this.navigate = navigate;
        emergencies = new Emergencies(context);
    }

    @Override
    public void refresh() {
        state.refresh();
        backups.refreshList();
        emergencies.refresh();
    }

    public Emergencies emergencies() {
        return emergencies;
    }

    public String server() {
        ServerInfo info = context.connection().server().info();
        return "ClickHouse " + info.version() + (isSandbox() ? ", embedded" : " on " + info.hostName());
    }

    public List<String> caveats() {
        return context.connection().server().caveats();
    }

    public boolean isSandbox() {
        return context.connection().isSandbox();
    }

    public boolean isReadOnly() {
        return context.connection().server().isReadOnly();
    }

    public ObservableValue<Finding> onLocks() {
        return finding(locks.all(), "", all -> {
            List<Lock> blocking = all.stream()
                    .filter(lock -> lock.status() == LockStatus.BLOCKING)
                    .toList();
            return blocking.isEmpty()
                    ? new Finding(
                            "No blocking locks",
                            all.isEmpty()
                                    ? "The lock table is empty."
                                    : Amounts.count(all.size(), "lock") + ", active or stale.",
                            Level.FINE)
                    : new Finding(
                            Amounts.count(blocking.size(), "blocking lock"),
                            "State cannot be saved for " + blocking.get(0).stateId()
                                    + (blocking.size() > 1 ? " and others." : "."),
                            Level.ATTENTION);
        });
    }

    public ObservableValue<Finding> onState() {
        ObservableValue<Finding> meanwhile = finding(state.list().reading(), "", read -> LOADING);
        return meanwhile.flatMap(
                unread -> state.list().catalogue().map(this::findingOn).orElse(unread));
    }

    public ObservableValue<Finding> onBackups() {
        return finding(
                backups.all(),
                "Open a repository of backups, or make one.",
                all -> all.stream()
                        .filter(BackupSummary::isComplete)
                        .findFirst()
                        .map(last -> new Finding(
                                last.startedAt() == null ? "Backed up" : "Backed up " + relative(last.startedAt()),
                                last.name() + " was made on " + last.host() + ", and holds the " + last.holds() + ".",
                                Level.FINE))
                        .orElse(new Finding("No complete backup", "The open repository holds none.", Level.ATTENTION)));
    }

    public void goTo(Page page) {
        navigate.accept(page);
    }

    public void stageAccident() {
        String title = "Drop " + SampleShop.EXPENDABLE;
        context.dialogs()
                .open(new ConfirmViewModel(
                        title + "?",
                        "The sample table is gone for good, with its rows. A backup made before brings it back, as does resetting the sandbox.",
                        "Drop it",
                        () -> context.jobs()
                                .start(
                                        title,
                                        job -> {
                                            context.workbench().sandbox().stageAccident(job);
                                            return Page.BACKUPS;
                                        },
                                        page -> "Dropped. Now find it in a backup.",
                                        navigate,
                                        failure ->
                                                context.dialogs().showFailure("The table was not dropped", failure))));
    }

    private Finding findingOn(Catalogue all) {
        if (!all.harmed().isEmpty()) {
            StateRow first = all.harmed().get(0);
            return new Finding(
                    Amounts.count(all.harmed().size(), "state") + " to repair",
                    first.stateId() + " is flagged " + first.flags().get(0).word() + ". "
                            + first.flags().get(0).meaning(),
                    Level.ATTENTION);
        }
        long stalled = all.count(StateFlag.STALLED);
        String quiet = stalled == 0
                ? ""
                : " No write for "
                        + Amounts.count(state.list().quietDaysProperty().get(), "day") + ": "
                        + Amounts.count(stalled, "state") + ".";
        return all.latestWrite()
                .map(latest -> new Finding(
                        Amounts.count(all.rows().size(), "state") + (all.complete() ? "" : " so far"),
                        "The latest was written " + relative(latest) + "." + quiet,
                        stalled == 0 ? Level.FINE : Level.NOTABLE))
                .orElse(new Finding("No state yet", "No pipeline has saved state here.", Level.UNKNOWN));
    }

    private String relative(Instant time) {
        return Times.relative(time, context.clock().instant());
    }

    private static <T> ObservableValue<Finding> finding(
            Loadable<T> source, String whenIdle, Function<T, Finding> summary) {
        return Bindings.createObjectBinding(
                () -> source.get()
                        .map(summary)
                        .or(() -> Optional.ofNullable(source.failureProperty().get())
                                .map(failure -> new Finding("Not available", failure.problem(), Level.UNKNOWN)))
                        .orElse(
                                source.loadingProperty().get()
                                        ? LOADING
                                        : new Finding("Not known", whenIdle, Level.UNKNOWN)),
                source.valueProperty(),
                source.failureProperty(),
                source.loadingProperty());
    }
}
