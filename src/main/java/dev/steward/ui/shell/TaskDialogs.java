package dev.steward.ui.shell;

import dev.steward.failure.Action;
import dev.steward.serverside.ServerRestorer;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.journal.JournalViewModel;
import dev.steward.ui.locks.LocksViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.overview.Alerts;
import dev.steward.ui.overview.AlertsViewModel;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.restore.AsideViewModel;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.screen.Tasks;
import dev.steward.ui.serverside.OperationsViewModel;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Feature;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;

/** Opens the tasks that a remedy names, each in a dialog above what the user was doing. */
record TaskDialogs(
        PlanReviews ownReviews,

        ServerRestorer restorer,

        LocksViewModel locks,
        BackupsViewModel backups,
        ShellViewModel shell)
        implements Tasks {

    /** The context is that of a second server during a restore to it. What only the window's own server can do is then not offered. */
    @Override
    public RemedyOffers on(ScreenContext context, Runnable afterwards) {
        PlanReviews reviews = ownReviews.on(context);
        boolean own = context.server().equals(ownReviews.context().server());
        Function<Supplier<DialogModel>, Runnable> opening = dialog -> () -> open(dialog.get(), context, afterwards);
        Runnable operations = opening.apply(() -> new OperationsViewModel(
                reviews,
                restorer,
                (place, found) -> backups.browse(context, place, () -> {
                    found.run();
                    shell.goTo(Page.BACKUPS);
                })));
        return RemedyOffers.NONE
                .on(
                        Action.RECOVER,
                        opening.apply(() -> new AlertsViewModel(
                                Messages.of("alerts.unfinishedWork"),
                                new Alerts(reviews, Alerts.Kind.UNFINISHED_WORK))))
                .on(
                        Action.UNDROP,
                        context.denial(Feature.UNDROP).isEmpty(),
                        opening.apply(() -> new AlertsViewModel(
                                Messages.of("alerts.droppedTables"), new Alerts(reviews, Alerts.Kind.DROPPED_TABLES))))
                .on(Action.OPEN_ASIDE, opening.apply(() -> new AsideViewModel(reviews, () -> {})))
                .on(Action.SHOW_JOURNAL, opening.apply(() -> new PageSheetViewModel(new JournalViewModel(reviews))))
                .on(Action.CLEAR_LOCKS, opening.apply(() -> own ? new PageSheetViewModel(locks) : locksOf(reviews)))
                .on(Action.SHOW_OPERATIONS, operations)
                .on(Action.SERVER_SIDE_BACKUP, operations)
                .on(Action.STEWARD_BACKUP, own, backups::newBackup)
                .or(
                        own && context.connection().destination() instanceof Destination.Remote remote
                                ? RemedyOffers.NONE.on(
                                        Action.NAME_STATE_TABLES,
                                        shell.menus.whenIdle(() -> shell.welcome.askForStateTables(remote)))
                                : RemedyOffers.NONE);
    }

    /** The window polls only its own server, so this dialog polls for itself. */
    private static DialogModel locksOf(PlanReviews other) {
        var theirs = new LocksViewModel(other);
        var sheet = new PageSheetViewModel(theirs);
        if (theirs.isLive()) {
            var polling = new Timeline(new KeyFrame(MainWindow.POLL_INTERVAL, tick -> theirs.poll()));
            polling.setCycleCount(Animation.INDEFINITE);
            polling.play();
            sheet.closedProperty().addListener((property, old, closed) -> polling.stop());
        }
        return sheet;
    }

    private void open(DialogModel dialog, ScreenContext context, Runnable afterwards) {
        context.open(dialog);
        dialog.closedProperty().addListener((property, old, closed) -> {
            shell.refresh();
            afterwards.run();
        });
    }
}
