package dev.steward.ui.plan;

import dev.steward.archive.NamedRepository;
import dev.steward.job.Work;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.Undo;
import dev.steward.meltano.TableCreation;
import dev.steward.meltano.history.StateHistory;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.command.Command;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ScreenContext;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a screen changes the server: it hands over a planner, and the user reviews the plan and applies it. */
public final class PlanReviews {
    private final ScreenContext context;
    private final PlanRunner runner;
    private final Undo undo;
    private final StateHistory history;
    private final Supplier<Map<NamedRepository, BackupSource>> repositories;
    private final @Nullable BackupSource source;

    public PlanReviews(
            ScreenContext context,
            PlanRunner runner,
            Undo undo,
            StateHistory history,
            Supplier<Map<NamedRepository, BackupSource>> repositories) {
        this(context, runner, undo, history, repositories, null);
    }

    private PlanReviews(
            ScreenContext context,
            PlanRunner runner,
            Undo undo,
            StateHistory history,
            Supplier<Map<NamedRepository, BackupSource>> repositories,
            @Nullable BackupSource source) {
        this.source = source;
        this.context = context;
        this.runner = runner;
        this.undo = undo;
        this.history = history;
        this.repositories = repositories;
    }

    public ScreenContext context() {
        return context;
    }

    /** For the plans that change Meltano's states. */
    public StateHistory history() {
        return history;
    }

    /** For changes on this machine, which have no plan. */
    public Journal journal() {
        return runner.journal();
    }

    /** The same, for plans on another server. */
    public PlanReviews on(ScreenContext other) {
        return new PlanReviews(other, runner, undo, history, repositories, source);
    }

    /** The same, for plans that take something out of this backup. */
    public PlanReviews from(BackupSource backup) {
        return new PlanReviews(context, runner, undo, history, repositories, backup);
    }

    /** The backup as a command names it. */
    public BackupSource source() {
        if (source == null) {
            throw Command.none(Messages.of("command.noBackup"));
        }
        return source;
    }

    /**
     * Opens the dialog, and starts planning at once.
     *
     * @param heading the dialog's title until the plan is there
     * @param verb the label of the button that applies the plan
     * @param command makes the same plan on the command line; it gets the connection here
     * @param afterwards runs when the plan has been applied, however that ended
     */
    public PlanViewModel open(
            String heading, String verb, Work<Plan> planner, Function<Plan, Command> command, Runnable afterwards) {
        var review = new PlanViewModel(this, runner, heading, verb, planner, afterwards);
        review.runs(() -> command.apply(review.plan().get().orElseThrow()).on(context.connection()));
        context.open(review);
        return review;
    }

    /** For a plan whose verb is heading enough. */
    public PlanViewModel open(String verb, Work<Plan> planner, Function<Plan, Command> command, Runnable afterwards) {
        return open(verb, verb, planner, command, afterwards);
    }

    public UndropReviews undrop() {
        return new UndropReviews(this, repositories.get());
    }

    public void createStateTables(Runnable afterwards) {
        open(
                Messages.of("noTables.createMeltanoTables"),
                Messages.of("common.create"),
                job -> TableCreation.plan(context.server(), context.connection().tables(), job),
                plan -> Command.of("state create-tables"),
                afterwards);
    }

    public PlanViewModel undo(JournalEntry entry, Runnable afterwards) {
        return undo(Messages.of("plan.undoNamed", entry.title()), entry.id(), afterwards);
    }

    /** With no ID, it undoes the latest change. Later writes are a risk in the plan, which the user must tick. */
    public PlanViewModel undo(String heading, @Nullable String entryId, Runnable afterwards) {
        return open(
                heading,
                Messages.of("plan.undoTitle"),
                job -> undo.plan(entryId, true, context.server(), job),
                plan -> Command.of("undo")
                        .arguments(Stream.ofNullable(entryId == null ? plan.undoes() : entryId)
                                .toList())
                        .ifRisky("--force", plan),
                afterwards);
    }
}
