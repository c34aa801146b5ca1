package dev.steward.ui.edit;

import dev.steward.journal.Plan;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.ui.command.Command;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Puts a change of states before the user.
 *
 * @param afterwards runs when one has been applied, however that ended
 */
record StateReviews(PlanReviews reviews, Runnable afterwards) {
    ScreenContext context() {
        return reviews.context();
    }

    PlanViewModel review(String verb, Function<StateEdits, Plan> planner, Supplier<Command> command) {
        PlanViewModel review = reviews.open(
                verb,
                job -> planner.apply(context().connection().edits(reviews.history(), job)),
                plan -> command.get(),
                afterwards);
        // A refusal often means that what is on the screen is out of date.
        review.plan().failureProperty().addListener((property, old, failure) -> afterwards.run());
        return review;
    }
}
