package dev.steward.ui.overview;

import dev.steward.clickhouse.ServerInfo;
import dev.steward.job.Work;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.state.StateFlag;
import dev.steward.sandbox.SampleShop;
import dev.steward.sandbox.Sandbox;
import dev.steward.schema.ObjectId;
import dev.steward.text.Times;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.ingest.IngestViewModel;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.overview.Finding.Level;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.state.StateListing;
import dev.steward.ui.state.StateRow;
import dev.steward.ui.state.StateViewModel;
import dev.steward.ui.tables.TableDetailViewModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import javafx.beans.Observable;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;

/** Sums up what the other screens have read. */
public final class OverviewViewModel extends ConnectedModel implements Screen {
    final ProtectionViewModel protection;

    private final Sandbox sandbox;
    private final StateViewModel state;
    private final LocksViewModel locks;
    private final BackupsViewModel backups;
    private final LastBackup lastBackup;
    private final IngestViewModel ingest;
    private final Consumer<Page> navigate;
    private final ObservableValue<Boolean> answering;
    private final List<Alerts> alerts;
    private final TableAlerts tableAlerts;

    public OverviewViewModel(
            ScreenContext context,
            Sandbox sandbox,
            StateViewModel state,
            LocksViewModel locks,
            BackupsViewModel backups,
            IngestViewModel ingest,
            ObservableValue<Boolean> answering,
            List<Alerts> alerts,
            TableAlerts tableAlerts,
            ProtectionViewModel protection,
            Consumer<Page> navigate) {
        super(context);
        this.backups = backups;
        this.protection = protection;
        this.sandbox = sandbox;
        this.state = state;
        this.locks = locks;
        this.ingest = ingest;
        lastBackup = new LastBackup(context, protection, backups, navigate);
        this.navigate = navigate;
        this.answering = answering;
        this.alerts = alerts;
        this.tableAlerts = tableAlerts;
        alerts.forEach(kind -> kind.afterChange(this::refresh));
    }

    @Override
    public void refresh() {
        // The reads start in this order, so what cannot wait comes first.
        alerts.forEach(Alerts::refresh);
        state.refresh();
        tableAlerts.refresh();
        protection.source.refresh();
        backups.refreshList();
        lastBackup.refresh();
        ingest.checks().refresh();
    }

    public ObservableValue<List<Alerts.Alert>> alerts() {
        var parts = new ArrayList<ObservableValue<List<Alerts.Alert>>>();
        alerts.forEach(kind -> parts.add(kind.source().shown(answering)));
        parts.add(protection.alerts());
        tableAlerts.sources().forEach(source -> parts.add(source.shown(answering)));
        return Bindings.createObjectBinding(
                () -> parts.stream().flatMap(part -> part.getValue().stream()).toList(),
                parts.toArray(Observable[]::new));
    }

    public String server() {
        ServerInfo info = context.server().info();
        return isSandbox()
                ? Messages.of("overview.clickhouseEmbedded", info.version())
                : Messages.of("overview.clickhouseOn", info.version(), info.hostName());
    }

    public List<String> caveats() {
        return context.server().caveats();
    }

    public boolean isSandbox() {
        return context.connection().isSandbox();
    }

    public boolean isReadOnly() {
        return context.server().isReadOnly();
    }

    public ObservableValue<Finding> onLocks() {
        return Finding.of(locks.all(), all -> {
            List<Lock> blocking = all.stream()
                    .filter(lock -> lock.status() == LockStatus.BLOCKING)
                    .toList();
            if (blocking.isEmpty()) {
                String others = all.isEmpty()
                        ? Messages.of("overview.lockTableIsEmpty")
                        : Messages.of("overview.activeOrStale", Messages.count("noun.lock", all.size()));
                return new Finding(Messages.of("overview.noBlockingLocks"), others, Level.FINE);
            }
            Lock first = blocking.get(0);
            String effect = blocking.size() > 1
                    ? Messages.of("overview.andOthersCannotSave", first.stateId())
                    : Messages.of("overview.cannotSaveItsState", first.stateId());
            var inspect = new Finding.Link(Messages.of("overview.inspectLock"), () -> {
                navigate.accept(Page.LOCKS);
                locks.locks().select(List.of(first));
            });
            return new Finding(Messages.count("noun.blockingLock", blocking.size()), effect, Level.ATTENTION, inspect);
        });
    }

