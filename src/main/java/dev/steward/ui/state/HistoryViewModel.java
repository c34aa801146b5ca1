package dev.steward.ui.state;

import dev.steward.failure.Failure;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.history.StateVersion;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateText;
import dev.steward.ui.edit.StateActions;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Optional;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * The saved versions of the open state. One selected version is compared with the current state, and two with each
 * other.
 */
public final class HistoryViewModel extends ConnectedModel {
    final Loadable<StateHistory.Versions> history = loadable();
    final SelectableRows<StateVersion> versions = new SelectableRows<>(StateVersion::row);
    final Loadable<String> diff = loadable();

    private final StateHistory stateHistory;
    private final StateActions actions;

    HistoryViewModel(ScreenContext context, StateHistory stateHistory, StateActions actions) {
        super(context);
        this.stateHistory = stateHistory;
        this.actions = actions;
        history.onChange(current -> {
            versions.setRows(current == null ? null : current.versions());
            versions.selectFirst(version -> !isCurrent(version));
        });
        versions.selection().addListener((property, old, current) -> compare(current));
    }

    public ObservableValue<@Nullable Failure> damage() {
        return history.map(all -> all.failure().orElse(null));
    }

    public ObservableValue<String> comparison() {
        return versions.selection()
                .map(chosen -> chosen.size() > 1
                        ? Messages.of("history.fromOlderToNewer")
                        : Messages.of("history.fromThisVersionTo"));
    }

    public ObservableValue<Boolean> restorable() {
        return versions.selectedProperty().map(version -> !isCurrent(version)).orElse(false);
    }

    public void rollBack() {
        versions.selected().ifPresent(actions::rollBack);
    }

    void open(@Nullable String stateId) {
        if (stateId == null) {
            history.clear();
        } else {
            history.load(job -> context.connection().versions(stateHistory, stateId, job));
        }
    }

    private void compare(List<StateVersion> chosen) {
        List<StateVersion> all = versions.rows().getValue();
        List<StateVersion> newestFirst = all.stream().filter(chosen::contains).toList();
        if (newestFirst.stream().allMatch(this::isCurrent)) {
            diff.clear();
            return;
        }
        State newer = (newestFirst.size() > 1 ? newestFirst : all).get(0).row().state();
        State older = newestFirst.get(newestFirst.size() - 1).row().state();
        diff.load(job -> Optional.of(StateText.diff(older, newer))
                .filter(lines -> !lines.isEmpty())
                .orElse(Messages.of("history.noDifference")));
    }

    private boolean isCurrent(StateVersion version) {
        return version.why().equals(StateVersion.CURRENT);
    }
}
