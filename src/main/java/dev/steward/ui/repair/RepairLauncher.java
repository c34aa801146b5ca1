package dev.steward.ui.repair;

import dev.steward.archive.Backup;
import dev.steward.repair.CompareRequest;
import dev.steward.repair.Repairs;
import dev.steward.sql.TableName;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.plan.PlanReviews;
import java.util.List;

/** Opens the dialog for one table. {@code afterwards} runs when a plan has been applied, however that ended. */
public record RepairLauncher(PlanReviews reviews, Repairs repairs) {
    public void repair(TableName table, Backup backup, Runnable afterwards) {
        repair(table, backup, List.of(), afterwards);
    }

    /** Each of the others opens the dialog on another backup of the table. */
    public void repair(TableName table, Backup backup, List<RemedyOffers.Offer> others, Runnable afterwards) {
        reviews.context().open(new RepairViewModel(this, CompareRequest.of(table, backup), others, afterwards));
    }

    public void undelete(TableName table, Runnable afterwards) {
        reviews.context().open(new RepairViewModel(this, CompareRequest.of(table, null), List.of(), afterwards));
    }
}
