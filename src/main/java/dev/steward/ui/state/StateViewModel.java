package dev.steward.ui.state;

import dev.steward.job.Work;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.text.Amounts;
import dev.steward.ui.edit.Exports;
import dev.steward.ui.edit.StateActions;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.MenuAction;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.SearchResult;
import dev.steward.workbench.Feature;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;

/** The list of states, the selected one beside it, and what can be done to several. */
public final class StateViewModel extends ConnectedModel implements Screen {
    final StateActions actions;
    final NoTablesViewModel noTables;

    private final LocksViewModel locks;
    private final StateList list;
    private final Exports exports;
    private final DetailViewModel detail;

    public StateViewModel(PlanReviews reviews, LocksViewModel locks, Consumer<StateTables> useTables) {
        super(reviews.context());
        this.locks = locks;
        list = new StateList(context);
        actions = new StateActions(reviews, list::ids, this::refresh, list::reveal);
        exports = new Exports(context);
        detail = new DetailViewModel(
                context, reviews.history(), list.rows().selectedProperty(), locks.byState(), actions, exports);
        noTables = new NoTablesViewModel(reviews, list.reading().failureProperty(), useTables, this::refresh);
    }

    @Override
    public void refresh() {
        list.refresh();
        locks.refresh();
    }

    @Override
    public boolean showsLocks() {
        return true;
    }

    @Override
    public List<MenuAction> menuActions() {
        return List.of(
                new MenuAction(Messages.of("state.newState"), actions::create)
                        .deniedBecause(denial(Feature.CHANGE_STATE)),
                new MenuAction(Messages.of("state.importStatesFromFile"), actions::importFile)
                        .deniedBecause(denial(Feature.CHANGE_STATE)),
                new MenuAction(Messages.of("state.exportAllStates"), this::exportAll)
                        .deniedBecause(denial(Feature.READ_STATE)),
                new MenuAction(Messages.of("state.snapshotsOfAllStates"), actions::openSnapshots)
                        .deniedBecause(denial(Feature.READ_STATE)));
    }

    @Override
    public List<Work<List<SearchResult>>> searchSources() {
        List<String> ids = list.ids();
        String outcome = Messages.of("state.openState");

        return List.of(job -> SearchResult.forEachOf(
                ids, id -> new SearchResult(id, SearchResult.Kind.STATE, outcome, () -> list.narrowTo(id))));
    }

    public StateList list() {
        return list;
    }

    public DetailViewModel detail() {
        return detail;
    }

    public ObservableValue<Map<String, LockStatus>> locks() {
        return locks.byState();
    }

    public ObservableValue<String> tally() {
        return Bindings.createStringBinding(
                () -> list.listing()
                        .map(this::tallyOf)
                        .orElse(context.connection().tables().states().toString())
                        .getValue(),
                list.listing(),
                list.rows().rows());
    }

    public void exportAll() {
        exports.export(List.of());
    }

    public void exportSelected() {
        withSelection(exports::export);
    }

    public void clearSelected() {
        withSelection(actions::clear);
    }

    private void withSelection(Consumer<List<String>> action) {
        List<String> ids = list.rows().selection().getValue().stream()
                .map(StateRow::stateId)
                .toList();
        if (!ids.isEmpty()) {
            action.accept(ids);
        }
    }

    private String tallyOf(StateListing all) {
        int shown = list.rows().rows().getValue().size();
        boolean narrowed = !list.filterProperty().get().isBlank()
                || !list.wantedFlagsProperty().get().isEmpty();
        String count = Messages.count("noun.state", all.rows().size());
        String read = all.complete() ? count : Messages.of("state.first", count);
        return Messages.of(
                "state.in",
                narrowed ? Messages.of("state.of", Amounts.number(shown), read) : read,
                context.connection().tables().states());
    }
}
