package dev.steward.ui.edit;

import dev.steward.journal.Plan;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.function.Function;

/**
 * Puts a change of states before the user.
 *
 * @param afterwards runs when one has been applied, however that ended
 */
record Reviewer(ScreenContext context, Runnable afterwards) {
    PlanViewModel review(String verb, Function<StateEdits, Plan> planner) {
        var review = new PlanViewModel(
                context,
                verb,
                verb,
                job -> planner.apply(context.workbench().edits(context.connection(), job)),
                afterwards);
        // A refusal often means that what is on the screen is out of date.
        review.plan().failureProperty().addListener((property, old, failure) -> afterwards.run());
        context.dialogs().open(review);
        return review;
    }
}
