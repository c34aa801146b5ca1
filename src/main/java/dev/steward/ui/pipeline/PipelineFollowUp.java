package dev.steward.ui.pipeline;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.journal.Plan;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.plan.PlanViewModel;
import java.util.function.BiFunction;

/** Adds to the result of a restore or a repair what the pipelines of its tables now need. */
public final class PipelineFollowUp {
    private final PlanReviews reviews;
    private final PlanViewModel review;
    private final BiFunction<Plan, Session, PipelineGaps> finding;
    private final Loadable<PipelineGaps> gaps;

    private PipelineFollowUp(
            PlanReviews reviews, PlanViewModel review, BiFunction<Plan, Session, PipelineGaps> finding) {
        this.reviews = reviews;
        this.review = review;
        this.finding = finding;
        gaps = reviews.context().loadable();
    }

    /** The function runs in the background once the plan is done, and again after each rewind. */
    public static void addTo(
            PlanViewModel review, PlanReviews reviews, BiFunction<Plan, Session, PipelineGaps> finding) {
        var followUp = new PipelineFollowUp(reviews, review, finding);
        followUp.gaps.onValue(followUp::show);
        // The check reads every state, and nobody would see its result.
        review.closedProperty().addListener((property, old, closed) -> followUp.gaps.clear());
        review.phaseProperty().addListener((property, old, phase) -> {
            if (phase == PlanViewModel.Phase.DONE && !review.hasOnlyStarted()) {
                followUp.check();
            }
        });
    }

    private void check() {
        review.plan()
                .get()
                .ifPresent(plan ->
                        gaps.update(job -> finding.apply(plan, reviews.context().session(job))));
    }

    private void show(PipelineGaps found) {
        PipelineGaps.Rewindable rewindable = found.rewindable();
        RemedyOffers offers = rewindable == null
                ? RemedyOffers.NONE
                : RemedyOffers.NONE.on(
                        Action.REWIND_STATE,
                        () -> reviews.context().open(new StreamChoiceViewModel(reviews, rewindable, this::check)));
        review.nextStepsProperty().set(new PlanViewModel.NextSteps(found.notes(), offers));
    }
}
