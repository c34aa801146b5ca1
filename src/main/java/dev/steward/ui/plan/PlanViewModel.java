package dev.steward.ui.plan;

import dev.steward.failure.Failure;
import dev.steward.job.Work;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.binding.StringBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Makes a plan, shows it, and applies that same plan if the user agrees. */
public final class PlanViewModel extends ConnectedDialog {
    public enum Phase {
        REVIEW,
        RUNNING,
        DONE,
        FAILED
    }

    /** What is left for the user to do after the plan has been applied. */
    public record NextSteps(List<Note> notes, RemedyOffers offers) {}

    final String verb;
    final ContentViewModel content;
    final StringProperty typed = new SimpleStringProperty("");
    final BooleanBinding applicable;

    /** What the user must type before the plan can be applied. Empty except on production. */
    final StringBinding confirmation;

    private final PlanRunner runner;
    private final PlanReviews reviews;
    private final String heading;
    private final Runnable afterwards;
    private final Loadable<Plan> plan;
    private final Loadable<Plan> precheck = loadable();
    private final ObjectProperty<Phase> phase = new SimpleObjectProperty<>(Phase.REVIEW);
    private final ObjectProperty<@Nullable JobItem> job = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Failure> failure = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable JournalEntry> entry = new SimpleObjectProperty<>();
    private final BooleanProperty riskAccepted = new SimpleBooleanProperty();
    private final BooleanBinding risky;
    private final ObjectProperty<@Nullable Note> acceptedInForm = new SimpleObjectProperty<>();
    private final ObjectBinding<List<Note>> notes;
    private final ObjectProperty<NextSteps> nextSteps =
            new SimpleObjectProperty<>(new NextSteps(List.of(), RemedyOffers.NONE));
    private RemedyOffers choices = RemedyOffers.NONE;

    PlanViewModel(
            PlanReviews reviews,
            PlanRunner runner,
            String heading,
            String verb,
            Work<Plan> planner,
            Runnable afterwards) {
        super(reviews.context());
        this.runner = runner;
        this.reviews = reviews;
        this.heading = heading;
        this.verb = verb;
        this.afterwards = afterwards;
        plan = context.<Plan>loadable().announcedAs(heading);
        content = new ContentViewModel(context, plan.valueProperty(), false);
        plan.onChange(this::check);
        precheck.failureProperty().addListener((property, old, current) -> failure.set(current));
        notes = Bindings.createObjectBinding(
                () -> plan.get().map(this::notesOn).orElse(List.of()), plan.valueProperty(), acceptedInForm);
        risky = Bindings.createBooleanBinding(() -> hasRisk(notes.get()), notes);
        confirmation = Bindings.createStringBinding(
                () -> plan.get()
                        .filter(shown -> context.connection().isProduction())
                        .map(Plan::confirmation)
                        .orElse(""),
                plan.valueProperty());
        applicable = Bindings.createBooleanBinding(
                        () -> !isReadOnly()
                                && plan.get().filter(shown -> !shown.isEmpty()).isPresent(),
                        plan.valueProperty())
                .and(phase.isEqualTo(Phase.REVIEW))
                .and(risky.not().or(riskAccepted))
                .and(confirmation.isEqualTo(typed));
        plan.load(planner);
    }

    /** The choices that the screen beneath can make, such as an option of its form. Each closes this dialog first. */
    public PlanViewModel offer(RemedyOffers ofScreen) {
        choices = ofScreen;
        return this;
    }

    /** For a risk that the form allows. It must be ticked here even if the plan names no risk of its own. */
    public void requireTickFor(Note risk) {
        acceptedInForm.set(risk);
    }

    /** Another task opens above a plan under review, which is then made again. It replaces a plan that has run. */
    public RemedyOffers offers() {
        return choices.after(this::close)
                .or(
                        phase.get() == Phase.REVIEW
                                ? context.taskRemedies(this::planAgain)
                                : context.taskRemedies(() -> {}).after(this::close));
    }

    public ObservableValue<List<Note>> notes() {
        return notes;
    }

