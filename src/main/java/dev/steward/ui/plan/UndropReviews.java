package dev.steward.ui.plan;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.NamedRepository;
import dev.steward.failure.Action;
import dev.steward.job.Job;
import dev.steward.job.Work;
import dev.steward.journal.Plan;
import dev.steward.restore.undrop.Undrop;
import dev.steward.sql.TableName;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.command.Command;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Opens the plan of an undrop, with the views from the repositories that the window knows. */
public record UndropReviews(PlanReviews reviews, Map<NamedRepository, BackupSource> repositories) {
    public PlanViewModel table(TableName table, Runnable afterwards) {
        return open(
                (undrop, job) -> undrop.table(table, reviews.context().server(), job),
                () -> Command.of("undrop", table),
                true,
                afterwards);
    }

    public PlanViewModel database(String database, Runnable afterwards) {
        return open(
                (undrop, job) -> undrop.database(database, reviews.context().server(), job),
                () -> Command.of("undrop").option("--database", database),
                true,
                afterwards);
    }

    /** A view that stays missing is a risk in the plan, which the user must tick. */
    private PlanViewModel open(
            BiFunction<Undrop, Job, Undrop.Planned> planner,
            Supplier<Command> naming,
            boolean withViews,
            Runnable afterwards) {
        var undrop = new Undrop(reviews.journal(), withViews ? List.copyOf(repositories.keySet()) : List.of(), true);
        var source = new AtomicReference<Optional<BackupSource>>(Optional.empty());
        Work<Plan> planning = job -> {
            Undrop.Planned planned = planner.apply(undrop, job);
            source.set(planned.repository().map(repositories::get));
            return planned.plan();
        };
        Function<Plan, Command> copying = plan -> {
            Command command = naming.get();
            requireNonNull(source.get()).ifPresent(repository -> command.in("--views-from", repository));
            return withViews ? command.ifRisky("--accept-loss", plan) : command.flag("--without-views", true);
        };
        return reviews.open(Messages.of("tables.undropVerb"), planning, copying, afterwards)
                .offer(RemedyOffers.NONE.on(Action.WITHOUT_VIEWS, () -> open(planner, naming, false, afterwards)));
    }
}
