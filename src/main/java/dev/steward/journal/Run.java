package dev.steward.journal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.journal.StepRecord.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the steps of a recorded plan in order, up to the first that does not end as planned. */
final class Run {
    private static final int NAMED_STEPS = 5;

    private final Plan plan;
    private final List<StepRecord> outcomes;
    private final Session session;
    private final Job job;

    Run(Plan plan, List<StepRecord> recorded, Session session, Job job) {
        this.plan = plan;
        this.outcomes = new ArrayList<>(
                recorded.stream().map(step -> step.with(Status.NOT_DONE)).toList());
        this.session = session;
        this.job = job;
    }

    Optional<Failure> applyAll() {
        try {
            job.begin(plan.title(), plan.steps().size(), Progress.Unit.ITEMS);
            for (int index = 0; index < plan.steps().size(); index++) {
                job.throwIfCancelled();
                job.describe(plan.steps().get(index).description());
                applyStep(index);
                job.advance(1);
            }
            return Optional.empty();
        } catch (RuntimeException thrown) {
            return Optional.of(Failure.from(thrown));
        }
    }

    List<StepRecord> outcomes() {
        return outcomes;
    }

    /** What was and was not done, in sentences. */
    String account() {
        if (outcomes.stream().allMatch(step -> step.status() == Status.NOT_DONE)) {
            return "Nothing was changed.";
        }
        return Stream.of(
                        listOf("Done", Status.DONE),
                        listOf("Done, but not as planned", Status.DIFFERS),
                        listOf("May or may not have been done", Status.UNKNOWN),
                        listOf("Not done", Status.NOT_DONE))
                .filter(sentence -> !sentence.isEmpty())
                .collect(joining(" "));
    }

    /** An error is not taken at its word either: the server may have acted before the reply was lost. */
    private void applyStep(int index) {
        Step step = plan.steps().get(index);
        StepRecord record = outcomes.get(index);
        outcomes.set(index, record.with(Status.UNKNOWN));
        Failure error = attempt(step);
        Optional<Effect> effect;
        try {
            effect = step.readBack(session.uncancellable());
        } catch (Failure unreadable) {
            throw requireNonNullElse(error, unreadable);
        }
        if (effect.isEmpty()) {
            // A statement that was cut off may still be on its way, or running.
            boolean open =
                    error instanceof Cancelled || (error instanceof ServerFailure server && server.leavesOutcomeOpen());
            outcomes.set(index, record.with(open ? Status.UNKNOWN : Status.NOT_DONE));
            throw error != null
                    ? error
                    : new Failure(
                            "The server accepted this step, but it had no effect: " + step.description() + ".",
                            "Try again.");
        }
        outcomes.set(index, record.with(effect.orElseThrow()));
        Failure shortfall = effect.orElseThrow().shortfall();
        if (shortfall != null) {
            throw requireNonNullElse(error, shortfall);
        }
    }

    private @Nullable Failure attempt(Step step) {
        try {
            step.apply(session);
            return null;
        } catch (Failure failure) {
            return failure;
        }
    }

    private String listOf(String heading, Status status) {
        List<String> steps = outcomes.stream()
                .filter(step -> step.status() == status)
                .map(StepRecord::description)
                .toList();
        String rest = steps.size() > NAMED_STEPS
                ? "; and " + (steps.size() - NAMED_STEPS) + " more, listed in the journal"
                : "";
        return steps.isEmpty()
                ? ""
                : heading + ": " + steps.stream().limit(NAMED_STEPS).collect(joining("; ")) + rest + ".";
    }
}
