package dev.steward.ui.restore;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.backup.BackupItem;
import dev.steward.extract.ScratchSpace;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.repair.Repairs;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.command.RestoreCommands;
import dev.steward.ui.connect.ConnectContext;
import dev.steward.ui.model.Messages;
import dev.steward.ui.pipeline.PipelineFollowUp;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.repair.RepairLauncher;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.workbench.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Opens the restore wizard on one server, and holds what its pages need. */
public record RestoreWizard(PlanReviews reviews, Planner planner, Repairs repairs, ConnectContext connecting) {

    public interface Planner {
        Plan plan(RestoreRequest request, Connection connection, Job job);
    }

    /**
     * Opens the wizard on one backup.
     *
     * @param first the object that is ticked from the start; for a database, the objects of it that the server lacks
     * @param afterwards runs when a restore has been applied, however that ended
     */
    public void open(
            Backup backup,
            List<BackupItem> items,
            Map<ObjectId, Presence> presence,
            ObjectId first,
            Runnable afterwards) {
        context().open(new RestoreViewModel(this, backup, items, presence, first, afterwards));
    }

    String titleFor(Backup backup) {
        return Messages.of(
                "restore.restoreFromTo", backup.name(), context().connection().name());
    }

    /** Opens the review of a restore. The request is made in the background, so that the review shows a mistake in it. */
    PlanViewModel review(
            Backup backup, Supplier<RestoreRequest> request, RestoreOptions options, int shard, Runnable afterwards) {
        var planned = new AtomicReference<RestoreRequest>();
        PlanViewModel review = reviews.open(
                titleFor(backup),
                Messages.of("restore.restore"),
                job -> {
                    RestoreRequest made = request.get();
                    planned.set(made);
                    return planner.plan(made, context().connection(), job);
                },
                plan -> RestoreCommands.restore(reviews.source(), requireNonNull(planned.get()), shard),
                afterwards);
        PipelineFollowUp.addTo(
                review,
                reviews,
                (plan, session) -> PipelineGaps.after(
                        request.get(), plan, context().connection().tables(), scratch(), session));
        if (options.acceptsLoss()) {
            review.requireTickFor(Note.risk(Messages.of("restore.lossIsAccepted")));
        }
        return review;
    }

    /** The same, with commands that name this backup. */
    public RestoreWizard from(BackupSource source) {
        return new RestoreWizard(reviews.from(source), planner, repairs, connecting);
    }

    RestoreWizard on(Connection other) {
        return new RestoreWizard(reviews.on(context().on(other)), planner, repairs, connecting);
    }

    public ScreenContext context() {
        return reviews.context();
    }

    public ScratchSpace scratch() {
        return repairs.scratch();
    }

    public RepairLauncher repairing() {
        return new RepairLauncher(reviews, repairs);
    }
}