    public ObservableValue<Finding> onState() {
        ObservableValue<Finding> meanwhile = Finding.of(state.list().reading(), read -> Finding.LOADING);
        ObservableValue<Finding> listed = state.list()
                .checkFailure()
                .map(failure -> Messages.of("overview.notChecked", failure.problem()))
                .orElse(Messages.of("overview.beingChecked"))
                .flatMap(whyUnchecked -> state.list().listing().map(all -> findingOn(all, whyUnchecked)));
        return meanwhile.flatMap(listed::orElse);
    }

    public ObservableValue<Finding> onBackups() {
        return lastBackup.finding();
    }

    public ObservableValue<Finding> onIngest() {
        return new CdcFinding(ingest, navigate).finding();
    }

    public void goTo(Page page) {
        navigate.accept(page);
    }

    public void showAccident() {
        tableAlerts.show(SampleShop.DAMAGED, TableDetailViewModel.Part.HISTORY);
    }

    public void stageAccident() {
        String title = Messages.of("overview.drop", SampleShop.EXPENDABLE);
        Work<Page> drop = job -> {
            sandbox.stageAccident(job);
            return Page.BACKUPS;
        };
        Runnable start = () -> jobs.start(
                title,
                drop,
                page -> Messages.of("overview.droppedNowFindIt"),
                page -> {
                    navigate.accept(page);
                    backups.contents().reveal(ObjectId.of(SampleShop.EXPENDABLE));
                },
                context.showing(Messages.of("overview.tableWasNotDropped")));
        context.open(new ConfirmViewModel(
                title + "?", Messages.of("overview.sampleTableIsGone"), Messages.of("overview.dropIt"), start));
    }

    private Finding findingOn(StateListing all, String whyUnchecked) {
        long stalled = all.count(StateFlag.STALLED);
        String days =
                Messages.count("noun.day", state.list().quietDaysProperty().get());
        String quiet =
                stalled == 0 ? "" : Messages.of("overview.noWriteFor", days, Messages.count("noun.state", stalled));
        var links = new ArrayList<Finding.Link>();
        if (stalled > 0) {
            links.add(linkTo(Messages.of("overview.showStalled"), Set.of(StateFlag.STALLED)));
        }
        if (!all.needRepair().isEmpty()) {
            StateRow first = all.needRepair().get(0);
            String count = Messages.count("noun.state", all.needRepair().size());
            String example = Messages.of(
                    "overview.isFlagged", first.stateId(), first.flags().get(0).word(), quiet);
            links.add(0, linkTo(Messages.of("overview.showThoseToRepair"), StateFlag.HARMFUL));
            return new Finding(Messages.of("overview.toRepair", count), example.strip(), Level.ATTENTION, links);
        }
        if (all.latestWrite().isEmpty()) {
            return new Finding(
                    Messages.of("overview.noStateYet"), Messages.of("overview.noPipelineHasSaved"), Level.UNKNOWN);
        }
        String count = Messages.count("noun.state", all.rows().size());
        String age = Times.relative(all.latestWrite().orElseThrow(), clock().instant());
        return new Finding(
                all.complete() ? count : Messages.of("overview.soFar", count),
                (all.checked() ? Messages.of("overview.latestWasWritten", age, quiet) : whyUnchecked + " " + quiet)
                        .strip(),
                stalled > 0 ? Level.NOTABLE : all.checked() ? Level.FINE : Level.UNKNOWN,
                links);
    }

    private Finding.Link linkTo(String title, Set<StateFlag> flags) {
        return new Finding.Link(title, () -> {
            state.list().filterProperty().set("");
            state.list().wantedFlagsProperty().set(flags);
            navigate.accept(Page.STATE);
        });
    }
}
