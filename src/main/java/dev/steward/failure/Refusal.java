package dev.steward.failure;

/** Steward declined to act, and changed nothing. */
public class Refusal extends Failure {
    public Refusal(String problem, String remedy) {
        super(problem, remedy);
    }
}
