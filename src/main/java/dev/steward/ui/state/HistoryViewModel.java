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
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Feature;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * The saved versions of the open state. One selected version is compared with the current state, and two with each
 * other.
 */
public final class HistoryViewModel {
    private final ScreenContext context;
    private final StateHistory stateHistory;
    private final StateActions actions;
    private final Loadable<StateHistory.Versions> history;
    private final Loadable<String> diff;
    private final SelectableRows<StateVersion> versions = new SelectableRows<>(StateVersion::row);

    HistoryViewModel(ScreenContext context, StateHistory stateHistory, StateActions actions) {
        this.context = context;
        this.stateHistory = stateHistory;
        this.actions = actions;
        history = context.loadable();
        diff = context.loadable();
        history.onChange(current -> {
            versions.setRows(current == null ? null : current.versions());
            versions.selectFirst(version -> !isCurrent(version));
        });
        versions.selection().addListener((property, old, current) -> compare(current));
    }

    public Loadable<StateHistory.Versions> history() {
        return history;
    }

    public ObservableValue<@Nullable Failure> damage() {
        return history.map(all -> all.failure().orElse(null));
    }

    public SelectableRows<StateVersion> versions() {
        return versions;
    }

    public Loadable<String> diff() {
        return diff;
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

    public Clock clock() {
        return context.clock();
    }

    public String denial(Feature feature) {
        return context.denial(feature);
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
