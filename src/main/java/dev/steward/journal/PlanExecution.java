package dev.steward.journal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.journal.StepRecord.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the steps of a recorded plan in order. One that does not end as planned stops its subject, or else the plan. */
final class PlanExecution {

    /** A batch of fewer steps is not worth the extra connections. */
    private static final int SIDE_BY_SIDE_FROM = 8;

    private static final int CONNECTIONS = 8;

    private final Plan plan;
    private final Consumer<List<StepRecord>> checkpoint;
    private final List<StepRecord> outcomes;
    private final Session session;
    private final Job job;
    private final long bytes;
    private final FailedSubjects failedSubjects;
    private final List<Failure> refusals = new ArrayList<>();
    private final Set<Integer> discarded = new HashSet<>();

    /** The sessions for steps that run side by side, which are opened for the first such batch. */
    private final Queue<Session> sessions = new ConcurrentLinkedQueue<>();

    /** Something between Steward and the server is not to be trusted, so it concerns every subject. */
    private static final class NoEffect extends Failure {
        NoEffect(String description) {
            super("The server accepted this step, but it had no effect: " + description + ".", "Try again.");
        }
    }

    PlanExecution(
            Plan plan, List<StepRecord> recorded, Consumer<List<StepRecord>> checkpoint, Session session, Job job) {
        this.checkpoint = checkpoint;
        this.plan = plan;
        this.outcomes = new ArrayList<>(
                recorded.stream().map(step -> step.with(Status.NOT_DONE)).toList());
        this.session = session;
        this.job = job;
        failedSubjects = new FailedSubjects(plan);
        bytes = plan.steps().stream().mapToLong(Step::bytes).sum();
    }

    Optional<Failure> applyAll() {
        try {
            Progress.Unit unit = bytes > 0 ? Progress.Unit.BYTES : Progress.Unit.ITEMS;
            job.begin(plan.title(), bytes > 0 ? bytes : plan.steps().size(), unit);
            int index = 0;
            for (List<Step> batchSteps : plan.batches()) {
                if (batchSteps.size() >= SIDE_BY_SIDE_FROM) {
                    applyTogether(index, batchSteps);
                } else {
                    IntStream.range(index, index + batchSteps.size()).forEach(this::applyStep);
                }
                index += batchSteps.size();
                requireNoRefusal();
            }
            discardPreparations(failedSubjects::abandons);
            if (failedSubjects.failure().isPresent() && hasOnlyPreparedForAll()) {
                discardPreparations(step -> true);
            }
            return failedSubjects.failure();
        } catch (Refusal refusal) {
            discardPreparations(step -> true);
            return Optional.of(refusal);
        } catch (RuntimeException | OutOfMemoryError thrown) {
            return Optional.of(Failure.from(thrown));
        }
    }

    List<StepRecord> outcomes() {
        return outcomes;
    }

    ExecutionReport report() {
        return new ExecutionReport(plan.steps(), outcomes, discarded);
    }

    private void applyStep(int index) {
        job.throwIfCancelled();
        Step step = plan.steps().get(index);
        if (!step.isPreparation()) {
            requireNoRefusal();
        }
        if (failedSubjects.stops(step)) {
            return;
        }
        if (step.isPointOfNoReturn()) {
            markBegun(index);
        }
        outcomes.set(index, outcomes.get(index).with(Status.UNKNOWN));
        Failure error = attempt(step, session);
        settle(index, error, readingBack(error, () -> step.readBack(session.uncancellable())))
                .ifPresent(failure -> fail(index, failure));
    }

    /** A refusal stops the whole plan for as long as nothing of the user's has been changed. */
    private void fail(int index, Failure failure) {
        Step step = plan.steps().get(index);
        if (failure instanceof NoEffect || !failedSubjects.isConfined(step, failure)) {
            throw failure;
        }
        if (failure instanceof Refusal && hasOnlyPrepared()) {
            refusals.add(failure);
        } else {
            failedSubjects.add(step, failure);
        }
    }

    /** Refusals are raised only after the rest of a batch, because the user's answer will hold for all that it refuses. */
    private void requireNoRefusal() {
        Failure.together(refusals).ifPresent(all -> new Refusal(all.problem(), all.remedy()).raise());
    }

    private boolean hasOnlyPrepared() {
        return begunSteps().allMatch(Step::isPreparation);
    }

    /** Whether nothing is left that a later run could continue with. */
    private boolean hasOnlyPreparedForAll() {
        return begunSteps()
                .allMatch(step -> step.isPreparation() && subjectOf(step).isEmpty());
    }

    private Stream<Step> begunSteps() {
        return IntStream.range(0, outcomes.size())
                .filter(index -> outcomes.get(index).mayHaveRun())
                .mapToObj(plan.steps()::get);
    }

