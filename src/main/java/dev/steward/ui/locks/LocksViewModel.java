package dev.steward.ui.locks;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.job.Work;
import dev.steward.journal.Plan;
import dev.steward.meltano.MissingTables;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockClearing;
import dev.steward.meltano.lock.LockClients;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.MenuAction;
import dev.steward.ui.screen.Screen;
import dev.steward.workbench.Feature;
import dev.steward.workbench.MissingGrants;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A live list of locks, the harmful ones first. */
public final class LocksViewModel extends ConnectedModel implements Screen {
    private static final List<LockStatus> BY_URGENCY =
            List.of(LockStatus.BLOCKING, LockStatus.ACTIVE, LockStatus.STALE);

    private final PlanReviews reviews;
    private final Loadable<List<Lock>> all = loadable();
    private final Loadable<String> client = loadable();
    private final SelectableRows<Lock> locks = new SelectableRows<>(Lock::key);
    private boolean inView;

    public LocksViewModel(PlanReviews reviews) {
        super(reviews.context());
        this.reviews = reviews;
        locks.selectedProperty().addListener((property, old, current) -> lookUpClient(old, current));
        all.valueProperty().addListener((property, old, current) -> {
            locks.setRows(current);
            // Only on the first read. When the selected lock goes away, Clear must not come to mean another lock.
            if (old == null) {
                locks.selectSomething();
            }
        });
    }

    @Override
    public void refresh() {
        all.update(job -> context.connection().locks(job).list().stream()
                .sorted(Comparator.comparing(lock -> BY_URGENCY.indexOf(lock.status())))
                .toList());
    }

    @Override
    public boolean showsLocks() {
        return true;
    }

    @Override
    public List<MenuAction> menuActions() {
        return List.of(new MenuAction(Messages.of("locks.clearStaleLocks"), this::clearStale)
                .deniedBecause(denial(Feature.CLEAR_LOCKS)));
    }

    /** A table that is missing or may not be read is not asked for every two seconds. */
    public void poll() {
        Failure failure = all.failureProperty().get();
        boolean permanent = failure instanceof MissingTables
                || (failure != null
                        && ServerFailure.is(failure, ServerFailure.Kind.MISSING_GRANT, ServerFailure.Kind.LOGIN));
        if (!all.isLoading() && !permanent) {
            refresh();
        }
    }

    /** The query log is not searched before the user can see the answer. */
    public void comeIntoView() {
        locks.selectSomething();
        inView = true;
        lookUpClient(null, locks.selectedProperty().get());
    }

    /** The most urgent status among each ID's rows. */
    public ObservableValue<Map<String, LockStatus>> byState() {
        return locks.rows()
                .map(rows -> rows.stream().collect(toMap(Lock::stateId, Lock::status, (first, later) -> first)));
    }

    public ObservableValue<String> client() {
        return Bindings.createStringBinding(
                () -> client.get()
                        .or(() -> client.failure().map(Failure::problem))
                        .orElse(Messages.of("locks.looking")),
                client.valueProperty(),
                client.failureProperty());
    }

    /** Empty unless other locks are held on the same state. */
    public ObservableValue<String> contention() {
        return locks.selectedProperty()
                .flatMap(selected -> locks.rows().map(rows -> selected.standingAmong(rows)))
                .orElse("");
    }

    public Loadable<List<Lock>> all() {
        return all;
    }

    public boolean isLive() {
        return !context.server().mayIdle();
    }

    public SelectableRows<Lock> locks() {
        return locks;
    }

    public ObservableValue<Long> count(LockStatus status) {
        return locks.rows()
                .map(rows ->
                        rows.stream().filter(lock -> lock.status() == status).count());
    }

    public ObservableValue<String> tally() {
        return all.map(rows -> Messages.of(
                        "locks.in",
                        Messages.count("noun.lock", rows.size()),
                        context.connection().tables().locks(),
                        isLive() ? Messages.of("locks.liveByServerClock") : Messages.of("locks.asLastReadSo")))
                .orElse("");
    }

    /** For a server that lacks Meltano's tables. */
    public RemedyOffers offers() {
        return RemedyOffers.NONE
                .on(
                        Action.CREATE_STATE_TABLES,
                        MissingGrants.ofCreatingTables(context.connection()).isEmpty(),
                        () -> reviews.createStateTables(this::refresh))
                .or(context.taskRemedies(this::refresh));
    }

    public void clearSelected() {
        Set<Lock.Key> chosen =
                locks.selection().getValue().stream().map(Lock::key).collect(toSet());
        List<Lock> shown = locks.rows().getValue();
        if (!chosen.isEmpty()) {
            review(
                    chosen.size() == 1 ? Messages.of("locks.clearLock") : Messages.of("locks.clearLocks"),
                    lock -> chosen.contains(lock.key()),
                    plan -> commandFor(chosen, shown, plan));
        }
    }

    public void clearStale() {
        review(
                Messages.of("locks.clearStaleLocksTitle"),
                lock -> lock.status() == LockStatus.STALE,
                plan -> Command.of("locks clear").flag("--stale", true));
    }

    /** Asks again while the lock is young, because the server writes its log only every few seconds. */
    private void lookUpClient(@Nullable Lock before, @Nullable Lock lock) {
        if (lock == null || !inView) {
            client.clear();
            return;
        }
        Work<String> lookUp = job ->
                new LockClients(context.session(job), context.connection().tables()).of(lock);
        if (before == null || !before.key().equals(lock.key())) {
            client.load(lookUp);
        } else if (before.status() == LockStatus.ACTIVE && !client.isLoading()) {
            client.update(lookUp);
        }
    }

    /** Clearing an active lock is planned too. It is a risk in the plan, which the user must tick. */
    private void review(String verb, Predicate<Lock> chosen, Function<Plan, Command> command) {
        Work<Plan> clearing =
                job -> LockClearing.plan(context.server(), context.connection().tables(), chosen, true, job);
        reviews.open(verb, clearing, command, this::refresh);
    }

    private static Command commandFor(Set<Lock.Key> chosen, List<Lock> shown, Plan plan) {
        List<String> ids = shown.stream()
                .filter(lock -> chosen.contains(lock.key()))
                .map(Lock::stateId)
                .distinct()
                .toList();
        for (Lock lock : shown) {
            if (ids.contains(lock.stateId()) && !chosen.contains(lock.key())) {
                throw Command.none(Messages.of("command.someLocks", lock.stateId()));
            }
        }
        return Command.inTurn(ids.stream()
                .map(id -> Command.of("locks clear", id).ifRisky("--force", plan))
                .toList());
    }
}
