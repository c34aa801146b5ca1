package dev.steward.archive;

import dev.steward.job.Job;
import java.util.function.Function;

/** A repository under the user's name for it. Opening it may fail. */
public record NamedRepository(String name, Function<Job, Repository> opening) {
    public Repository open(Job job) {
        return opening.apply(job);
    }
}
