package dev.steward.ui.state;

import dev.steward.failure.Failure;
import dev.steward.meltano.MissingTables;
import dev.steward.meltano.StateTables;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.workbench.MissingGrants;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What can be done when Meltano's tables are not where the settings say. */
public final class NoTablesViewModel extends ConnectedModel {
    private final PlanReviews reviews;
    private final ObservableValue<@Nullable MissingTables> missing;
    private final Consumer<StateTables> useTables;
    private final Runnable refresh;

    NoTablesViewModel(
            PlanReviews reviews,
            ObservableValue<@Nullable Failure> failure,
            Consumer<StateTables> useTables,
            Runnable refresh) {
        super(reviews.context());
        this.reviews = reviews;
        this.missing = failure.map(why -> why instanceof MissingTables tables ? tables : null);
        this.useTables = useTables;
        this.refresh = refresh;
    }

    public ObservableValue<Boolean> applies() {
        return missing.map(tables -> true).orElse(false);
    }

    public ObservableValue<String> problem() {
        return missing.map(Failure::problem).orElse("");
    }

    public ObservableValue<List<StateTables>> candidates() {
        return missing.map(MissingTables::candidates).orElse(List.of());
    }

    public void use(StateTables tables) {
        useTables.accept(tables);
    }

    public String denial() {
        return MissingGrants.ofCreatingTables(context.connection());
    }

    public void create() {
        reviews.createStateTables(refresh);
    }
}
