package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.UnreadableState;
import dev.steward.testing.Fx;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.edit.EditorViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.state.DetailViewModel;
import dev.steward.ui.state.StateRow;
import dev.steward.ui.state.StateViewModel;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StateViewModelTest extends ViewModelCase {
    @Test
    void filtersSortsAndOpensEvenABadRow() {
        scratch.state(tables, "prod:a", "{\"singer_state\": {\"größe\": 1.10}}", null);
        scratch.state(tables, "prod:b", "{\"cut", null);
        scratch.state(tables, "dev:a", "{}", null);
        StateViewModel model = opened();
        Fx.run(() -> {
            model.list().filterProperty().set("PROD:*");
            model.list().sortBy(Comparator.comparing(StateRow::stateId).reversed());
        });

        assertThat(listed(model)).containsExactly("prod:b", "prod:a");
        Fx.run(() -> model.list().rows().selectFirst(row -> true));
        assertThat(Fx.loaded(model.detail().opened()).problem()).isInstanceOf(UnreadableState.class);
        assertThat(Fx.loaded(model.detail().json())).isEqualTo("{\"cut");

        Fx.run(() -> {
            model.list().rows().selectFirst(row -> row.stateId().equals("prod:a"));
        });
        Fx.loaded(model.detail().opened());
        assertThat(Fx.get(model.detail().formProperty()::get)).isEqualTo(DetailViewModel.Form.EFFECTIVE);
        Fx.run(() -> {
            model.detail().tabProperty().set(DetailViewModel.Tab.JSON);
            model.detail().formProperty().set(DetailViewModel.Form.TAP);
        });
        assertThat(Fx.loaded(model.detail().json())).isEqualTo("{\n  \"größe\": 1.10\n}");
    }

    @Test
    void aLongListArrivesWholeWithItsFlags() {
        scratch.run(
                "INSERT INTO ? (state_id, completed_state) SELECT toString(number), if(number = 999, '{', ?) FROM numbers(2000)",
                tables.states(),
                "{\"singer_state\": {\"a\": 1}}");
        StateViewModel model = opened();

        assertThat(listed(model)).hasSize(2000);
        Fx.run(() -> model.list().wantedFlagsProperty().set(Set.of(StateFlag.UNREADABLE)));
        assertThat(listed(model)).containsExactly("999");
        assertThat(Fx.get(model.tally()::getValue)).startsWith("1 of 2,000 states");
    }

    @Test
    void aRefreshKeepsTheRowsThatHaveNotChanged() {
        scratch.state(tables, "a", "{}", null);
        StateViewModel model = opened();
        assertThat(listed(model)).containsExactly("a");
        StateRow before = Fx.get(() -> model.list().rows().rows().getValue().get(0));

        scratch.state(tables, "b", "{}", null);
        Fx.run(model::refresh);

        assertThat(listed(model)).containsExactly("a", "b");
        assertThat(Fx.get(() -> model.list().rows().rows().getValue().get(0))).isSameAs(before);
    }

    @Test
    void aRefusedEditKeepsItsText() {
        scratch.state(tables, "a", "{\"singer_state\": {\"v\": 1}}", null);
        StateViewModel model = opened();
        Fx.loaded(model.detail().opened());
        Fx.run(model.detail()::edit);
        EditorViewModel editor = dialog(EditorViewModel.class);
        Fx.loaded(editor.draft());
        Fx.run(() -> editor.textProperty().set("{\"singer_state\": {\"v\": 0}}"));
        scratch.state(tables, "a", "{\"singer_state\": {\"v\": 2}}", null);

        Fx.run(editor::review);
        PlanViewModel review = dialog(PlanViewModel.class);
        Fx.waitUntil(() -> review.plan().failureProperty().get() != null);
        assertThat(Fx.get(review.plan().failureProperty()::get)).hasMessageContaining("changed on the server");
        Fx.run(review.plan()::retry);
        assertThat(Fx.loaded(review.plan()).changes().get(0).diff().get()).containsPattern("- +\"v\": 2");
        assertThat(Fx.get(review.risky()::get)).isTrue();
        Fx.run(review::dismiss);
        Fx.run(editor::dismiss);

        assertThat(dialog(ConfirmViewModel.class).question()).isEqualTo("Discard your edit?");
        assertThat(Fx.get(editor.closedProperty()::get)).isFalse();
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

    private StateViewModel opened() {
        ScreenContext context = context();
        StateViewModel model =
                Fx.get(() -> new StateViewModel(reviews(context), new LocksViewModel(reviews(context)), other -> {}));
        Fx.run(() -> {
            model.detail().comeIntoView();
            model.refresh();
        });
        listed(model);
        return model;
    }

    private static List<String> listed(StateViewModel model) {
        Fx.waitUntil(() -> !model.list().busy().get());
        return Fx.get(model.list().rows().rows()::getValue).stream()
                .map(StateRow::stateId)
                .toList();
    }
}
