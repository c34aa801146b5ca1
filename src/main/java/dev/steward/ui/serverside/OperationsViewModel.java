package dev.steward.ui.serverside;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Action;
import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.serverside.Operation;
import dev.steward.serverside.Operations;
import dev.steward.serverside.ServerRestoreGaps;
import dev.steward.serverside.ServerRestorer;
import dev.steward.serverside.ServerSide;
import dev.steward.sql.OnCluster;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.pipeline.PipelineFollowUp;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The backups and restores that the server is running or has run. */
public final class OperationsViewModel extends ConnectedDialog {
    private static final Set<Action> TTL_CHOICES = Set.of(Action.WITHOUT_TTL, Action.DROP_EXPIRED);

    /** An operation, and whether its table has yet to be put in place. */
    public record Row(Operation operation, boolean waiting) {
        public boolean isRunning() {
            return operation.status() == Operation.Status.RUNNING;
        }
    }

    final Loadable<List<Row>> all = loadable();
    final SelectableRows<Row> rows = new SelectableRows<>(row -> row.operation().id());

    private final PlanReviews reviews;
    private final ServerRestorer restorer;
    private final Journal journal;
    private final BiConsumer<String, Runnable> browser;

    /** @param browser shows the backup at a place on the Backups page, and first runs what closes the dialogs */
    public OperationsViewModel(PlanReviews reviews, ServerRestorer restorer, BiConsumer<String, Runnable> browser) {
        super(reviews.context());
        this.browser = browser;
        this.reviews = reviews;
        this.restorer = restorer;
        journal = restorer.journal();
        all.valueProperty().addListener((property, old, current) -> {
            rows.setRows(current);
            if (old == null || (current != null && current.size() > old.size())) {
                rows.selectFirst(row -> true);
            }
        });
        refresh();
    }

    /** Reads again only while an operation is running. */
    public void poll() {
        if (!all.isLoading() && rows.rows().getValue().stream().anyMatch(Row::isRunning)) {
            refresh();
        }
    }

    /** A restore starts from the place of the selected backup. */
    public void startNew(boolean restore) {
        var form = new StartViewModel(
                reviews,
                restorer,
                restore,
                this::refresh,
                (place, found) -> browser.accept(place, () -> {
                    found.run();
                    close();
                }));
        rows.selected()
                .map(Row::operation)
                .filter(operation -> restore && operation.status() == Operation.Status.DONE)
                .ifPresent(operation -> form.field(StartViewModel.Field.PLACE).set(operation.place()));
        context.open(form);
    }

    public void browseSelected() {
        rows.selected().ifPresent(row -> browser.accept(row.operation().place(), this::close));
    }

    public void cancelSelected() {
        rows.selected()
                .ifPresent(row -> review(
                        Messages.of("operations.stopIt"),
                        planner -> planner.cancel(row.operation().id()),
                        plan -> Command.of("server-side cancel", row.operation().id())));
    }

    /** What would be lost is a risk in the plan, which the user must tick. */
    public void placeSelected(boolean withoutTtl) {
        RestoreOptions options = withoutTtl
                ? RestoreOptions.of(Action.ACCEPT_LOSS, Action.WITHOUT_TTL)
                : RestoreOptions.of(Action.ACCEPT_LOSS);
        rows.selected().ifPresent(row -> place(row.operation(), options));
    }

    private void place(Operation operation, RestoreOptions options) {
        PlanViewModel review = review(
                        Messages.of("operations.putInPlaceTitle"),
                        planner -> planner.placing(operation.id(), options, journal.read()),
                        plan -> Command.of("server-side watch", operation.id())
                                .flag("--without-ttl", options.removesTtls())
                                .flag("--drop-expired", options.dropsExpiredRows())
                                .ifRisky("--accept-loss", plan))
                .offer(new RemedyOffers(choice -> options.with(choice.action())
                        .filter(next -> !next.equals(options) && TTL_CHOICES.contains(choice.action()))
                        .map(next -> () -> place(operation, next))));
        PipelineFollowUp.addTo(
                review,
                reviews,
                (plan, session) -> new ServerRestoreGaps(
                                restorer, context.connection().tables(), session)
                        .afterPlacing(operation));
    }

    private PlanViewModel review(String verb, Function<ServerSide, Plan> plan, Function<Plan, Command> command) {
        return reviews.open(
                verb, job -> plan.apply(new ServerSide(context.server(), OnCluster.NONE, job)), command, this::refresh);
    }

    private void refresh() {
        Server server = context.server();
        all.update(job -> new Operations(journal, server, job)
                .list().stream()
                        .map(followed -> new Row(followed.operation(), followed.canBePlaced()))
                        .toList());
    }
}
