package dev.steward.ui.state;

import dev.steward.meltano.IdFilter;
import dev.steward.meltano.state.StateSummary;
import dev.steward.text.Amounts;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Choice;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Lists state IDs, and reads the selected one. Filtering and sorting run in the background, as lists can be long. */
public final class StateViewModel implements Screen {
    private final ScreenContext context;
    private final Loadable<List<StateSummary>> all;
    private final Loadable<List<StateSummary>> matching;
    private final Loadable<StateDetail> detail;
    private final Choice<StateSummary> states = new Choice<>(StateSummary::stateId);
    private final StringProperty filter = new SimpleStringProperty("");
    private Comparator<StateSummary> order = Comparator.comparing(StateSummary::stateId);

    public StateViewModel(ScreenContext context) {
        this.context = context;
        all = context.loadable();
        matching = context.loadable();
        detail = context.loadable();
        all.valueProperty().addListener((property, old, current) -> arrange());
        filter.addListener((property, old, current) -> arrange());
        matching.valueProperty().addListener((property, old, current) -> {
            states.setRows(current);
            states.selectSomething();
        });
        states.selectedProperty().addListener((property, old, current) -> open(current));
    }

    @Override
    public void refresh() {
        all.update(job -> context.connection().states(job).list());
    }

    public Loadable<List<StateSummary>> all() {
        return all;
    }

    public Choice<StateSummary> states() {
        return states;
    }

    public Loadable<StateDetail> detail() {
        return detail;
    }

    public StringProperty filterProperty() {
        return filter;
    }

    public ObservableValue<String> tally() {
        return Bindings.createStringBinding(
                () -> all.get()
                        .map(list -> (filter.get().isBlank()
                                        ? ""
                                        : Amounts.number(
                                                        states.rows().getValue().size()) + " of ")
                                + Amounts.count(list.size(), "state") + " in "
                                + context.connection().tables().states())
                        .orElse(""),
                all.valueProperty(),
                states.rows(),
                filter);
    }

    public Clock clock() {
        return context.clock();
    }

    public void sortBy(Comparator<StateSummary> next) {
        order = next;
        arrange();
    }

    private void arrange() {
        List<StateSummary> source = all.get().orElse(List.of());
        Predicate<String> wanted = IdFilter.search(filter.get());
        Comparator<StateSummary> sorting = order;
        matching.update(job -> source.stream()
                .filter(state -> wanted.test(state.stateId()))
                .sorted(sorting)
                .toList());
    }

    private void open(@Nullable StateSummary state) {
        if (state == null) {
            detail.clear();
        } else {
            detail.load(job -> StateDetail.of(context.connection().states(job).get(state.stateId())));
        }
    }
}
