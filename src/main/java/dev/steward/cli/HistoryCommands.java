package dev.steward.cli;

import dev.steward.failure.Failure;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.history.StateVersion;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateText;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands under {@code state} that work with kept versions. */
record HistoryCommands(Invocation invocation, Output output) {

    private static final String VERSION_HELP = "A version, as state history lists it.";

    List<Runnable> commands() {
        return List.of(new History(), new Diff(), new Rollback());
    }

    @Command(name = "history", description = "List the versions of a state that Steward has kept, newest first.")
    final class History implements Runnable {
        @Parameters(index = "0", paramLabel = "ID", description = StateCommands.ID_HELP)
        String stateId = "";

        @Override
        public void run() {
            StateHistory.Versions history = versionsOf(stateId);
            var table = new TextTable<>(
                            history.versions(), "Steward has seen no version of " + stateId + " on this server.")
                    .left("VERSION", StateVersion::id)
                    .left("WRITTEN", version -> version.row().updatedAt())
                    .right(
                            "SIZE",
                            version -> Amounts.bytes(version.row().state().size()))
                    .left("KEPT AS", StateVersion::why);
            output.list(table, HistoryCommands::json);
            history.failure().ifPresent(Failure::raise);
        }
    }

    @Command(name = "diff", description = "Compare two versions of a state.")
    final class Diff implements Runnable {
        @Parameters(index = "0", paramLabel = "ID", description = StateCommands.ID_HELP)
        String stateId = "";

        @Parameters(index = "1", paramLabel = "OLD", description = VERSION_HELP)
        String older = "";

        @Parameters(
                index = "2",
                paramLabel = "NEW",
                arity = "0..1",
                description = "The newer version. Default: the current state.")
        @Nullable
        String newer;

        @Override
        public void run() {
            StateHistory.Versions history = versionsOf(stateId);
            State before = history.named(older).row().state();
            Optional<StoredState> after = newer == null
                    ? invocation.connection().states(invocation.job()).find(stateId)
                    : Optional.of(history.named(newer).row());
            String diff = StateText.diff(before, after.map(StoredState::state).orElse(null));
            output.result(
                    () -> JsonObject.of("diff", diff), () -> diff.isEmpty() ? "The two versions are the same." : diff);
        }
    }

    @Command(name = "rollback", description = "Put an earlier version of a state back.")
    final class Rollback implements Runnable {
        @Parameters(index = "0", paramLabel = "ID", description = StateCommands.ID_HELP)
        String stateId = "";

        @Parameters(index = "1", paramLabel = "VERSION", description = VERSION_HELP)
        String version = "";

        @Override
        public void run() {
            invocation.carryOut(invocation.edits().rollBack(versionsOf(stateId).named(version)));
        }
    }

    private StateHistory.Versions versionsOf(String stateId) {
        return invocation.connection().versions(invocation.workbench().history(), stateId, invocation.job());
    }

    private static JsonObject json(StateVersion version) {
        StoredState row = version.row();
        return JsonObject.of("version", version.id())
                .put("updated_at", row.updatedAt())
                .put("why", version.why())
                .put("completed_state", row.state().completed())
                .put("partial_state", row.state().partial());
    }
}
