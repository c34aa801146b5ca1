package dev.steward.ui.tables;

import dev.steward.activity.KillMutation;
import dev.steward.activity.PartPlans;
import dev.steward.activity.SavedTable;
import dev.steward.activity.TableMutation;
import dev.steward.archive.Backup;
import dev.steward.backup.BackupItem;
import dev.steward.failure.Action;
import dev.steward.job.Work;
import dev.steward.journal.Plan;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.undrop.Undrop;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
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

    void repair(TableName table, SavedTable saved) {

        opening(saved, saved::open, backup -> wizardOn(saved).repairing().repair(table, backup, afterwards));
    }

    void restore(SavedTable saved) {
        opening(
                saved,
                job -> {
                    Backup backup = saved.open(job);
                    return new Opened(
                            backup,
                            BackupItem.allIn(backup),
                            Presence.of(backup, context().session(job), job));
                },
                opened -> wizardOn(saved)
                        .open(
                                opened.backup,
                                opened.items,
                                opened.presence,
                                saved.item().id(),
                                afterwards));
    }

    RemedyOffers.Offer undelete(TableName table, Runnable then) {
        return new RemedyOffers.Offer(
                Messages.of("tables.undelete"), () -> wizard.repairing().undelete(table, then));
    }

    void undrop(TableName table) {
        review(
                Messages.of("tables.undropVerb"),
                job -> Undrop.table(table, context().server(), job),
                plan -> Command.of("undrop", table));
    }

    /** What could be lost is a risk in the plan, which the user must tick. */
    void kill(TableMutation mutation) {
        review(
                Messages.of("underWay.killVerb"),
                job -> KillMutation.plan(
                        mutation.table(), mutation.id(), true, context().server(), job),
                plan -> Command.of("activity", mutation.table())
                        .option("--kill", mutation.id())
                        .ifRisky("--accept-loss", plan));
    }

    void attach(TableName table, List<String> parts, boolean keepDuplicates) {
        String verb = Messages.of("underWay.attachVerb");
        PlanViewModel review = wizard.reviews()
                .open(
                        verb,
                        verb,
                        job -> PartPlans.attach(
                                table, parts, true, keepDuplicates, context().server(), job),
                        plan -> Command.of("activity", table)
                                .each("--attach", parts)
                                .flag("--force", keepDuplicates)
                                .ifRisky("--accept-loss", plan),
                        afterwards);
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

    private void review(String verb, Work<Plan> planner, Function<Plan, Command> command) {
        wizard.reviews().open(verb, verb, planner, command, afterwards);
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
