package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.meltano.state.StateSummary;
import dev.steward.meltano.state.UnreadableState;
import dev.steward.testing.Fx;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.state.StateViewModel;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StateViewModelTest extends ViewModelCase {
    @Test
    void filtersSortsAndOpensEvenABadRow() {
        scratch.state(tables, "prod:a", "{\"singer_state\": {\"größe\": 1.10}}", null);
        scratch.state(tables, "prod:b", "{\"cut", null);
        scratch.state(tables, "dev:a", "{}", null);
        ScreenContext context = context();
        StateViewModel model = Fx.get(() -> new StateViewModel(context));

        Fx.run(() -> {
            model.filterProperty().set("PROD:*");
            model.sortBy(Comparator.comparing(StateSummary::stateId).reversed());
            model.refresh();
        });

        Fx.waitUntil(() -> model.states().rows().getValue().stream()
                .map(StateSummary::stateId)
                .toList()
                .equals(List.of("prod:b", "prod:a")));
        assertThat(Fx.loaded(model.detail()).problem()).isInstanceOf(UnreadableState.class);
        assertThat(Fx.loaded(model.detail()).completed()).isEqualTo("{\"cut");
        Fx.run(() -> model.states().selectFirst(state -> state.stateId().equals("prod:a")));
        assertThat(Fx.loaded(model.detail()).effective()).contains("\"größe\": 1.10");
    }

    @Test
    void aSlowAnswerDoesNotOverwriteANewerOne() {
        var slow = new CompletableFuture<String>();
        var value = new Loadable<String>(jobs);
        Fx.run(() -> {
            value.load(job -> slow.join());
            value.load(job -> "newer");
        });
        assertThat(Fx.loaded(value)).isEqualTo("newer");

        slow.complete("older");
        jobs.shutDown(Duration.ofSeconds(30));

        assertThat(Fx.loaded(value)).isEqualTo("newer");
    }
}
