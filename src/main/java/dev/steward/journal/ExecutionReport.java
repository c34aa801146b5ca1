package dev.steward.journal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the user is told when a plan has ended.
 *
 * @param outcomes one for each step
 * @param discarded the indices of the steps whose work has been cleared away again
 */
record ExecutionReport(List<Step> steps, List<StepRecord> outcomes, Set<Integer> discarded) {
    private static final int MOST_NAMED = 5;

    /** For a success. Usually empty. */
    String remarks() {
        return outcomes.stream()
                .map(StepRecord::remark)
                .filter(remark -> !remark.isEmpty())
                .limit(MOST_NAMED)
                .collect(joining(" "));
    }

    /** For a failure: what was and was not done, in sentences. */
    String account() {
        if (outcomes.stream().noneMatch(StepRecord::mayHaveRun)) {
            return "Nothing was changed.";
        }
        String nextStep = IntStream.range(0, steps.size())
                .filter(index -> !outcomes.get(index).isDone() && !discarded.contains(index))
                .mapToObj(index -> steps.get(index).afterInterruption())
                .findFirst()
                .orElse("");
        return Stream.of(
                        listOf("Done", StepRecord.Status.DONE),
                        listOf("Done, but not as planned", StepRecord.Status.DIFFERS),
                        listOf("May or may not have been done", StepRecord.Status.UNKNOWN),
                        listOf("Not done", StepRecord.Status.NOT_DONE),
                        nextStep)
                .filter(sentence -> !sentence.isEmpty())
                .collect(joining(" "));
    }

    /** The preparations are left out, because they are many and the journal lists them. */
    private String listOf(String heading, StepRecord.Status status) {
        List<String> named = IntStream.range(0, steps.size())
                .filter(index -> !steps.get(index).isPreparation())
                .mapToObj(outcomes::get)
                .filter(step -> step.status() == status)
                .map(StepRecord::description)
                .toList();
        String rest = named.size() > MOST_NAMED
                ? "; and " + (named.size() - MOST_NAMED) + " more, listed in the journal"
                : "";
        return named.isEmpty()
                ? ""
                : heading + ": " + named.stream().limit(MOST_NAMED).collect(joining("; ")) + rest + ".";
    }
}
