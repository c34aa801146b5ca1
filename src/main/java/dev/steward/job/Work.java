package dev.steward.job;

/** Long work with a result. It fails by throwing a {@link dev.steward.failure.Failure}. */
@FunctionalInterface
public interface Work<T> {
    T run(Job job);
}
