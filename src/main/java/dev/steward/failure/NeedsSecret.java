package dev.steward.failure;

/** A key is missing or wrong. The window offers to ask for it. */
public final class NeedsSecret extends Failure {
    public NeedsSecret(String problem, String advice) {
        super(problem, advice);
    }

    public NeedsSecret(String problem, Remedy remedy) {
        super(problem, remedy);
    }
}
