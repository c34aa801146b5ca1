package dev.steward.ui.locks;

import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockClearing;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.text.Amounts;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Choice;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Connection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import javafx.beans.value.ObservableValue;

/** A live list of locks, the harmful ones first. */
public final class LocksViewModel implements Screen {
    private static final List<LockStatus> BY_URGENCY =
            List.of(LockStatus.BLOCKING, LockStatus.ACTIVE, LockStatus.STALE);

    private final ScreenContext context;
    private final Loadable<List<Lock>> all;
    private final Choice<Lock> locks = new Choice<>(Lock::key);

    public LocksViewModel(ScreenContext context) {
        this.context = context;
        all = context.loadable();
        all.valueProperty().addListener((property, old, current) -> {
            locks.setRows(current);
            // Only at first: when the selected lock goes away, another must not slip under the Clear button.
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
    public void poll() {
        if (!all.loadingProperty().get()) {
            refresh();
        }
    }

    public Loadable<List<Lock>> all() {
        return all;
    }

    public Choice<Lock> locks() {
        return locks;
    }

    public ObservableValue<Long> count(LockStatus status) {
        return locks.rows()
                .map(rows ->
                        rows.stream().filter(lock -> lock.status() == status).count());
    }

    public ObservableValue<String> tally() {
        return all.valueProperty()
                .map(rows -> Amounts.count(rows.size(), "lock") + " in "
                        + context.connection().tables().locks() + " · live, by the server's clock")
                .orElse("");
    }

    public void clearSelected() {
        locks.selected()
                .ifPresent(selected -> review("Clear lock", lock -> lock.key().equals(selected.key())));
    }

    public void clearStale() {
        review("Clear stale locks", lock -> lock.status() == LockStatus.STALE);
    }

    /** An active lock is planned too; the dialog asks for that risk to be accepted. */
    private void review(String verb, Predicate<Lock> chosen) {
        Connection connection = context.connection();
        context.dialogs()
                .open(new PlanViewModel(
                        context,
                        verb,
                        verb,
                        job -> LockClearing.plan(connection.server(), connection.tables(), chosen, true, job),
                        this::refresh));
    }
}
