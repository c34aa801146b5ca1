package dev.steward.ui.restore;

import dev.steward.failure.Action;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.Optional;
import java.util.function.Supplier;

/** Adds to the result of a restore what the pipelines of its tables now need. */
final class PipelineFollowUp {
    private final RestoreWizard wizard;
    private final PlanViewModel review;
    private final Supplier<RestoreRequest> request;
    private final Loadable<PipelineGaps> gaps;

    private PipelineFollowUp(RestoreWizard wizard, PlanViewModel review, Supplier<RestoreRequest> request) {
        this.wizard = wizard;
        this.review = review;
        this.request = request;
        gaps = wizard.context().loadable();
    }

    static void addTo(PlanViewModel review, Supplier<RestoreRequest> request, RestoreWizard wizard) {
        var followUp = new PipelineFollowUp(wizard, review, request);
        followUp.gaps
                .valueProperty()
                .addListener(
                        (property, old, found) -> Optional.ofNullable(found).ifPresent(followUp::show));
        review.phaseProperty().addListener((property, old, phase) -> {
            if (phase == PlanViewModel.Phase.DONE) {
                followUp.check();
            }
        });
    }

    private void check() {
        ScreenContext context = wizard.context();
        review.plan()
                .get()
                .ifPresent(plan -> gaps.update(job -> PipelineGaps.after(
                        request.get(), plan, context.connection().tables(), wizard.scratch(), context.session(job))));
    }

    private void show(PipelineGaps found) {
        PipelineGaps.Rewindable rewindable = found.rewindable();
        RemedyOffers offers = rewindable == null
                ? RemedyOffers.NONE
                : RemedyOffers.NONE.on(
                        Action.REWIND_STATE,
                        () -> wizard.context()
                                .dialogs()
                                .open(new StreamChoiceViewModel(wizard, rewindable, this::check)));
        review.nextStepsProperty().set(new PlanViewModel.NextSteps(found.notes(), offers));
    }
}
