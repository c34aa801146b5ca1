package dev.steward.failure;

/** Something that the user typed cannot be understood. */
public final class BadInput extends Failure {
    public BadInput(String problem, String advice) {
        super(problem, advice);
    }

    public BadInput(String problem, Remedy remedy) {
        super(problem, remedy);
    }
}
