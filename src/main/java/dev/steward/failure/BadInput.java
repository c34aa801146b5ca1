package dev.steward.failure;

/** Something that the user typed cannot be understood. */
public final class BadInput extends Failure {
    public BadInput(String problem, String remedy) {
        super(problem, remedy);
    }
}
