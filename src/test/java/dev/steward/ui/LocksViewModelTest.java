package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Refusal;
import dev.steward.meltano.lock.Lock;
import dev.steward.testing.Fx;
import dev.steward.testing.TestServers;
import dev.steward.ui.command.Pasted;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.plan.PlanViewModel.Phase;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocksViewModelTest extends ViewModelCase {
    @Test
    void anActiveLockIsClearedOnlyOnceTheRiskIsAccepted() {
        scratch.lock(tables, "live", "l", 0);
        LocksViewModel model = loaded(context());
        Fx.run(model::clearSelected);
        PlanViewModel review = dialog(PlanViewModel.class);

        assertThat(pasted().assertPlansTheSame(review)).startsWith("steward locks clear live --force ");
        assertThat(applyAndWait(review)).isEqualTo(Phase.REVIEW);
        Fx.run(() -> review.riskAcceptedProperty().set(true));
        assertThat(applyAndWait(review)).isEqualTo(Phase.DONE);

        assertThat(Fx.loaded(model.all())).isEmpty();
    }

    @Test
    void aReadOnlyConnectionShowsThePlanButDoesNotApplyIt() {
        scratch.lock(tables, "old", "l", 600);
        Fx.run(loaded(context(TestServers.main(), Server.Access.READ_ONLY))::clearStale);
        PlanViewModel review = dialog(PlanViewModel.class);

        assertThat(applyAndWait(review)).isEqualTo(Phase.REVIEW);
        assertThat(Fx.loaded(review.plan()).script()).contains("'old'");
        assertThat(pasted().assertPlansTheSame(review)).contains("--stale").endsWith("--read-only");
    }

    @Test
    void aPlanThatWentStaleUnderReviewIsRefused() {
        scratch.lock(tables, "orphan", "l", 100);
        Fx.run(loaded(context())::clearSelected);
        PlanViewModel review = dialog(PlanViewModel.class);
        Fx.loaded(review.plan());
        scratch.run("TRUNCATE TABLE ?", tables.locks());

        assertThat(applyAndWait(review)).isEqualTo(Phase.FAILED);
        assertThat(Fx.get(review.failureProperty()::get)).isInstanceOf(Refusal.class);
    }

    @Test
    void theSelectionFollowsItsLockAndNoOther() {
        scratch.lock(tables, "a", "l", 600);
        scratch.lock(tables, "b", "l", 100);
        LocksViewModel model = loaded(context());
        scratch.lock(tables, "a0", "l", 100);

        Fx.run(model::poll);
        assertThat(Fx.loaded(model.all())).extracting(Lock::stateId).containsExactly("a0", "b", "a");
        assertThat(Fx.get(model.locks()::selected)).map(Lock::stateId).contains("b");

        scratch.run("DELETE FROM ? WHERE state_id = 'b'", tables.locks());
        Fx.run(model::poll);
        Fx.loaded(model.all());
        assertThat(Fx.get(model.locks()::selected)).isEmpty();
    }

    @Test
    void aLockThatCameLaterIsSelectedWhenThePageComesIntoView() {
        LocksViewModel model = loaded(context());
        scratch.lock(tables, "late", "l", 100);
        Fx.run(model::poll);
        Fx.loaded(model.all());

        Fx.run(model::comeIntoView);

        assertThat(Fx.get(model.locks()::selected)).map(Lock::stateId).contains("late");
    }

    private LocksViewModel loaded(ScreenContext context) {
        LocksViewModel model = Fx.get(() -> new LocksViewModel(reviews(context)));
        Fx.run(model::refresh);
        Fx.loaded(model.all());
        return model;
    }

    @Test
    void theCommandClearsTheSelectedLocksAndNoOthers() {
        List.of("a", "b", "c").forEach(id -> scratch.lock(tables, id, "l", 100));
        LocksViewModel model = loaded(context());
        Fx.run(() -> {
            model.locks()
                    .select(model.locks().rows().getValue().stream()
                            .filter(lock -> !lock.stateId().equals("b"))
                            .toList());
            model.clearSelected();
        });
        Pasted shell =
                pasted().with("STEWARD_PASSWORD", TestServers.main().password().reveal());

        String line = shell.assertPlansTheSame(dialog(PlanViewModel.class));
        shell.runsOf(line).forEach(run -> shell.run(run, "--yes"));

        assertThat(line).doesNotContain("--force");
        assertThat(scratch.column("SELECT state_id AS v FROM ?", tables.locks()))
                .containsExactly("b");
    }
}
