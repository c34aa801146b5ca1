package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.job.Job;
import dev.steward.meltano.history.StateVersion;
import dev.steward.meltano.state.Bookmark;
import dev.steward.meltano.state.StoredState;
import dev.steward.testing.Fx;
import dev.steward.testing.TestServers;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.dialog.PromptViewModel;
import dev.steward.ui.edit.EditorViewModel;
import dev.steward.ui.edit.RewindViewModel;
import dev.steward.ui.edit.SnapshotsViewModel;
import dev.steward.ui.edit.StateActions;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** "Copy as command" for each change of states, with IDs that a shell or an option parser could misread. */
class StateCommandsTest extends ViewModelCase {
    private static final String JSON =
            "{\"singer_state\": {\"bookmarks\": {\"it's\": {\"id\": 7}, \"b\": {\"id\": 2}}}}";

    @ParameterizedTest
    @ValueSource(strings = {"--odd=1", "=a 'b' \"c\" $(echo d) `e` \\ * ~ !1 ; é", "tab\tline\nescape\033'\\!"})
    void eachCommandPlansWhatItsDialogDoes(String id) throws IOException {
        scratch.state(tables, id, JSON, null);
        ScreenContext context = context();
        var actions = new StateActions(reviews(context), () -> List.of(id), () -> {}, shown -> {});
        StoredState stored = context.connection().states(Job.unwatched()).get(id);
        picked = Files.writeString(home.resolve("a state.json"), JSON.replace("7", "3"));

        same(() -> actions.clear(List.of(id)));
        same(() -> actions.reset(id, List.of("it's")));
        same(() -> actions.setFromFile(id));
        same(() -> actions.mergeFile(id));
        prompted(() -> actions.copy(id));
        prompted(() -> actions.move(id));
        prompted(() -> actions.mergeStreams(id, List.of("it's")));
        prompted(actions::importFile);
        Fx.run(() ->
                actions.rewind(id, Bookmark.allIn(stored.state().effective()).get(0)));
        RewindViewModel rewind = dialog(RewindViewModel.class);
        same(() -> {
            rewind.valueProperty().set("-1");
            rewind.review();
        });
        Fx.run(() -> actions.edit(stored));
        EditorViewModel editor = dialog(EditorViewModel.class);
        Fx.loaded(editor.draft());
        same(() -> {
            editor.textProperty().set(JSON.replace("7", "5"));
            editor.review();
        });
    }

    @Test
    void mergesRollbacksSnapshotsAndUndosHaveCommandsToo() {
        scratch.state(tables, "a", JSON, null);
        ScreenContext context = context();
        var actions = new StateActions(reviews(context), () -> List.of("a"), () -> {}, shown -> {});
        prompted(() -> actions.mergeInto("a"));
        Fx.run(actions::openSnapshots);
        SnapshotsViewModel snapshots = dialog(SnapshotsViewModel.class);
        Fx.run(() -> snapshots.nameProperty().set("before"));
        pasted().with("STEWARD_PASSWORD", TestServers.main().password().reveal())
                .run(pasted().lineOf(snapshots));
        Fx.run(() -> actions.reset("a", List.of("b")));
        assertThat(applyAndWait(dialog(PlanViewModel.class))).isEqualTo(PlanViewModel.Phase.DONE);

        List<StateVersion> versions = context.connection()
                .versions(workbench.history(), "a", Job.unwatched())
                .versions();
        same(() -> actions.rollBack(versions.get(versions.size() - 1)));
        assertThat(same(() -> reviews(context).undo("Undo", null, () -> {})))
                .startsWith("steward undo "
                        + workbench.journal().read().listed().get(0).id() + " --uri");
        Fx.run(actions::openSnapshots);
        SnapshotsViewModel again = dialog(SnapshotsViewModel.class);
        Fx.loaded(again.listing());
        assertThat(same(again::restoreAll)).startsWith("steward state snapshot restore before ");
        Fx.run(again::deleteSelected);
        pasted().run(pasted().lineOf(dialog(ConfirmViewModel.class)), "--yes");
        assertThat(workbench.history().snapshots().list().readable()).isEmpty();
    }

    private String same(Runnable action) {
        Fx.run(action);
        return pasted().assertPlansTheSame(dialog(PlanViewModel.class));
    }

    private void prompted(Runnable action) {
        Fx.run(action);
        PromptViewModel prompt = dialog(PromptViewModel.class);
        same(() -> {
            prompt.answerProperty().set("-other one");
            prompt.accept();
        });
    }
}
