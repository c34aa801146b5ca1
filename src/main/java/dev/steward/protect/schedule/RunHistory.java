package dev.steward.protect.schedule;

import static java.util.stream.Collectors.toSet;

import dev.steward.job.Job;
import dev.steward.json.JsonRecords;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.NamedList;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The runs of one schedule, newest first. The order is that of the file, because the clock may have been set back. */
final class RunHistory {
    static final int RUNS_KEPT = 1000;
    private static final int FORMAT = 1;

    private final Path file;
    private final Path runningLock;
    private final NamedList<Run> runs;

    RunHistory(Path folder, Schedule schedule) {
        file = folder.resolve(schedule.id() + ".json");
        runningLock = folder.resolve(schedule.id() + ".running");
        runs = new NamedList<>(file, "runs", FORMAT, entry -> JsonRecords.read(entry, Run.class));
    }

    /** A run that is recorded as running, but whose process has gone, is returned as killed. */
    List<Run> read() {
        List<Run> recorded = runs.read();
        if (recorded.stream().noneMatch(RunHistory::isOpen)) {
            return recorded;
        }
        // Read again under the lock, because the run may have ended in between.
        return ProcessLock.tryTake(runningLock)
                .map(free -> free.during(() -> runs.read().stream()
                        .map(run -> isOpen(run) ? run.killed() : run)
                        .toList()))
                .orElse(recorded);
    }

    /** Does the work of a run. The operating system releases the lock if the process dies, which is how {@link #read} knows. */
    Run whileRunning(Job job, Supplier<Run> work) {
        return ProcessLock.take(runningLock, job).during(work);
    }

    /** Records the newest run as killed if it has no end. Call it only while no run is under way. */
    Optional<Run> closeKilledRun() {
        return runs.read().stream()
                .findFirst()
                .filter(RunHistory::isOpen)
                .map(Run::killed)
                .map(this::save);
    }

    /** Adds the run or updates it. It works after a cancel too. */
    Run save(Run run) {
        Set<String> tooOld = runs.read().stream()
                .map(Run::id)
                .filter(id -> !id.equals(run.id()))
                .skip(RUNS_KEPT - 1)
                .collect(toSet());
        runs.put(JsonRecords.toJson(run), tooOld, Job.unwatched());
        return run;
    }

    void delete() {
        Stream.of(file, file.resolveSibling(file.getFileName() + ".lock"), runningLock)
                .forEach(LocalFiles::deleteTree);
    }

    private static boolean isOpen(Run run) {
        return run.outcome() == Run.Outcome.RUNNING;
    }
}
