package dev.steward.failure;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Something went wrong in a way that the user can act on. Both front ends show it without a stack trace. */
public class Failure extends RuntimeException {
    private final String problem;
    private final transient Remedy remedy;
    private final String detail;

    public Failure(String problem, String advice) {
        this(problem, Remedy.of(advice), "");
    }

    public Failure(String problem, String advice, String detail) {
        this(problem, Remedy.of(advice), detail);
    }

    public Failure(String problem, Remedy remedy) {
        this(problem, remedy, "");
    }

    public Failure(String problem, Remedy remedy, String detail) {
        super((problem + " " + remedy.advice()).strip());
        this.problem = problem;
        this.remedy = remedy;
        this.detail = detail;
    }

    /** Returns a {@code Failure} unchanged, and wraps any other exception. */
    public static Failure from(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure;
        }
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                        .anyMatch(OutOfMemoryError.class::isInstance)
                ? new OutOfMemory()
                : new Bug(thrown);
    }

    /** Combines several failures into one. The result is empty if the list is empty. */
    public static Optional<Failure> together(List<Failure> failures) {
        String problems = failures.stream().map(Failure::problem).collect(joining(" "));
        Remedy remedies = failures.stream().map(Failure::remedy).distinct().reduce(Remedy.NONE, Remedy::and);
        return failures.isEmpty() ? Optional.empty() : Optional.of(new Failure(problems, remedies));
    }

    /** A failure whose detail lists these faults. The result is empty if the list is empty. */
    public static Optional<Failure> ifAny(List<String> faults, String problem, String advice) {
        return faults.isEmpty()
                ? Optional.empty()
                : Optional.of(new Failure(problem, advice, String.join("\n", faults)));
    }

    /** Throws this failure. Use it as a method reference: {@code damage.ifPresent(Failure::raise)}. */
    public void raise() {
        throw this;
    }

    /** What happened, as a sentence. */
    public String problem() {
        return problem;
    }

    public Remedy remedy() {
        return remedy;
    }

    /** The original message of the server or the operating system. It may be empty. */
    public String detail() {
        return detail;
    }
}