    /**
     * Runs the action when the dialog closes after its plan was applied. A form closes itself this way, so it keeps
     * its input after a refusal.
     */
    public void afterSuccess(Runnable action) {
        closedProperty().addListener((property, old, closed) -> {
            if (phase.get() == Phase.DONE) {
                action.run();
            }
        });
    }

    public ObjectProperty<NextSteps> nextStepsProperty() {
        return nextSteps;
    }

    public ObservableValue<String> title() {
        return plan.map(Plan::title).orElse(heading);
    }

    public String target() {
        return Messages.of(
                "plan.onAs",
                context.connection().name(),
                context.server().info().user());
    }

    @Override
    public ObservableValue<Boolean> commandReady() {
        return plan.loaded();
    }

    public boolean isReadOnly() {
        return context.server().isReadOnly();
    }

    public Loadable<Plan> plan() {
        return plan;
    }

    public ReadOnlyObjectProperty<Phase> phaseProperty() {
        return phase;
    }

    public ReadOnlyObjectProperty<@Nullable JobItem> jobProperty() {
        return job;
    }

    public ReadOnlyObjectProperty<@Nullable Failure> failureProperty() {
        return failure;
    }

    public ObservableValue<@Nullable String> result() {
        return entry.map(done -> (hasOnlyStarted()
                        ? Messages.of("plan.startedServerGoesOn", done.id(), done.message())
                        : Messages.of("plan.doneStewardReadResult", done.id(), done.message()))
                .strip());
    }

    /** Whether the plan only started work on the server, whose result is not known yet. */
    public boolean hasOnlyStarted() {
        return Optional.ofNullable(entry.get())
                .filter(done -> done.status() == JournalEntry.Status.STARTED)
                .isPresent();
    }

    public BooleanExpression risky() {
        return risky;
    }

    public BooleanProperty riskAcceptedProperty() {
        return riskAccepted;
    }

    public void apply() {
        if (!applicable.get()) {
            return;
        }
        Plan shown = plan.get().orElseThrow();
        precheck.clear();
        phase.set(Phase.RUNNING);
        job.set(jobs.start(
                shown.title(),
                work -> {
                    JournalEntry done = runner.apply(shown, context.server(), work);
                    shown.requireNoRemainder();
                    return done;
                },
                done -> done.status() == JournalEntry.Status.STARTED
                        ? Messages.of("plan.started")
                        : Messages.of("plan.doneAndChecked"),
                this::succeeded,
                this::failed));
    }

    /** While the plan runs, this cancels it and stays open, so that the user sees how far it came. */
    @Override
    public void dismiss() {
        JobItem running = job.get();
        if (running != null && running.isRunning()) {
            running.cancel();
        } else {
            plan.clear();
            close();
        }
    }

    public void undo() {
        JournalEntry done = entry.get();
        if (done != null) {
            close();
            reviews.undo(done, afterwards);
        }
    }

    /** What the user ticked and typed was for the old plan. */
    private void planAgain() {
        riskAccepted.set(false);
        typed.set("");
        plan.retry();
    }

    /** Risks come first, so that none has to be scrolled into view behind a remark. */
    private List<Note> notesOn(Plan shown) {
        Note risk = acceptedInForm.get();
        return Stream.concat(
                        Stream.ofNullable(shown.isEmpty() || hasRisk(shown.notes()) ? null : risk),
                        shown.notes().stream())
                .sorted(Comparator.comparing(Note::level).reversed())
                .toList();
    }

    private static boolean hasRisk(List<Note> notes) {
        return notes.stream().anyMatch(note -> note.level() == Note.Level.RISK);
    }

    private void check(@Nullable Plan shown) {
        if (shown == null || isReadOnly()) {
            precheck.clear();
        } else {
            precheck.load(work -> {
                runner.check(shown, context.server(), work);
                return shown;
            });
        }
    }

    private void succeeded(JournalEntry done) {
        entry.set(done);
        phase.set(Phase.DONE);
        afterwards.run();
    }

    private void failed(Failure why) {
        // The phase first: it decides what the failure's buttons do.
        phase.set(Phase.FAILED);
        failure.set(why);
        afterwards.run();
    }
}
