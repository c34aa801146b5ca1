package dev.steward.failure;

/** Steward declined to act, and changed nothing. */
public class Refusal extends Failure {
    public Refusal(String problem, String advice) {
        super(problem, advice);
    }

    public Refusal(String problem, Remedy remedy) {
        super(problem, remedy);
    }
}