    /** A subject whose change has begun keeps its staged tables, because finishing or undoing it needs them. */
    private void discardPreparations(Predicate<Step> abandoned) {
        Set<Optional<Subject>> changed = begunSteps()
                .filter(step -> !step.isPreparation())
                .map(this::subjectOf)
                .collect(toSet());
        for (int index = 0; index < outcomes.size(); index++) {
            Step step = plan.steps().get(index);
            if (abandoned.test(step) && step.isPreparation() && !changed.contains(subjectOf(step)) && discards(step)) {
                discarded.add(index);
                outcomes.set(index, outcomes.get(index).with(Status.NOT_DONE));
            }
        }
    }

    private Optional<Subject> subjectOf(Step step) {
        return Optional.ofNullable(plan.subjects().get(step));
    }

    /** What cannot be removed now stays in the journal, where an undo finds it. */
    private boolean discards(Step step) {
        try {
            return step.discard(session.uncancellable());
        } catch (Failure failure) {
            return false;
        }
    }

    /** After an error that concerns more than one subject, no further step starts. */
    private void applyTogether(int first, List<Step> steps) {
        if (sessions.isEmpty()) {
            sessions.add(session);
            Parallel.forEach(
                    Collections.nCopies(CONNECTIONS - 1, session),
                    CONNECTIONS,
                    job,
                    own -> own.another().ifPresent(sessions::add));
        }
        Batch batch = requireNonNull(steps.get(0).batch());
        batch.prepare(steps, session);
        var attempted = new ConcurrentSkipListSet<Integer>();
        var errors = new ConcurrentSkipListMap<Integer, Failure>();
        var halted = new AtomicBoolean();
        List<Integer> due = IntStream.range(first, first + steps.size())
                .filter(index -> !failedSubjects.stops(plan.steps().get(index)))
                .boxed()
                .toList();
        Parallel.forEach(due, sessions.size(), Job.unwatched(), index -> {
            if (!halted.get() && !job.isCancelled()) {
                Session own = sessions.remove();
                attempted.add(index);
                Step step = plan.steps().get(index);
                Failure error = attempt(step, own);
                if (error != null) {
                    errors.put(index, error);
                    halted.compareAndSet(false, haltsOthers(step, error));
                }
                sessions.add(own);
            }
        });
        attempted.forEach(index -> outcomes.set(index, outcomes.get(index).with(Status.UNKNOWN)));
        job.describe("Reading the result back");
        List<Step> sent = attempted.stream().map(plan.steps()::get).toList();
        Failure firstError = errors.values().stream().findFirst().orElse(null);
        Iterator<Optional<Effect>> effects = readingBack(
                        firstError, () -> batch.readBack(sent, session.uncancellable()))
                .iterator();
        var failures = new TreeMap<Integer, Failure>();
        attempted.forEach(index ->
                settle(index, errors.get(index), effects.next()).ifPresent(failure -> failures.put(index, failure)));
        failures.forEach(this::fail);
        job.throwIfCancelled();
        // What had halted the others turned out to be harmless, or to concern one subject.
        IntStream.range(first, first + steps.size())
                .filter(index -> !attempted.contains(index))
                .forEach(this::applyStep);
    }

    private boolean haltsOthers(Step step, Failure error) {
        return (error instanceof Refusal && !step.isPreparation()) || !failedSubjects.isConfined(step, error);
    }

    /** Saves the entry with this step and all later ones as unknown, which is what they are if Steward dies now. */
    private void markBegun(int index) {
        outcomes.set(index, outcomes.get(index).begun());
        checkpoint.accept(IntStream.range(0, outcomes.size())
                .mapToObj(at -> at < index ? outcomes.get(at) : outcomes.get(at).with(Status.UNKNOWN))
                .toList());
    }

    /** The read-back decides even after an error, because the server may have acted before the reply was lost. */
    private Optional<Failure> settle(int index, @Nullable Failure error, Optional<Effect> effect) {
        StepRecord record = outcomes.get(index);
        if (effect.isEmpty()) {
            // A statement that was cut off may still be on its way, or running.
            boolean open =
                    error instanceof Cancelled || (error instanceof ServerFailure server && server.leavesOutcomeOpen());
            outcomes.set(index, record.with(open ? Status.UNKNOWN : Status.NOT_DONE));
            return Optional.of(error != null ? error : new NoEffect(record.description()));
        }
        if (error instanceof ServerFailure server && server.isOfSomeNodes()) {
            outcomes.set(index, record.with(effect.orElseThrow()).with(Status.DIFFERS));
            return Optional.of(error);
        }
        outcomes.set(index, record.with(effect.orElseThrow()));
        return Optional.ofNullable(effect.orElseThrow().shortfall())
                .map(shortfall -> error instanceof Cancelled
                        ? new Cancelled(shortfall.remedy())
                        : requireNonNullElse(error, shortfall));
    }

    private static <T> T readingBack(@Nullable Failure error, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Failure unreadable) {
            throw requireNonNullElse(error, unreadable);
        }
    }

    private @Nullable Failure attempt(Step step, Session own) {
        job.describe(step.description());
        try {
            step.apply(own);
            return null;
        } catch (Failure failure) {
            return failure;
        } finally {
            job.advance(bytes > 0 ? 0 : 1);
        }
    }
}
