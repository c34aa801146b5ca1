package dev.steward.ui.state;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.meltano.IdFilter;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateSummary;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** Reads the list in three steps, so that rows show at once: the first ones, all, and what is wrong inside them. Filtering and sorting run in the background too. */
public final class StateList extends ConnectedModel {
    private static final int FIRST_ROWS = 500;

    private record Reading(List<StateRow> rows, boolean complete, Instant now) {}

    private final Loadable<Reading> reading = loadable();
    private final Loadable<Map<String, StateFlag>> faults = loadable();
    private final Loadable<StateListing> listing = loadable();
    private final Loadable<SelectableRows.Arrangement<StateRow>> matching = loadable();
    private final SelectableRows<StateRow> rows = new SelectableRows<>(StateRow::stateId);
    private final StringProperty filter = new SimpleStringProperty("");
    private final ObjectProperty<Set<StateFlag>> wantedFlags = new SimpleObjectProperty<>(Set.of());
    private final ObjectProperty<Integer> quietDays = new SimpleObjectProperty<>(StateFlag.USUAL_QUIET_DAYS);
    private @Nullable Comparator<StateRow> order;
    private @Nullable String awaited;

    StateList(ScreenContext context) {
        super(context);
        reading.onChange(current -> {
            readOn(current);
            flag();
        });
        faults.loadingProperty().addListener((property, old, loading) -> flag());
        quietDays.addListener((property, old, current) -> flag());
        listing.onChange(current -> arrange());
        filter.addListener((property, old, current) -> arrange());
        wantedFlags.addListener((property, old, current) -> arrange());
        matching.onChange(this::show);
    }

    public void refresh() {
        if (reading.get().isPresent()) {
            reading.update(this::readAll);
        } else if (!reading.isLoading()) {
            reading.update(this::readFirst);
        }
    }

    /** For its loading and failed states. */
    public Loadable<?> reading() {
        return reading;
    }

    public ReadOnlyObjectProperty<@Nullable StateListing> listing() {
        return listing.valueProperty();
    }

    /** Why the states' JSON could not be checked. The list is still shown, without the flags that need that check. */
    public ReadOnlyObjectProperty<@Nullable Failure> checkFailure() {
        return faults.failureProperty();
    }

    public BooleanExpression busy() {
        return reading.loadingProperty()
                .or(faults.loadingProperty())
                .or(listing.loadingProperty())
                .or(matching.loadingProperty());
    }

    public SelectableRows<StateRow> rows() {
        return rows;
    }

    public StringProperty filterProperty() {
        return filter;
    }

    /** A state is listed if it has any of these flags. An empty set lists all states. */
    public ObjectProperty<Set<StateFlag>> wantedFlagsProperty() {
        return wantedFlags;
    }

    public ObjectProperty<Integer> quietDaysProperty() {
        return quietDays;
    }

    /** Null for the server's order, by ID. */
    public void sortBy(@Nullable Comparator<StateRow> next) {
        order = next;
        arrange();
    }

    List<String> ids() {
        return listing.get().map(StateListing::ids).orElse(List.of());
    }

    void narrowTo(String stateId) {
        wantedFlags.set(Set.of());
        filter.set(stateId);
        reveal(stateId);
    }

    /** Selects this state as soon as it is listed. */
    void reveal(String stateId) {
        awaited = stateId;
        selectAwaited();
    }

    private Reading readFirst(Job job) {
        List<StateSummary> first = context.connection().states(job).listFirst(FIRST_ROWS);
        return new Reading(StateRow.unflagged(first), first.size() < FIRST_ROWS, now(job));
    }

    private Reading readAll(Job job) {
        return new Reading(StateRow.unflagged(context.connection().states(job).list()), true, now(job));
    }

    private Instant now(Job job) {
        return context.session(job).now();
    }

    private void readOn(@Nullable Reading current) {
        if (current == null) {
            faults.clear();
        } else if (current.complete()) {
            faults.update(job -> context.connection().states(job).faults());
        } else {
            reading.update(this::readAll);
        }
    }

    private void flag() {
        Map<String, StateFlag> known = faults.get().orElse(Map.of());
        boolean checked = faults.get().isPresent() && !faults.isLoading();
        int days = quietDays.get();
        List<StateRow> earlier = listing.get().map(StateListing::rows).orElse(List.of());
        reading.get()
                .ifPresentOrElse(
                        read -> listing.update(job -> StateListing.of(
                                read.rows(), read.complete(), checked, known, read.now(), days, earlier)),
                        listing::clear);
    }

    private void arrange() {
        List<StateRow> all = listing.get().map(StateListing::rows).orElse(List.of());
        Predicate<String> text = IdFilter.search(filter.get());
        Set<StateFlag> flags = wantedFlags.get();
        Comparator<StateRow> sorting = order;
        Function<List<StateRow>, SelectableRows.Arrangement<StateRow>> arranger = rows.arranger();
        matching.update(job -> {
            Stream<StateRow> wanted = all.stream()
                    .filter(row ->
                            (flags.isEmpty() || !Collections.disjoint(flags, row.flags())) && text.test(row.stateId()));
            return arranger.apply((sorting == null ? wanted : wanted.sorted(sorting)).toList());
        });
    }

    private void show(SelectableRows.@Nullable Arrangement<StateRow> current) {
        rows.show(current != null ? current : rows.arranger().apply(List.of()));
        selectAwaited();
        rows.selectSomething();
    }

    private void selectAwaited() {
        String wanted = awaited;
        if (wanted != null) {
            rows.rows().getValue().stream()
                    .filter(row -> row.stateId().equals(wanted))
                    .findFirst()
                    .ifPresent(row -> rows.select(List.of(row)));
            awaited = matching.isLoading() || reading.isLoading() || listing.isLoading() ? awaited : null;
        }
    }
}
