package dev.steward.ui.plan;

import dev.steward.failure.Failure;
import dev.steward.job.Work;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.screen.ScreenContext;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Makes a plan, shows it, and applies that same plan if the user agrees. */
public final class PlanViewModel extends DialogModel {
    public enum Phase {
        REVIEW,
        RUNNING,
        DONE,
        FAILED
    }

    private final ScreenContext context;
    private final String heading;
    private final String verb;
    private final Runnable afterwards;
    private final Loadable<Plan> plan;
    private final ObjectProperty<Phase> phase = new SimpleObjectProperty<>(Phase.REVIEW);
    private final ObjectProperty<@Nullable JobItem> job = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Failure> failure = new SimpleObjectProperty<>();
    private final StringProperty result = new SimpleStringProperty("");
    private final BooleanProperty riskAccepted = new SimpleBooleanProperty();
    private final BooleanBinding risky;
    private final BooleanBinding applicable;

    /** Starts planning at once. {@code afterwards} runs when the plan has been applied, however that ended. */
    public PlanViewModel(ScreenContext context, String heading, String verb, Work<Plan> planner, Runnable afterwards) {
        this.context = context;
        this.heading = heading;
        this.verb = verb;
        this.afterwards = afterwards;
        plan = context.loadable();
        risky = Bindings.createBooleanBinding(
                () -> plan.get().stream()
                        .flatMap(shown -> shown.notes().stream())
                        .anyMatch(note -> note.level() == Note.Level.RISK),
                plan.valueProperty());
        applicable = Bindings.createBooleanBinding(
                        () -> !isReadOnly()
                                && plan.get()
                                        .filter(shown -> !shown.steps().isEmpty())
                                        .isPresent(),
                        plan.valueProperty())
                .and(phase.isEqualTo(Phase.REVIEW))
                .and(risky.not().or(riskAccepted));
        plan.load(planner);
    }

    public ObservableValue<String> title() {
        return plan.valueProperty().map(Plan::title).orElse(heading);
    }

    public String target() {
        return "On " + context.connection().name() + ", as "
                + context.connection().server().info().user();
    }

    public String verb() {
        return verb;
    }

    public boolean isReadOnly() {
        return context.connection().server().isReadOnly();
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

    public ReadOnlyStringProperty resultProperty() {
        return result;
    }

    public BooleanExpression risky() {
        return risky;
    }

    public BooleanProperty riskAcceptedProperty() {
        return riskAccepted;
    }

    public BooleanExpression applicable() {
        return applicable;
    }

    public void apply() {
        if (!applicable.get()) {
            return;
        }
        Plan shown = plan.get().orElseThrow();
        phase.set(Phase.RUNNING);
        job.set(context.jobs()
                .start(
                        shown.title(),
                        work -> context.workbench()
                                .plans()
                                .apply(shown, context.connection().server(), work),
                        entry -> "Done and checked.",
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

    private void succeeded(JournalEntry entry) {
        result.set("Done. Steward read the result back from the server, and recorded the change as journal entry "
                + entry.id() + ".");
        phase.set(Phase.DONE);
        afterwards.run();
    }

    private void failed(Failure why) {
        failure.set(why);
        phase.set(Phase.FAILED);
        afterwards.run();
    }
}
