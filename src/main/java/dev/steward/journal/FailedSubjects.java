package dev.steward.journal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Bug;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.OutOfMemory;
import dev.steward.text.Amounts;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The subjects of a running plan that have failed, and those that cannot go on without them. */
final class FailedSubjects {
    private static final int NAMED = 5;

    private final Plan plan;
    private final Map<String, Failure> failed = new LinkedHashMap<>();
    private final Set<String> resumable = new HashSet<>();
    private final Set<String> skipped = new LinkedHashSet<>();

    FailedSubjects(Plan plan) {
        this.plan = plan;
    }

    /** Whether the failure concerns the step's subject alone, so that the other subjects can go on. */
    boolean isConfined(Step step, Failure failure) {
        return plan.subjects().containsKey(step)
                && !(failure instanceof Cancelled
                        || failure instanceof Bug
                        || failure instanceof OutOfMemory
                        || failure instanceof NeedsSecret
                        || failure instanceof FileFailure)
                && !(failure instanceof ServerFailure server && server.concernsAllRequests());
    }

    void add(Step step, Failure failure) {
        String name = requireNonNull(plan.subjects().get(step)).name();
        failed.putIfAbsent(name, failure);
        if (step.canResumeAfter(failure)) {
            resumable.add(name);
        }
    }

    /** Must be asked in the order of the steps, so that a failure reaches everything that depends on the failed subject. */
    boolean stops(Step step) {
        Subject subject = plan.subjects().get(step);
        if (subject == null) {
            return false;
        }
        if (!failed.containsKey(subject.name()) && subject.needs().stream().anyMatch(this::isStopped)) {
            skipped.add(subject.name());
        }
        return isStopped(subject.name());
    }

    /** Whether what was prepared for the step's subject is of no more use. */
    boolean abandons(Step step) {
        return stops(step)
                && !resumable.contains(requireNonNull(plan.subjects().get(step)).name());
    }

    /** All failures as one. */
    Optional<Failure> failure() {
        if (failed.isEmpty()) {
            return Optional.empty();
        }
        Failure first = failed.values().iterator().next();
        if (plan.subjects().values().stream().map(Subject::name).distinct().count() == 1) {
            return Optional.of(first);
        }
        String problems = failed.entrySet().stream()
                .limit(NAMED)
                .map(subject ->
                        subject.getKey() + " failed: " + subject.getValue().problem())
                .collect(joining(" "));
        if (failed.size() > NAMED) {
            problems += " " + Amounts.number(failed.size() - NAMED) + " more failed.";
        }
        if (!skipped.isEmpty()) {
            problems += " These objects were left out, because they need an object that failed: "
                    + Amounts.some(List.copyOf(skipped)) + ".";
        }
        Stream<String> details =
                failed.values().stream().limit(NAMED).map(Failure::detail).filter(detail -> !detail.isEmpty());
        return Optional.of(new Failure(problems, first.remedy(), details.collect(joining("\n"))));
    }

    private boolean isStopped(String name) {
        return failed.containsKey(name) || skipped.contains(name);
    }
}
