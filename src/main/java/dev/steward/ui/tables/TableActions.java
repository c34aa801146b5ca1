package dev.steward.ui.tables;

import dev.steward.activity.KillMutation;
import dev.steward.activity.ListedTable;
import dev.steward.activity.PartPlans;
import dev.steward.activity.SavedTable;
import dev.steward.activity.TableMutation;
import dev.steward.archive.Backup;
import dev.steward.backup.BackupItem;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.job.Work;
import dev.steward.journal.Plan;
import dev.steward.restore.compare.Presence;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.command.Command;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.restore.RestoreWizard;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Opens the dialogs that change a table.
 *
 * @param afterwards runs when a change has been applied, however that ended
 */
record TableActions(RestoreWizard wizard, TableListing listing, Runnable afterwards) {
    private record Opened(Backup backup, List<BackupItem> items, Map<ObjectId, Presence> presence) {}

    ScreenContext context() {
        return wizard.context();
    }

    void repair(ListedTable table, SavedTable saved) {
        List<RemedyOffers.Offer> others = table.backups().stream()
                .filter(other -> !other.equals(saved) && table.canBeRepairedFrom(other))
                .map(other -> new RemedyOffers.Offer(
                        Words.listed(Times.exact(other.time()), other.backup().name(), other.repositoryName()),
                        () -> repair(table, other)))
                .toList();
        opening(
                saved,
                saved::open,
                backup -> wizardOn(saved).repairing().repair(table.name(), backup, others, afterwards));
    }

    void restore(SavedTable saved) {
        Work<Opened> comparing = job -> {
            Backup backup = saved.open(job);
            Session session = context().session(job);
            return new Opened(backup, BackupItem.allIn(backup), Presence.of(backup, session, job));
        };
        ObjectId table = saved.item().id();
        opening(
                saved,
                comparing,
                opened -> wizardOn(saved).open(opened.backup, opened.items, opened.presence, table, afterwards));
    }

    RemedyOffers.Offer undelete(TableName table, Runnable then) {
        return new RemedyOffers.Offer(
                Messages.of("tables.undelete"), () -> wizard.repairing().undelete(table, then));
    }

    void undrop(TableName table) {
        wizard.reviews().undrop().table(table, afterwards);
    }

    /** What could be lost is a risk in the plan, which the user must tick. */
    void kill(TableMutation mutation) {
        Work<Plan> killing = job -> KillMutation.plan(
                mutation.table(), mutation.id(), true, context().server(), job);
        Function<Plan, Command> command = plan -> Command.of("activity", mutation.table())
                .option("--kill", mutation.id())
                .ifRisky("--accept-loss", plan);
        wizard.reviews().open(Messages.of("underWay.killVerb"), killing, command, afterwards);
    }

    void attach(TableName table, List<String> parts, boolean keepDuplicates) {
        Work<Plan> attaching = job ->
                PartPlans.attach(table, parts, true, keepDuplicates, context().server(), job);
        Function<Plan, Command> command = plan -> Command.of("activity", table)
                .each("--attach", parts)
                .flag("--force", keepDuplicates)
                .ifRisky("--accept-loss", plan);
        PlanViewModel review =
                wizard.reviews().open(Messages.of("underWay.attachVerb"), attaching, command, afterwards);
        // A part that was detached again has a new name, which the choice carries.
        review.offer(RemedyOffers.NONE.onTarget(
                Action.FORCE,
                part -> Optional.of(() -> {
                    review.dismiss();
                    attach(table, List.of(part), true);
                })));
    }

    private RestoreWizard wizardOn(SavedTable saved) {
        return listing.sourceOf(saved).map(wizard::from).orElse(wizard);
    }

    private <T> void opening(SavedTable saved, Work<T> work, Consumer<T> then) {
        String name = saved.backup().name();
        context()
                .jobs()
                .start(
                        Messages.of("tables.openBackup", name),
                        work,
                        opened -> Messages.of("tables.openedBackup", name),
                        then,
                        context().showing(Messages.of("tables.backupNotOpened")));
    }
}
